"""What one process does with one task: parse some chunks, annotate them and render the result."""

import threading
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, groupby
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import replace

from ontofilter import formats
from ontofilter.columns import Columns
from ontofilter.document import BATCH_CHARACTERS, Document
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


class _Read(NamedTuple):
    part: Part
    path: str
    document: Document


@lru_cache(maxsize=4)
def _load(settings: Settings, run: str) -> "Recognizer":
    from ontofilter.recognizer import Recognizer

    return Recognizer(settings)


@dataclass(frozen=True)
class Job:
    stage: Stage | None  # None leaves the documents' own mentions
    format: str = "jsonl"
    options: Mapping[str, Any] = field(default_factory=dict)  # the settings that the user gave
    digest: Callable[["Job", Files], Any] | None = None  # of a batch's documents, in place of output
    run: str = ""  # tells runs apart, so that a lasting worker sees an edited term list

    def settings_for(self, document: Document | None) -> Settings:
        """The output of `candidates` brings its settings, and options that are given again override them."""
        brought = document and self.stage == "filter" and document.settings
        return replace(brought or Settings(), **self.options)

    def recognizer(self, settings: Settings) -> "Recognizer":
        with _loading:
            return _load(settings, self.run)

    def warm_up(self, task: Task) -> None:
        """Load what the task's first document needs, so that workers which are forked afterwards share it."""
        for document in task[0][1].parse()[0][:1] if self.stage else ():
            recognizer = self.recognizer(self.settings_for(document))
            recognizer.annotate([Document.from_text(document.text[:2000])], self.stage or "filter")

    def __call__(self, task: Task) -> tuple[list[Part], list[Warning]]:
        with warnings.catch_warnings(record=True) as caught:
            return self._parts(task), [w.message for w in caught if isinstance(w.message, Warning)]

    def _parts(self, task: Task) -> list[Part]:
        parts = {output: Part(output, [], [], Counter(), {}) for output, _ in task}
        read = []
        for output, chunk in task:
            documents, report = chunk.parse()
            parts[output].reports.append(report)
            read += [_Read(parts[output], chunk.path, document) for document in documents]
        for batch in _even_batches(read):
            if self.digest:
                files = [(path, [x.document for x in own]) for path, own in groupby(batch, attrgetter("path"))]
                batch[0].part.pieces.append(self.digest(self, files))
            else:
                for _, alike in groupby(batch, attrgetter("document.settings")):
                    self._render(list(alike))
        return list(parts.values())

    def _render(self, batch: list[_Read]) -> None:
        """Small files are annotated together, since a batch has a fixed cost, and then parted again."""
        documents, used = [own.document for own in batch], {}
        if self.stage:
            recognizer = self.recognizer(self.settings_for(documents[0]))
            columns, used = recognizer.annotate(documents, self.stage), {recognizer.settings: recognizer.fingerprint}
        else:
            columns = Columns.of(documents)
        end = 0
        for _, own in groupby(batch, attrgetter("part.output")):
            part, begin, end = batch[end].part, end, end + len(list(own))
            rows = columns.of_documents(begin, end)
            part.pieces.append(formats.render(rows, self.format))
            part.counts.update(mentions=len(rows), changed=rows.changed)
            part.fingerprints.update(used)


def _even_batches(read: list[_Read]) -> Iterator[list[_Read]]:
    """How much text a chunk holds is only a guess until it is parsed."""
    *starts, total = accumulate((len(own.document.text) + 1 for own in read), initial=0)
    count = max(round(total / BATCH_CHARACTERS), 1)
    numbers = [start * count // total for start in starts]
    return ([own for _, own in batch] for _, batch in groupby(zip(numbers, read, strict=True), itemgetter(0)))
