"""The weights of several taggers in one table, so that one look-up of an attribute serves them all.

A row is for one attribute and one token of its window. It has four lanes of 8-bit fixed-point weights for each
tagger, and the token's offset in its last lane. Sums have 16 bits, and are exact.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, expand, run_starts
from ontofilter.machine import AHEAD, LANES_AT_ONCE, Int, Unsigned, add_lanes, compiled, prefetch
from ontofilter.taggers.attributes import REACH, word_attributes
from ontofilter.taggers.rows import Rows
from ontofilter.text.key_table import KeyTable, scrambled
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Words

LANES, WINDOW = 4, 2 * REACH + 1
UNIT = 1 / 32  # so a sum may reach ±1024
LARGEST = 127  # a larger weight takes several rows
FOLLOWS = 1  # the flag of a row that has the key of the one before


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
        self.arrays = {name: arrays[name] for name in ("buckets", "fingerprints", "values")}
        self._table, self._values = KeyTable(arrays["buckets"], arrays["fingerprints"]), arrays["values"].reshape(-1)
        self.width = int(arrays["values"].shape[1])

    @classmethod
    def of(cls, columns: Sequence[Column]) -> "Weights":
        places = [np.empty(0, np.int64), *(own.key.astype(np.int64) * WINDOW + own.offset + REACH for own in columns)]
        place, row = np.unique(np.concatenate(places), return_inverse=True)
        values = np.zeros((len(place), (LANES * len(columns) // LANES_AT_ONCE + 1) * LANES_AT_ONCE), np.int16)
        for number, (own, rows) in enumerate(
            zip(columns, np.split(row, np.cumsum([*map(len, places)]))[1:-1], strict=True)
        ):
            np.add.at(
                values[:, LANES * number : LANES * (number + 1)], rows, np.rint(own.values / UNIT).astype(np.int16)
            )
        keys = scrambled(place // WINDOW)
        order = keys.argsort(kind="stable")
        shares = -(-np.abs(values).max(axis=1, initial=0)[order].astype(np.int64) // LARGEST)
        position, share = expand(0 * shares, shares)
        row = order[position]
        values = ((values[row] + share[:, None].astype(np.int16)) // shares[position, None].astype(np.int16)).astype(
            "i1"
        )
        values[:, -1] = place[row] % WINDOW - REACH
        return cls({**KeyTable.of(keys[row], ~run_starts(keys[row]) * np.uint8(FOLLOWS))._asdict(), "values": values})

    def add(self, sums: Array, row_of: Array, attributes: Array) -> None:
        """Add each attribute's weights to the rows of `sums` around its owner's."""
        found = self._table.find(attributes["key"])
        _add(sums.reshape(-1), self.width, row_of, attributes, found, self._table.fingerprints, self._values)

    def of_tokens(self, tokens: Tokens, rows: Rows) -> Array:
        """Each row's sums over the words in its window."""
        sums = np.zeros((rows.count, self.width), np.int16)
        of_words = tokens.vocabulary.column(self._of_words).reshape(-1)
        _spread(sums.reshape(-1), self.width, rows.of_token, tokens.table, of_words)
        return sums

    def _of_words(self, words: Words) -> Array:
        """For each word, what it adds to each token of its window."""
        sums = np.zeros((words.count, WINDOW * self.width), np.int16)
        self.add(sums, np.arange(REACH, words.count * WINDOW, WINDOW), word_attributes(words))
        return sums


@compiled
def _add(sums: Array, width: int, row_of: Array, attributes: Array, found: Array, flags: Array, values: Array) -> None:
    for number in range(len(found)):
        soon = Int(found[min(number + AHEAD, len(found) - 1)]) * width
        prefetch(values, soon + width - 1)
        prefetch(values, soon - 1)
        row = Int(found[number])
        while row >= 0:
            target = (row_of[attributes[number].owner] + values[Unsigned((row + 1) * width - 1)]) * width
            for lane in range(0, width, LANES_AT_ONCE):
                add_lanes(sums, target + lane, values, row * width + lane)
            row = row - 1 if flags[row] & FOLLOWS else -1


@compiled
def _spread(sums: Array, width: int, row_of: Array, tokens: Array, of_words: Array) -> None:
    size = WINDOW * width
    for token in range(len(tokens) - 1):
        soon = tokens[min(token + AHEAD // 3, len(tokens) - 1)].word * size
        target, source = (row_of[token] - REACH) * width, tokens[token].word * size
        for lane in range(0, size, LANES_AT_ONCE):
            prefetch(of_words, soon + lane)
            add_lanes(sums, target + lane, of_words, source + lane)
