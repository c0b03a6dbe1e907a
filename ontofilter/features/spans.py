"""Candidates grouped by span and type: the unit that the filter keeps or drops."""

from functools import cached_property

import numpy as np

from ontofilter.arrays import Array
from ontofilter.lexicon.candidates import CANDIDATE, LEARNED, NAMESAKE, TAGGER, same_span
from ontofilter.lexicon.concept import Scope
from ontofilter.lexicon.phrases import NO_MATCH
from ontofilter.machine import compiled, helper

NO_SCOPE = len(Scope)


class Spans:
    """`rows` are the rival concepts, as `distinct` leaves them, and `bounds` gives each span's range of them.

    `heads` has each span's closest match that `is_listed`, or else its first row, with the routes of all.
    """

    def __init__(self, rows: Array) -> None:
        heads, bounds = np.empty(len(rows), CANDIDATE), np.empty(len(rows) + 1, np.int64)
        count = _group(heads, bounds, rows)
        self.rows, self.heads, self.bounds = rows, heads[:count], bounds[: count + 1]
        self.sizes = self.bounds[1:] - self.bounds[:-1]

    def __len__(self) -> int:
        return len(self.heads)

    @cached_property
    def owner(self) -> Array:
        """Each row's span."""
        return np.arange(len(self)).repeat(self.sizes)

    def any(self, flags: Array) -> Array:
        """For each span, whether one of its rows has a flag."""
        found = np.zeros(len(self), bool)
        found[self.owner[flags != 0]] = True
        return found


@helper
def is_listed(routes: int) -> bool:
    """Whether a row owes itself to a name in a dictionary."""
    return bool(routes & ~(LEARNED | TAGGER)) and routes < NAMESAKE


@compiled
def _group(heads: Array, bounds: Array, rows: Array) -> int:
    count = 0
    for number in range(len(rows)):
        row = rows[number]
        if not count or row.type != heads[count - 1].type or not same_span(row, heads[count - 1]):
            heads[count], bounds[count] = row, number
            heads[count].level, heads[count].scope, count = NO_MATCH, NO_SCOPE, count + 1
        head = heads[count - 1]
        head.routes |= row.routes
        if is_listed(row.routes) and row.level << 3 | row.scope < head.level << 3 | head.scope:
            head.level, head.scope = row.level, row.scope
            head.id, head.concept, head.source = row.id, row.concept, row.source
    bounds[count] = len(rows)
    return count
