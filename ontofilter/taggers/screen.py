"""Which dictionary matches the taggers see."""

import numpy as np

from ontofilter.arrays import Array
from ontofilter.lexicon.lookup import Lookup
from ontofilter.taggers.spans import apart
from ontofilter.text.key_table import KeyTable

FEWEST_OCCURRENCES, SHARE_FALSE = 3, 0.95


class Screen:
    def __init__(self, false_positives: Array, hidden_types: list[str], longest_only: bool) -> None:
        self.false_positives, self.hidden_types, self.longest_only = false_positives, hidden_types, longest_only
        self._table = KeyTable.sorting(false_positives)[0]

    def apply(self, lookup: Lookup) -> Lookup:
        shown = self._table.find(lookup.rows["id"]) < 0
        if self.hidden_types:
            shown &= np.isin(lookup.types, self.hidden_types, invert=True)[lookup.rows["type"]]
        lookup = Lookup(lookup.rows.compress(shown), lookup.types)
        return longest_first(lookup) if self.longest_only else lookup


def likely_false(lookup: Lookup, judged: Array, right: Array) -> Array:
    """The paper's false-positive list: the phrases that match three times or more, and are wrong in 95% of those."""
    phrases, which, counts = np.unique(lookup.rows["id"][judged], return_inverse=True, return_counts=True)
    wrong = np.bincount(which, ~right[judged], len(phrases))
    listed: Array = phrases[(counts >= FEWEST_OCCURRENCES) & (wrong >= SHARE_FALSE * counts)]
    return listed


def longest_first(lookup: Lookup) -> Lookup:
    """Without the matches that a longer one of their type overlaps."""
    first, last, type = (lookup.rows[field].astype(np.int64) for field in ("first", "last", "type"))
    return Lookup(lookup.rows.compress(apart(first, last, type, last - first)), lookup.types)
