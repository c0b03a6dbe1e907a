"""Spans that taggers found, as columns."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array
from ontofilter.machine import compiled
from ontofilter.text.hashing import combine
from ontofilter.text.key_table import KeyTable
from ontofilter.text.numbering import numbered
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Describe


class Found(NamedTuple):
    first: Array  # tokens, both included
    last: Array
    type: Array  # inside this package, often the number of a tagger
    confidence: Array

    @classmethod
    def concatenate(cls, parts: Iterable["Found"]) -> "Found":
        nothing = cls(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.float32))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))

    def take(self, rows: Array) -> "Found":
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return Found(*(column[rows] for column in self))

    def best_apart(self, merit: Array | None = None) -> "Found":
        return self.take(apart(self.first, self.last, self.type, self.confidence if merit is None else merit))


class SpanIndex:
    """Numbers distinct spans with their types, in the order in which they first occur."""

    def __init__(self, first: Array, last: Array, type: Array) -> None:
        keys = combine(combine(first, last), type)
        self.numbers, self.example = numbered(keys)
        self._table, order = KeyTable.sorting(keys[self.example])
        self._numbers = np.append(order, -1)

    def find(self, first: Array, last: Array, type: Array) -> Array:
        """Each span's number, or -1."""
        numbers: Array = self._numbers[self._table.find(combine(combine(first, last), type))]
        return numbers


def best_of_namesakes(tokens: Tokens, form: Describe, known: Found, first: Array, last: Array, type: Array) -> Array:
    """For each span, the highest confidence among the `known` of its document and type that have the same form."""

    def names(first: Array, last: Array, type: Array) -> Array:
        return combine(combine(tokens.keys(form, first, last), tokens["document"][first]), type)

    name = numbered(np.append(names(*known[:3]), names(first, last, type)))[0]
    best = np.zeros(len(name), np.float32)
    np.maximum.at(best, name[: len(known.first)], known.confidence)
    highest: Array = best[name[len(known.first) :]]
    return highest


def apart(first: Array, last: Array, group: Array, merit: Array) -> Array:
    """Whether each span is kept, if the best are taken first and none may overlap another of its group."""
    taken = np.zeros((group.max(initial=0) + 1, last.max(initial=0) + 1), bool)
    kept = np.empty(len(first), bool)
    _apart(kept, np.argsort(-merit, kind="stable"), first, last, group, taken)
    return kept


@compiled
def _apart(kept: Array, order: Array, first: Array, last: Array, group: Array, taken: Array) -> None:
    for span in order:
        kept[span] = True
        for token in range(first[span], last[span] + 1):
            kept[span] &= not taken[group[span], token]
        for token in range(first[span], last[span] + 1):
            taken[group[span], token] |= kept[span]
