"""Choose among overlapping spans, the best first."""

import numpy as np

from ontofilter.arrays import Array, Record, run_starts
from ontofilter.columns import Columns
from ontofilter.document import TYPES
from ontofilter.machine import compiled, helper

# One span is at most one of these, and at most one of the other types: "kinase" may be a gene and a function.
ENTITIES = tuple(map(TYPES.index, ("gene", "chemical", "disease", "organism", "cell_line")))
RANGE = np.dtype([("first", "i8"), ("last", "i8"), ("concept", "u1"), ("type", "u1"), ("gap_first", "u1")])


def winners(spans: Array, score: Array, listed: bool = False) -> Array:
    """Which sorted spans have no better rival. Those from a user's list (`listed`) may nest, as different concepts."""
    return _taken(np.lexsort((spans["first"] - spans["last"], -score)), spans, listed)


def longest(columns: Columns) -> Array:
    """The rows of a flat result: the longest spans, then the best scored. Unscored, a span keeps all its concepts."""
    spans, base = np.zeros(len(columns), RANGE), columns.document.astype(np.int64) << 32
    spans["first"], spans["last"] = base + columns.start, base + columns.end - 1
    score = np.zeros(len(columns)) if columns.score is None else columns.score
    taken = _taken(np.lexsort((-score, columns.start - columns.end)), spans, False)
    if columns.score is None:
        span = np.cumsum(run_starts(spans["first"], spans["last"]))
        taken = np.isin(span, span[taken])
    return taken


def _taken(order: Array, spans: Array, listed: bool) -> Array:
    taken = np.zeros(len(spans), bool)
    _choose(taken, order, spans, np.maximum.accumulate(spans["last"]), listed)
    return taken


@helper
def _are_rivals(one: Record, other: Record, listed: bool) -> bool:
    """Of two spans that overlap."""
    if one.first == other.first and one.last == other.last:
        return bool(one.type == other.type if listed else (one.type in ENTITIES) == (other.type in ENTITIES))
    if one.gap_first or other.gap_first:
        return False
    return (
        bool(one.concept == other.concept or (one.type == other.type and one.last == other.last))
        if listed
        else bool(one.type == other.type)
    )


@compiled
def _choose(taken: Array, order: Array, spans: Array, reach: Array, listed: bool) -> None:
    for number in order:
        span, other, free = spans[number], number, True
        while other > 0 and reach[other - 1] >= span.first:
            other -= 1
        while free and other < len(spans) and spans[other].first <= span.last:
            free = not (taken[other] and spans[other].last >= span.first and _are_rivals(span, spans[other], listed))
            other += 1
        taken[number] = free
