"""A batch of results as columns, so that a table can be written without an object for each mention."""

from collections.abc import Callable, ItemsView, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from ontofilter.arrays import Array, join
from ontofilter.document import Document, Mention

DETAILS = ("spans", "alternatives", "long_form", "votes")


class Label(NamedTuple):
    """What a mention says about its concept."""

    type: str
    id: str | None
    name: str | None
    xrefs: tuple[str, ...]


class StoredLabels(Sequence[Label]):
    """Labels that are still bytes in a dictionary. A table can be written from those without making any."""

    def __init__(self, size: int, make: Callable[[], list[Label]], fields: Callable[[], Array]) -> None:
        """`fields` gives type, identifier and name of one label after another, in UTF-8, each ended by a zero."""
        self._size, self._make, self.fields = size, make, fields

    @cached_property
    def _made(self) -> list[Label]:
        return self._make()

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: Any) -> Any:
        return self._made[index]

    def __iter__(self) -> Iterator[Label]:
        return iter(self._made)


class Deferred(Mapping[int, Any]):
    """Details that are made only if the output has a place for them."""

    def __init__(self, make: Callable[[], dict[int, Any]]) -> None:
        self._make = make

    @cached_property
    def _made(self) -> dict[int, Any]:
        return self._make()

    def __len__(self) -> int:
        return len(self._made)

    def __getitem__(self, row: int) -> Any:
        return self._made[row]

    def __iter__(self) -> Iterator[int]:
        return iter(self._made)

    def items(self) -> ItemsView[int, Any]:
        return self._made.items()


@dataclass
class Columns:
    """Mentions, a row each, sorted by document, start and end. The documents' own mention lists do not count."""

    documents: Sequence[Document]
    document: Array  # index into `documents`
    start: Array
    end: Array
    label: Array  # index into `labels`
    labels: Sequence[Label]
    score: Array | None = None  # float64, NaN for a mention without one
    details: dict[str, Mapping[int, Any]] = field(default_factory=dict)  # by field in DETAILS, then by row
    changed: int = 0  # how many mentions a curator's decisions changed

    def __len__(self) -> int:
        return len(self.start)

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Columns":
        mentions = [mention for document in documents for mention in document.mentions]
        labels: dict[Label, int] = {}
        label = [labels.setdefault(Label(m.type, m.id, m.name, m.xrefs), len(labels)) for m in mentions]
        return cls(
            documents,
            np.repeat(np.arange(len(documents)), [len(document.mentions) for document in documents]),
            np.array([mention.start for mention in mentions], np.int64),
            np.array([mention.end for mention in mentions], np.int64),
            np.array(label, np.int64),
            list(labels),
            np.array([mention.score for mention in mentions], np.float64),
            {name: {row: value for row, m in enumerate(mentions) if (value := getattr(m, name))} for name in DETAILS},
        )

    def take(self, rows: Array) -> "Columns":
        """The given rows, which are in order."""
        details: dict[str, Mapping[int, Any]] = {}
        for name, values in self.details.items():
            _, new = join(np.fromiter(values, np.int64, len(values)), rows)
            details[name] = {row: values[old] for row, old in zip(new.tolist(), rows[new].tolist(), strict=True)}
        score = None if self.score is None else self.score[rows]
        columns = self.document[rows], self.start[rows], self.end[rows], self.label[rows]
        return Columns(self.documents, *columns, self.labels, score, details, self.changed)

    def of_documents(self, begin: int, end: int) -> "Columns":
        """The rows of some of the documents. The first such part takes the count of changes."""
        if end - begin == len(self.documents):
            return self
        part = self.take(np.arange(*np.searchsorted(self.document, (begin, end))))
        used, part.label = np.unique(part.label, return_inverse=True)
        part.documents, part.labels = self.documents[begin:end], [self.labels[label] for label in used.tolist()]
        part.document, part.changed = part.document - begin, 0 if begin else self.changed
        return part

    def to_documents(self) -> list[Document]:
        """Copies of the documents, with these rows as their mentions."""
        texts, labels = [document.text for document in self.documents], list(self.labels)
        rows = zip(self.document.tolist(), self.start.tolist(), self.end.tolist(), self.label.tolist(), strict=True)
        mentions = [Mention(start, end, texts[owner][start:end], *labels[label]) for owner, start, end, label in rows]
        if self.score is not None:
            for mention, score in zip(mentions, self.score.tolist(), strict=True):
                mention.score = score if score == score else None
        for name, values in self.details.items():
            for row, value in values.items():
                setattr(mentions[row], name, value)
        bounds = pairwise(np.searchsorted(self.document, np.arange(len(texts) + 1)).tolist())
        return [replace(doc, mentions=mentions[a:b]) for doc, (a, b) in zip(self.documents, bounds, strict=True)]
