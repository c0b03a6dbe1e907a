"""Candidates grouped by span and type: the unit that the filter keeps or drops."""

import numpy as np

from ontofilter.arrays import Array, compiled, run_starts
from ontofilter.lexicon.candidates import Candidates


class Spans:
    """`rows` are the rival concepts, `owner` gives each one's span, and `heads` holds each span's first row."""

    def __init__(self, rows: Candidates) -> None:
        starts = run_starts(rows.first, rows.last, rows.gap_first, rows.gap_last, rows.cut, rows.type)
        self.rows, self.owner, self.heads = rows, np.cumsum(starts) - 1, rows.take(starts)
        self.first, self.last, self.type = self.heads.first, self.heads.last, self.heads.type

    @classmethod
    def group(cls, candidates: Candidates) -> "Spans":
        """From candidates that are sorted by span."""
        span = np.cumsum(run_starts(candidates.first, candidates.last))
        gap = ((candidates.gap_first & 255) << 8 | candidates.gap_last & 255) ^ candidates.cut
        return cls(candidates.take(np.argsort(span << 32 | gap << 16 | candidates.type, kind="stable")))

    def __len__(self) -> int:
        return len(self.first)

    def select(self, chosen: Array) -> "Spans":
        return Spans(self.rows.take(chosen[self.owner]))

    def greatest(self, values: Array) -> Array:
        """For each span, the greatest of its rows' values."""
        return greatest_in_group(self.owner, values.astype(np.float32), len(self))

    def any(self, flags: Array) -> Array:
        found = np.zeros(len(self), bool)
        found[self.owner[flags != 0]] = True
        return found


@compiled
def greatest_in_group(group: Array, values: Array, groups: int) -> Array:
    greatest = np.full(groups, -np.inf, np.float32)
    for row in range(len(group)):
        greatest[group[row]] = max(greatest[group[row]], values[row])
    return greatest


@compiled
def sum_over_spans(values: Array, word: Array, attached: Array, first: Array, last: Array) -> Array:
    """A row for each column of `values`, and a last one that counts spaces."""
    sums = np.zeros((values.shape[1] + 1, len(first)), np.float32)
    for span in range(len(first)):
        for token in range(first[span], last[span] + 1):
            for column in range(values.shape[1]):
                sums[column, span] += values[word[token], column]
            sums[-1, span] += token > first[span] and not attached[token]
    return sums
