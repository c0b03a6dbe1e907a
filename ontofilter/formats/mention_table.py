"""Tables with a mention a row, made from columns without any Python work for each row."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ontofilter.arrays import Array, bounds_of, expand, run_starts
from ontofilter.columns import Columns, Label
from ontofilter.document import Document
from ontofilter.formats.cells import guard
from ontofilter.formats.chunk import batches
from ontofilter.formats.line_records import one_line

if TYPE_CHECKING:
    import pandas

HEADER = ("document", "section", "start", "end", "text", "type", "id", "name", "score")
_TABULATED_OFFSETS = 1 << 17
# Printable ASCII that never needs quotes, a guard or a replacement.
_HARMLESS = np.array([32 <= code < 127 and chr(code) not in '",' for code in range(129)])
_HARMLESS_FIRST = np.array([_HARMLESS[code] and chr(code) not in "=+-@' " for code in range(129)])


def _objects(values: Iterable[Any]) -> Array:
    return np.fromiter(values, object)


def _sections(columns: Columns) -> tuple[list[tuple[str, str]], Array]:
    """Pairs of a document's id and a passage's kind, and the pair of each row."""
    pairs, starts, base = [], [], 0
    for document in columns.documents:
        pairs.append((document.id, ""))
        starts.append(base)
        for passage in document.passages:
            pairs.append((document.id, passage.kind))
            starts.append(base + passage.start)
        base += len(document.text)
    return pairs, np.searchsorted(starts, _bases(columns) + columns.start, "right") - 1


def _bases(columns: Columns) -> Array:
    """Where each row's document begins, with the texts laid end to end."""
    bases: Array = bounds_of(np.array([len(document.text) for document in columns.documents]))[columns.document]
    return bases


def render(columns: Columns, separator: str) -> bytes:
    """Each cell is looked up in a small table of finished strings, and one join makes the rows."""
    if not len(columns):
        return b""
    pairs, section = _sections(columns)
    cells = np.empty((len(columns), 5 if columns.score is None else 6), object)
    cells[:, 0] = _objects(_cell(id, separator) + _cell(kind, separator) for id, kind in pairs)[section]
    cells[:, 1] = _offsets(columns.start, separator)
    cells[:, 2] = _offsets(columns.end, separator)
    cells[:, 3] = _texts(columns, separator)
    finish = _label_cells(separator, "\n" if columns.score is None else "")
    cells[:, 4] = _objects(map(finish, columns.labels))[columns.label]
    if columns.score is not None:
        scores, which = np.unique(columns.score, return_inverse=True)
        cells[:, 5] = _objects(f"{score}\n" if score == score else "\n" for score in scores.tolist())[which]
    return "".join(cells.ravel().tolist()).encode("latin-1")


def _narrow(text: str) -> str:
    """UTF-8 bytes as characters: strings of one width are joined several times faster."""
    return text.encode().decode("latin-1")


def _escape(text: str, separator: str) -> str:
    text = guard(one_line(text), values=False)
    needs_quotes = text.startswith('"') if separator == "\t" else '"' in text or separator in text
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


@lru_cache(1 << 10)
def _cell(text: str | None, separator: str) -> str:
    return _narrow(_escape(text or "", separator)) + separator


@cache
def _label_cells(separator: str, ending: str) -> Callable[[Label], str]:
    @lru_cache(1 << 17)
    def finish(label: Label) -> str:
        return separator + "".join([_cell(text, separator) for text in (label.type, label.id, label.name)]) + ending

    return finish


def _offsets(values: Array, separator: str) -> Array:
    largest = int(values.max())
    if largest >= _TABULATED_OFFSETS:
        return _objects(map(f"{{}}{separator}".format, values.tolist()))
    cells: Array = _numbers(1 << largest.bit_length(), separator)[values]
    return cells


@cache
def _numbers(count: int, separator: str) -> Array:
    return _objects(f"{number}{separator}" for number in range(count))


def _texts(columns: Columns, separator: str) -> Array:
    """Gather the characters of each distinct span into one string, and split that."""
    bases = _bases(columns)
    starts, ends = bases + columns.start, bases + columns.end
    new = run_starts(starts, ends)
    starts, ends = starts[new], ends[new]
    text = "".join([document.text for document in columns.documents]) + "\n"
    owner, positions = expand(starts, ends + 1)
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)[positions]
    bounds = bounds_of(ends + 1 - starts)
    codes[bounds[1:] - 1] = ord(" ")
    special = ~_HARMLESS[np.minimum(codes, 128)]
    special[bounds[:-1]] |= ~_HARMLESS_FIRST[np.minimum(codes[bounds[:-1]], 128)]
    codes[special] = ord("?")
    codes[bounds[1:] - 1] = ord("\n")
    cells = _objects(codes.astype(np.uint8).tobytes().decode("latin-1").split("\n"))
    for span in np.unique(owner[special]).tolist():
        cells[span] = _cell(text[starts[span] : ends[span]], separator)[:-1]
    texts: Array = cells[np.cumsum(new) - 1]
    return texts


def values(columns: Columns) -> dict[str, Array]:
    """The table's columns, with every text as it is."""
    pairs, section = _sections(columns)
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
