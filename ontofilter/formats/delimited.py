"""TSV and CSV straight from columns. Every cell is a range of some bytes, and NumPy copies the ranges into place."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, bounds_of
from ontofilter.columns import Columns, Label, StoredLabels
from ontofilter.formats.cells import guard
from ontofilter.formats.line_records import LINE_BREAKS, one_line
from ontofilter.formats.mention_table import document_starts, ranks, sections

_TABULATED_OFFSETS = 1 << 17
_MAY_NEED_GUARD = np.array([chr(code) in "=+-@'\"" or not 32 < code < 127 for code in range(256)])


class Cells(NamedTuple):
    """One column of the table, with its separators."""

    data: bytes
    start: Array
    size: Array

    @classmethod
    def of(cls, values: Sequence[bytes]) -> "Cells":
        sizes = np.fromiter(map(len, values), np.int64, len(values))
        return cls(b"".join(values), bounds_of(sizes)[:-1], sizes)

    def take(self, rows: Array) -> "Cells":
        return Cells(self.data, self.start[rows], self.size[rows])

    def copy_to(self, output: Array, positions: Array, room: int) -> None:
        """Cells move together, as items of one size. A short one may spill into `room`, for later columns to cover."""
        width = min(room, int(self.size.max()) or 1)
        _windows(output, width)[positions] = _windows(self.data + bytes(width), width)[self.start]
        longer = np.flatnonzero(self.size > width)
        sizes = self.size[longer]
        order = longer[np.argsort(sizes.astype(np.min_scalar_type(sizes.max(initial=0))), kind="stable")]
        starts, positions, counts = self.start[order], positions[order], np.bincount(sizes)
        first = 0
        for size in np.flatnonzero(counts).tolist():
            last = first + int(counts[size])
            _windows(output, size)[positions[first:last]] = _windows(self.data, size)[starts[first:last]]
            first = last


def _windows(data: bytes | Array, size: int) -> Array:
    return np.ndarray(len(data) - size + 1, (np.void, size), data, strides=1)


def render(columns: Columns, separator: str) -> bytes:
    if not len(columns):
        return b""
    pairs, section = sections(columns)
    table = [
        Cells.of([_cell(id, separator) + _cell(kind, separator) for id, kind in pairs]).take(section),
        _offsets(columns.start, separator),
        _offsets(columns.end, separator),
        _texts(columns, separator),
        _labels(columns.labels, separator).take(columns.label),
    ]
    scores, which = ([np.nan], 0 * section) if columns.score is None else np.unique(columns.score, return_inverse=True)
    table.append(Cells.of([b"%r\n" % float(score) if score == score else b"\n" for score in scores]).take(which))
    bounds = bounds_of(np.asarray(sum(cells.size for cells in table)))
    output, positions = np.empty(bounds[-1], np.uint8), bounds[:-1].copy()
    for cells in table:
        cells.copy_to(output, positions, int((bounds[1:] - positions).min()))
        positions += cells.size
    return output.tobytes()


@lru_cache(1 << 12)
def _cell(text: str | None, separator: str) -> bytes:
    text = guard(one_line(text or ""), values=False)
    if text.startswith('"') if separator == "\t" else '"' in text or separator in text:
        text = '"' + text.replace('"', '""') + '"'
    return (text + separator).encode()


def _labels(labels: Sequence[Label], separator: str) -> Cells:
    """Type, identifier and name, after the separator that the text lacks."""
    if isinstance(labels, StoredLabels):
        codes = labels.fields()
    else:
        fields = (one_line(text or "").replace("\0", " ") for label in labels for text in label[:3])
        codes = np.frombuffer("".join(f"{text}\0" for text in fields).encode(), np.uint8)
    ends = np.flatnonzero(codes == 0)
    starts = np.append(0, ends[:-1] + 1)
    awkward = np.flatnonzero(
        (codes < 32) & (codes > 0) | (codes > 126) | (codes == ord('"')) | (codes == ord(separator))
    )
    guarded = np.flatnonzero(_MAY_NEED_GUARD[codes[starts]] & (starts < ends))
    special = np.unique(np.append(ends.searchsorted(awkward), guarded) // 3)

    # Each label borrows the separator that ends the one before it.
    data, start, size = b"\0" + codes.tobytes(), starts[::3].copy(), ends[2::3] - starts[::3] + 2
    records = (data[first + 1 : first + n - 1].decode() for first, n in zip(start[special], size[special], strict=True))
    escaped = Cells.of([separator.encode() + b"".join(_cell(x, separator) for x in own.split("\0")) for own in records])
    start[special], size[special] = len(data) + escaped.start, escaped.size
    return Cells(data.replace(b"\0", separator.encode()) + escaped.data, start, size)


def _offsets(values: Array, separator: str) -> Cells:
    largest = int(values.max())
    if largest < _TABULATED_OFFSETS:
        return _numbers(1 << largest.bit_length(), separator).take(values)
    return Cells.of(list(map((b"%d" + separator.encode()).__mod__, values.tolist())))


@cache
def _numbers(count: int, separator: str) -> Cells:
    return Cells.of([f"{number}{separator}".encode() for number in range(count)])


def _texts(columns: Columns, separator: str) -> Cells:
    """Ranges of the documents' own bytes, but for the few mentions that need quotes or a guard, or span lines."""
    data = b"".join([document.text.encode() for document in columns.documents]) + b" "
    codes = np.frombuffer(data, np.uint8)
    continuing = np.flatnonzero(codes.view(np.int8) < -64)  # the bytes of a character after its first
    following = continuing - np.arange(len(continuing))  # the character after each of them
    base = document_starts(columns)
    shift = ranks(following, len(data))
    start, end = (at + shift[at] for at in (base + columns.start, base + columns.end))

    awkward = codes < 32
    for character in '",' if separator == "," else "":
        awkward |= codes == ord(character)
    awkward[continuing] = np.isin(codes[continuing], [character.encode()[-1] for character in LINE_BREAKS])
    passed = ranks(np.flatnonzero(awkward) + 1, len(data))
    special = np.flatnonzero((passed[start] < passed[end]) | _MAY_NEED_GUARD[codes[start]])
    ranges = zip(start[special].tolist(), end[special].tolist(), strict=True)
    escaped = Cells.of([_cell(data[first:last].decode(), separator)[:-1] for first, last in ranges])
    size = end - start
    start[special], size[special] = len(data) + escaped.start, escaped.size
    return Cells(data + escaped.data, start, size)
