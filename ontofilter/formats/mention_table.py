"""The table with a mention a row."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from ontofilter.arrays import Array, bounds_of
from ontofilter.columns import Columns
from ontofilter.document import Document, batches

if TYPE_CHECKING:
    import pandas

HEADER = ("document", "section", "start", "end", "text", "type", "id", "name", "score")


def _objects(values: Iterable[Any]) -> Array:
    return np.fromiter(values, object)


def ranks(places: Array, length: int) -> Array:
    """For each position below `length`, how many of the sorted places are at or before it."""
    return np.repeat(np.arange(len(places) + 1, dtype=np.int32), np.diff(places, prepend=0, append=length))


def sections(columns: Columns) -> tuple[list[tuple[str, str]], Array]:
    """Pairs of a document's id and a passage's kind, and the pair of each row."""
    pairs, starts, base = [], [], 0
    for document in columns.documents:
        pairs.append((document.id, ""))
        starts.append(base)
        for passage in document.passages:
            pairs.append((document.id, passage.kind))
            starts.append(base + passage.start)
        base += len(document.text)
    return pairs, ranks(np.array(starts[1:], np.int64), base)[document_starts(columns) + columns.start]


def document_starts(columns: Columns) -> Array:
    """Where each row's document begins, with the texts laid end to end."""
    bases: Array = bounds_of(np.array([len(document.text) for document in columns.documents]))[columns.document]
    return bases


def values(columns: Columns) -> dict[str, Array]:
    """The table's columns, with every text as it is."""
    pairs, section = sections(columns)
    texts = [document.text for document in columns.documents]
    spans = zip(columns.document.tolist(), columns.start.tolist(), columns.end.tolist(), strict=True)
    return {
        "document": _objects(id for id, _ in pairs)[section],
        "section": _objects(kind for _, kind in pairs)[section],
        "start": columns.start.astype(np.int64),
        "end": columns.end.astype(np.int64),
        "text": _objects(texts[owner][start:end] for owner, start, end in spans),
        "type": _objects(label.type for label in columns.labels)[columns.label],
        "id": _objects(label.id for label in columns.labels)[columns.label],
        "name": _objects(label.name for label in columns.labels)[columns.label],
        "score": np.full(len(columns), np.nan) if columns.score is None else columns.score,
    }


def to_frame(documents: Document | Iterable[Document]) -> "pandas.DataFrame":
    """A pandas DataFrame with a mention a row."""
    import pandas

    tables = [values(Columns.of(batch)) for batch in batches(documents)] or [values(Columns.of([]))]
    return pandas.DataFrame({name: np.concatenate([table[name] for table in tables]) for name in HEADER})
