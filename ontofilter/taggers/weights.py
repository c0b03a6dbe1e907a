"""The weights of several taggers in one sparse table, so that one look-up of an attribute serves them all.

A column holds four scores as 16-bit fixed-point lanes of one 64-bit number. One addition sums all four, exactly.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, bounds_of, compiled, run_starts
from ontofilter.taggers.attributes import REACH, Attributes
from ontofilter.taggers.rows import Rows
from ontofilter.text.hashing import find, index_keys

LANES, WINDOW = 4, 2 * REACH + 1
UNIT = 1 / 32  # so a sum may reach ±1024
ROWS_AT_ONCE = 1024  # turned within the processor's cache
SIGNS = np.uint64(0x8000_8000_8000_8000)


class Column(NamedTuple):
    """An attribute's key, how far from it the token lies that it weighs on, and four weights."""

    key: Array
    offset: Array
    values: Array

    @classmethod
    def at(cls, offset: int, key: Array, values: Array) -> "Column":
        return cls(key, np.full(len(key), offset), values)

    def above(self, least: float) -> "Column":
        kept = np.abs(self.values).max(axis=1) >= least
        return Column(*(part[kept] for part in self))


class Weights:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.arrays = {name: arrays[name] for name in ("keys", "sizes", "offsets", "columns", "values", "width")}
        self.width = int(arrays["width"][0])
        self._slots = index_keys(arrays["keys"].astype(np.uint64))[0]
        self._bounds = bounds_of(arrays["sizes"]).astype(np.int32)
        self._cells = arrays["offsets"].astype(np.int16) * np.int16(self.width) + arrays["columns"]
        self._packed = (arrays["values"].view(np.uint64).ravel() ^ SIGNS) - SIGNS

    @classmethod
    def of(cls, columns: Sequence[Column]) -> "Weights":
        key, offset, values = map(np.concatenate, zip(*columns, strict=True))
        column = np.repeat(np.arange(len(columns)), [len(own.key) for own in columns])
        order = np.argsort(key, kind="stable")
        starts = np.flatnonzero(run_starts(key[order]))
        return cls(
            {
                "keys": key[order][starts].astype(np.uint32),
                "sizes": np.diff(starts, append=len(key)).astype(np.uint16),
                "offsets": offset[order].astype(np.int8),
                "columns": column[order].astype(np.int16),
                "values": np.rint(values[order] / UNIT).astype(np.int16),
                "width": np.array([len(columns)]),
            }
        )

    def columns(self) -> list[Column]:
        arrays = self.arrays
        whole = np.repeat(arrays["keys"], arrays["sizes"]), arrays["offsets"], arrays["values"] * UNIT
        return [Column(*(part[arrays["columns"] == number] for part in whole)) for number in range(self.width)]

    def add(self, sums: Array, row_of: Array, attributes: Iterable[Attributes]) -> None:
        """Add each attribute's weights to the rows of `sums` around its owner's."""
        for owner, key, _, _ in attributes:
            cell = row_of[owner] * self.width
            _add(sums.reshape(-1), cell, find(self._slots, key), self._bounds, self._cells, self._packed)

    def of_words(self, count: int, attributes: Iterable[Attributes]) -> Array:
        """For each word, what it adds to each token of its window."""
        sums = np.zeros((count, WINDOW * self.width), np.uint64)
        self.add(sums, np.arange(count) * WINDOW + REACH, attributes)
        return sums


def spread(of_words: Array, word: Array, rows: Rows) -> Array:
    """Each row's sums over the words in its window."""
    sums = np.zeros((len(rows), of_words.shape[1] // WINDOW), np.uint64)
    _spread(sums.reshape(-1), (rows.of_token - REACH) * sums.shape[1], of_words, word)
    return sums


def lanes(sums: Array) -> Array:
    """The scores as multiples of UNIT, by column, row and lane."""
    by_column = np.empty(sums.shape[::-1], np.uint64)
    for begin in range(0, len(sums), ROWS_AT_ONCE):
        by_column[:, begin : begin + ROWS_AT_ONCE] = ((sums[begin : begin + ROWS_AT_ONCE] + SIGNS) ^ SIGNS).T
    return by_column.view(np.int16).reshape(*by_column.shape, LANES)


@compiled
def _add(sums: Array, cell: Array, found: Array, bounds: Array, cells: Array, packed: Array) -> None:
    for index in range(len(found)):
        if found[index] >= 0:
            origin = cell[index]
            for entry in range(np.uint64(bounds[found[index]]), np.uint64(bounds[found[index] + 1])):
                sums[np.uint64(origin + cells[entry])] += packed[entry]  # unsigned indices need no test of their sign


@compiled
def _spread(sums: Array, cell: Array, of_words: Array, word: Array) -> None:
    for token in range(len(word)):
        target, source = sums[cell[token] :], of_words[word[token]]
        for index in range(len(source)):
            target[index] += source[index]
