"""TSV and CSV straight from columns. Every cell is a range of some bytes, which one loop copies into place."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, bounds_of, collect
from ontofilter.columns import Columns, Label, StoredLabels
from ontofilter.formats.cells import guard
from ontofilter.formats.line_records import one_line
from ontofilter.formats.mention_table import sections
from ontofilter.machine import Int, Unsigned, compiled, copy_items, helper

LINE_END, ZERO, QUOTE = map(ord, '\n0"')
MAY_NEED_GUARD = np.array([chr(code) in "=+-@' " for code in range(256)])


class Cells(NamedTuple):
    data: Array
    start: Array
    end: Array

    @classmethod
    def of(cls, values: Sequence[bytes]) -> "Cells":
        bounds = bounds_of(np.fromiter(map(len, values), np.int64, len(values)))
        return cls(_bytes(values), bounds[:-1], bounds[1:])

    def escaped(self, separator: str) -> "Cells":
        """Few cells need quotes or a guard, or span lines. Those are written anew, after the data."""
        rows, data = collect(_awkward, np.int64, len(self.start) // 16, self, ord(separator)), self.data.data
        ranges = zip(self.start[rows].tolist(), self.end[rows].tolist(), strict=True)
        anew = Cells.of([_cell(str(data[start:end], "utf-8"), separator) for start, end in ranges])
        self.start[rows], self.end[rows] = anew.start + len(data), anew.end + len(data)
        return self._replace(data=np.concatenate([self.data, anew.data]))


def render(columns: Columns, separator: str) -> bytes:
    if not len(columns):
        return b""
    pairs, section, base = sections(columns)
    places = Cells.of([_cell(id, separator) + separator.encode() + _cell(kind, separator) for id, kind in pairs])
    data = _bytes([document.text.encode() for document in columns.documents])
    offsets = collect(_character_starts, np.int64, len(data) + 1, data)
    texts = Cells(data, offsets[base + columns.start], offsets[base + columns.end]).escaped(separator)
    values, score = ([np.nan], 0 * section) if columns.score is None else np.unique(columns.score, return_inverse=True)
    scores = Cells.of([b"%r" % float(value) if value == value else b"" for value in values])
    numbers = (column.astype(np.int64, copy=False) for column in (section, columns.start, columns.end, columns.label))
    cells = places, texts, _labels(columns.labels).escaped(separator), scores
    return collect(_write, np.uint8, 128 * len(columns), *numbers, score, *cells, ord(separator)).tobytes()


@lru_cache(1 << 12)
def _cell(text: str | None, separator: str) -> bytes:
    text = guard(one_line(text or ""), values=False)
    if text.startswith('"') if separator == "\t" else '"' in text or separator in text:
        text = '"' + text.replace('"', '""') + '"'
    return text.encode()


def _bytes(values: Sequence[bytes]) -> Array:
    return np.frombuffer(bytearray().join(values), np.uint8)


def _labels(labels: Sequence[Label]) -> Cells:
    """Type, identifier and name of one label after another."""
    if isinstance(labels, StoredLabels):
        data = labels.fields()
    else:
        data = _bytes([(text or "").replace("\0", " ").encode() + b"\0" for label in labels for text in label[:3]])
    end = np.flatnonzero(data == 0)
    return Cells(data, np.append(0, end[:-1] + 1), end)


@compiled
def _character_starts(starts: Array, data: Array) -> int:
    """In UTF-8, and then the end."""
    count = Unsigned(0)
    for position in range(len(data)):
        starts[count] = position
        count += Unsigned(data[position] >> 6 != 2)
    starts[count] = len(data)
    return int(Int(count) + 1)


@compiled
def _awkward(rows: Array, cells: Cells, separator: int) -> int:
    count = 0
    for row in range(len(cells.start)):
        start, end = Unsigned(cells.start[row]), Unsigned(cells.end[row])
        awkward = start < end and MAY_NEED_GUARD[cells.data[start]]
        for position in range(start, end):
            byte = cells.data[position]
            awkward |= (byte < 32) | (byte > 126) | (byte == QUOTE) | (byte == separator)
        rows[min(count, len(rows) - 1)] = row
        count += awkward
    return count


@helper
def _put(output: Array, size: int, cells: Cells, row: int, separator: int) -> int:
    length = max(cells.end[row] - cells.start[row], 0)
    if size + length < len(output):
        copy_items(output, size, cells.data, cells.start[row], length)
        output[Unsigned(size + length)] = separator
    return int(size + length + 1)


@helper
def _put_number(output: Array, size: int, number: int, separator: int) -> int:
    digits, bound, rest = 1 + (number >= 10) + (number >= 100) + (number >= 1000), 10_000, Unsigned(number)
    while number >= bound:
        digits, bound = digits + 1, bound * 10
    if size + digits < len(output):
        for position in range(size + digits - 1, size - 1, -1):
            output[Unsigned(position)], rest = Unsigned(ZERO) + rest % Unsigned(10), rest // Unsigned(10)
        output[Unsigned(size + digits)] = separator
    return size + digits + 1


@compiled
def _write(
    output: Array,
    section: Array,
    start: Array,
    end: Array,
    label: Array,
    score: Array,
    places: Cells,
    texts: Cells,
    labels: Cells,
    scores: Cells,
    separator: int,
) -> int:
    size = 0
    for row in range(len(start)):
        size = _put(output, size, places, section[row], separator)
        size = _put_number(output, _put_number(output, size, start[row], separator), end[row], separator)
        size = _put(output, size, texts, row, separator)
        for field in range(3):
            size = _put(output, size, labels, 3 * label[row] + field, separator)
        size = _put(output, size, scores, score[row], LINE_END)
    return size
