"""Candidates as columns: a row for each span and concept."""

from collections.abc import Iterable
from enum import IntFlag
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, expand, join
from ontofilter.text.hashing import combine
from ontofilter.text.tokens import Tokens

LONGEST_CUT = 255


class Route(IntFlag):
    """How a candidate was found."""

    DICTIONARY = 1
    LEARNED = 2  # a name from the training data
    SHORT_FORM = 4  # its long form names the concept
    GENUS = 8  # an abbreviation of a species that the document names in full
    REORDERED = 16  # "development of the heart"
    COORDINATED = 32  # "T [and B] cells"
    TAGGER = 64
    NEAR = 128  # a name but for a word that adds nothing
    WITHIN_WORD = 256
    NAMESAKE = 512  # the name is listed for the gene with this symbol in another species


class Candidates(NamedTuple):
    first: Array  # tokens, both included
    last: Array
    gap_first: Array  # the tokens that a discontinuous mention leaves out; both 0 if there are none
    gap_last: Array
    cut: Array  # for a name within a word: the characters before it in its first token, times 256, and those after it
    concept: Array  # numbered by the lexicon
    type: Array
    level: Array  # see `phrases`
    scope: Array
    routes: Array

    @property
    def size(self) -> int:
        return len(self.first)

    @classmethod
    def of(cls, first: Array, last: Array, **columns: Array | int) -> "Candidates":
        """A column may be one value for all rows, and is 0 if it is left out."""
        others = (np.zeros(len(first), np.int64) + columns.get(name, 0) for name in cls._fields[2:])
        return cls(first, last, *others)

    @classmethod
    def concatenate(cls, parts: Iterable["Candidates"]) -> "Candidates":
        nothing = cls(*np.empty((len(cls._fields), 0), np.int64))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))

    def take(self, rows: Array) -> "Candidates":
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        return Candidates(*(column.take(rows) for column in self))

    def sorted(self) -> "Candidates":
        return self.take(np.argsort(span_order(self.first, self.last), kind="stable"))

    def rows_at(self, first: Array, last: Array) -> tuple[Array, Array]:
        """Of sorted candidates, the rows at each span, after the span's position."""
        return join(span_order(first, last), span_order(self.first, self.last))

    def around(self, first: Array, last: Array) -> tuple[Array, Array]:
        """The same for the rows that hold each span, or are it."""
        begin = np.searchsorted(np.maximum.accumulate(self.last), last)
        span, rows = expand(begin, np.maximum(begin, np.searchsorted(self.first, first, "right")))
        holds = self.last[rows] >= last[span]
        return span[holds], rows[holds]

    def at(self, first: Array, last: Array) -> tuple[Array, "Candidates"]:
        span, rows = self.rows_at(first, last)
        return span, self.take(rows)

    def moved(self, first: Array, last: Array, route: Route) -> "Candidates":
        """The same concepts at other spans."""
        return self._replace(first=first, last=last, routes=np.full(self.size, int(route)))

    def offsets(self, tokens: Tokens) -> tuple[Array, Array]:
        """Start and end in the batch's text."""
        return tokens.start[self.first] + (self.cut >> 8), tokens.end[self.last] - (self.cut & LONGEST_CUT)

    def text_order(self, tokens: Tokens) -> Array:
        return np.argsort(span_order(*self.offsets(tokens)), kind="stable")

    def span_keys(self) -> Array:
        return combine(span_order(self.first, self.last), (self.gap_first << 32 | self.gap_last) ^ -self.cut)


def span_order(first: Array, last: Array) -> Array:
    """One number for each span, which sorts by first and then by last token."""
    order: Array = first << 32 | last
    return order
