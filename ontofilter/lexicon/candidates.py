"""Candidates as columns: a row for each span and concept."""

from collections.abc import Iterable
from enum import IntFlag

import numpy as np

from ontofilter.arrays import Array, expand, join
from ontofilter.text.hashing import combine
from ontofilter.text.tokens import Tokens

LONGEST_CUT = 255
COLUMNS: dict[str, int] = {}  # the row of each column in the table


class Route(IntFlag):
    """How a candidate was found."""

    DICTIONARY = 1
    LEARNED = 2  # a name from the training data
    SHORT_FORM = 4  # its long form names the concept
    GENUS = 8  # an abbreviation of a species that the document names in full
    REORDERED = 16  # "development of the heart"
    COORDINATED = 32  # "T [and B] cells"
    TAGGER = 64
    WITHIN_WORD = 128
    # The rest are added after the gate, as rivals for the linker.
    NAMESAKE = 256  # the name is listed for the gene with this symbol in another species
    REWORDED = 512  # "human BRCA1 protein"
    LONG_FORM = 1024  # its short form names the concept
    OPENING = 2048  # the name is the span's beginning
    HEAD = 4096  # or its end
    MOST = 8192  # and at least half of it


NEAR = Route.REWORDED | Route.LONG_FORM | Route.OPENING | Route.HEAD | Route.MOST


class _Column:
    def __set_name__(self, owner: type, name: str) -> None:
        self.row = COLUMNS.setdefault(name, len(COLUMNS))

    def __get__(self, candidates: "Candidates", owner: type) -> Array:
        column: Array = candidates.table[self.row]
        return column


class Candidates:
    """The columns lie in one table, so that picking rows is one operation."""

    first = _Column()  # tokens, both included
    last = _Column()
    gap_first = _Column()  # the tokens that a discontinuous mention leaves out; both 0 if there are none
    gap_last = _Column()
    cut = _Column()  # for a name within a word: its first token's characters before it, times 256, and those after it
    concept = _Column()  # numbered by the lexicon
    type = _Column()
    level = _Column()  # see `phrases`
    scope = _Column()
    routes = _Column()

    def __init__(self, table: Array) -> None:
        self.table, self.size = table, int(table.shape[1])

    @classmethod
    def of(cls, first: Array, last: Array, **columns: Array | int) -> "Candidates":
        """A column may be one value for all rows, and is 0 if it is left out."""
        values: dict[str, Array | int] = {**dict.fromkeys(COLUMNS, 0), "first": first, "last": last, **columns}
        return cls(np.empty((len(COLUMNS), len(first)), np.int64))._set(**values)

    @classmethod
    def concatenate(cls, parts: Iterable["Candidates"]) -> "Candidates":
        tables = [part.table for part in parts if part.size] or [np.empty((len(COLUMNS), 0), np.int64)]
        return cls(np.concatenate(tables, axis=1) if len(tables) > 1 else tables[0])

    def take(self, rows: Array) -> "Candidates":
        """By their numbers, or by a mask."""
        if rows.dtype == bool and len(rows := rows.nonzero()[0]) == self.size:
            return self
        return Candidates(self.table.take(rows, axis=1))

    def replace(self, **columns: Array | int) -> "Candidates":
        return Candidates(self.table.copy())._set(**columns)

    def _set(self, **columns: Array | int) -> "Candidates":
        for name, values in columns.items():
            self.table[COLUMNS[name]] = values
        return self

    def sorted(self) -> "Candidates":
        return self.take(span_order(self.first, self.last).argsort(kind="stable"))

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

    def moved(self, first: Array, last: Array, route: Route, **columns: Array) -> "Candidates":
        """The same concepts at other spans."""
        return self.replace(first=first, last=last, routes=route, **columns)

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
