"""The table with a mention a row."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from ontofilter.arrays import Array
from ontofilter.columns import Columns
from ontofilter.document import Document, batches

if TYPE_CHECKING:
    import pandas

HEADER = ("document", "section", "start", "end", "text", "type", "id", "name", "score")


def _objects(values: Iterable[Any]) -> Array:
    return np.fromiter(values, object)


def sections(columns: Columns) -> tuple[list[tuple[str, str]], Array, Array]:
    """Pairs of a document's id and a passage's kind; each row's pair; and where its document begins, with the texts
    laid end to end."""
    pairs, starts, bases = [], [], [0]
    for document in columns.documents:
        pairs.append((document.id, ""))
        starts.append(bases[-1])
        for passage in document.passages:
            pairs.append((document.id, passage.kind))
            starts.append(bases[-1] + passage.start)
        bases.append(bases[-1] + len(document.text))
    base = np.array(bases)[columns.document]
    return pairs, np.searchsorted(starts[1:], base + columns.start, "right"), base


def values(columns: Columns) -> dict[str, Array]:
    """The table's columns, with every text as it is."""
    pairs, section, _ = sections(columns)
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
