"""Choose among overlapping spans, the best first."""

import numpy as np

from ontofilter.arrays import Array, among, compiled, run_starts
from ontofilter.columns import Columns
from ontofilter.document import TYPES
from ontofilter.lexicon.candidates import Candidates

# One span is at most one of these, and at most one of the other types: "kinase" may be a gene and a function.
ENTITIES = np.sort([TYPES.index(name) for name in ("gene", "chemical", "disease", "organism", "cell_line")])


@compiled
def _choose(order: Array, first: Array, last: Array, gap: Array, family: Array, kin: Array, head: Array) -> Array:
    """Take spans in `order` unless a taken one rivals them. The spans are sorted by `first`.

    Rivals are the same span in one `family`; or, without gaps, overlap with one `kin` or end together with one `head`.
    """
    taken, reach = np.zeros(len(first), np.bool_), last.copy()
    for span in range(1, len(first)):
        reach[span] = max(reach[span], reach[span - 1])
    for span in order:
        other = span
        while other > 0 and reach[other - 1] >= first[span]:
            other -= 1
        free = True
        while free and other < len(first) and first[other] <= last[span]:
            if taken[other] and last[other] >= first[span]:
                if first[other] == first[span] and last[other] == last[span]:
                    free = family[other] != family[span]
                elif not gap[other] and not gap[span]:
                    free = kin[other] != kin[span] and (head[other] != head[span] or last[other] != last[span])
            other += 1
        taken[span] = free
    return taken


def winners(spans: Candidates, score: Array, listed: bool = False) -> Array:
    """Which spans have no better rival. Those from a user's list (`listed`) may nest, as different concepts."""
    family = spans.type if listed else among(spans.type, ENTITIES).astype(np.int64)
    order = np.lexsort((spans.first - spans.last, -score))
    kin = spans.concept if listed else spans.type
    return _choose(order, spans.first, spans.last, spans.gap_first, family, kin, spans.type)


def longest(columns: Columns) -> Array:
    """The rows of a flat result: the longest spans, then the best scored. Unscored, a span keeps all its concepts."""
    start, end = columns.document << 32 | columns.start, (columns.document << 32 | columns.end) - 1
    score = np.zeros(len(columns)) if columns.score is None else columns.score
    alike = np.zeros(len(columns), np.int64)
    taken = _choose(np.lexsort((-score, start - end)), start, end, alike, alike, alike, alike)
    if columns.score is None:
        span = np.cumsum(run_starts(start, end))
        taken = np.isin(span, span[taken])
    return taken
