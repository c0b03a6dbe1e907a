"""What one process does with one task: parse some chunks, annotate them and render the result."""

import threading
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from ontofilter import formats
from ontofilter.columns import Columns
from ontofilter.document import Document
from ontofilter.settings import Settings, Stage

if TYPE_CHECKING:
    from ontofilter.recognizer import Recognizer

Task = list[tuple[int, formats.Chunk]]  # each chunk with the number of the output that it belongs to
Files = list[tuple[str, list[Document]]]  # each name with its documents
_loading = threading.Lock()  # a cluster's worker has several threads


class Part(NamedTuple):
    """What a task gave for one output."""

    output: int
    pieces: list[Any]
    reports: list[formats.Report]
    counts: Counter[str]
    fingerprints: dict[Settings, str]  # of the recognizers that made it


@lru_cache(maxsize=4)
def _load(settings: Settings, run: str) -> "Recognizer":
    from ontofilter.recognizer import Recognizer

    return Recognizer(settings)


@dataclass(frozen=True)
class Job:
    stage: Stage | None  # None leaves the documents' own mentions
    format: str = "jsonl"
    options: Mapping[str, Any] = field(default_factory=dict)  # the settings that the user gave
    digest: Callable[["Job", Files], Any] | None = None  # of a task's documents, in place of output
    run: str = ""  # tells runs apart, so that a lasting worker sees an edited term list

    def settings_for(self, document: Document | None) -> Settings:
        """The output of `candidates` brings its settings, and options that are given again override them."""
        brought = document and self.stage == "filter" and document.settings
        return replace(brought or Settings(), **self.options)

    def recognizer(self, settings: Settings) -> "Recognizer":
        with _loading:
            return _load(settings, self.run)

    def __call__(self, task: Task) -> tuple[list[Part], list[Warning]]:
        with warnings.catch_warnings(record=True) as caught:
            return self._parts(task), [w.message for w in caught if isinstance(w.message, Warning)]

    def _parts(self, task: Task) -> list[Part]:
        parts = {output: Part(output, [], [], Counter(), {}) for output, _ in task}
        read: list[tuple[Part, Document]] = []
        files: Files = []
        for output, chunk in task:
            documents, report = chunk.parse()
            parts[output].reports.append(report)
            parts[output].counts["characters"] += sum(len(document.text) for document in documents)
            if not self.digest:
                read += [(parts[output], document) for document in documents]
            elif documents:
                files.append((chunk.path, documents))
        if self.digest and files:
            parts[task[0][0]].pieces.append(self.digest(self, files))
        for part, columns in self._annotated(read):
            part.pieces.append(formats.render(columns, self.format))
            part.counts.update(mentions=len(columns), changed=columns.changed)
        return list(parts.values())

    def _annotated(self, read: list[tuple[Part, Document]]) -> Iterator[tuple[Part, Columns]]:
        """Small files are annotated together, since a batch has a fixed cost, and then parted again."""
        for _, alike in groupby(read, lambda pair: pair[1].settings):
            parts, documents = zip(*alike, strict=True)
            if self.stage:
                recognizer = self.recognizer(self.settings_for(documents[0]))
                columns, used = (
                    recognizer.annotate(documents, self.stage),
                    {recognizer.settings: recognizer.fingerprint},
                )
            else:
                columns, used = Columns.of(documents), {}
            begin = 0
            for _, own in groupby(parts, lambda part: part.output):
                end = begin + len(list(own))
                parts[begin].fingerprints.update(used)
                yield parts[begin], columns.of_documents(begin, end)
                begin = end
