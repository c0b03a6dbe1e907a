"""Spans that taggers found, as columns."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, compiled
from ontofilter.text.hashing import combine, find, index_keys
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
        self._slots, self.numbers = index_keys(combine(first << 32 | last, type))
        self.example = np.empty(self.numbers.max(initial=-1) + 1, np.int64)
        self.example[self.numbers] = np.arange(len(first))

    def find(self, first: Array, last: Array, type: Array) -> Array:
        """Each span's number, or -1."""
        return find(self._slots, combine(first << 32 | last, type))


def best_of_namesakes(tokens: Tokens, form: Describe, known: Found, first: Array, last: Array, type: Array) -> Array:
    """For each span, the highest confidence among the `known` of its document and type that have the same form."""

    def names(first: Array, last: Array, type: Array) -> Array:
        return combine(tokens.keys(form, first, last), tokens.document[first] << 16 | type)

    slots, name = index_keys(names(*known[:3]))
    best = np.zeros(len(name) + 1, np.float32)
    np.maximum.at(best, name, known.confidence)
    highest: Array = best[find(slots, names(first, last, type))]
    return highest


def apart(first: Array, last: Array, group: Array, merit: Array) -> Array:
    """Whether each span is kept, if the best are taken first and none may overlap another of its group."""
    taken = np.zeros((group.max(initial=0) + 1, last.max(initial=0) + 1), bool)
    return _apart(np.argsort(-merit, kind="stable"), first, last, group, taken)


@compiled
def _apart(order: Array, first: Array, last: Array, group: Array, taken: Array) -> Array:
    kept = np.empty(len(order), np.bool_)
    for span in order:
        kept[span] = True
        for token in range(first[span], last[span] + 1):
            kept[span] &= not taken[group[span], token]
        for token in range(first[span], last[span] + 1):
            taken[group[span], token] |= kept[span]
    return kept
