"""Which dictionary matches the taggers see."""

import numpy as np

from ontofilter.arrays import Array
from ontofilter.lexicon.lookup import Lookup
from ontofilter.taggers.spans import apart
from ontofilter.text.hashing import HASH, combine, find, hash_strings, index_keys

FEWEST_OCCURRENCES, SHARE_FALSE = 3, 0.95


class Screen:
    def __init__(self, false_positives: Array, hidden_types: list[str], longest_only: bool) -> None:
        self.false_positives, self.hidden_types, self.longest_only = false_positives, hidden_types, longest_only
        self._slots = index_keys(false_positives)[0]

    def apply(self, lookup: Lookup) -> Lookup:
        hidden = np.array([type in self.hidden_types for type in lookup.types], bool)[lookup.type]
        lookup = _take(lookup, ~hidden & (find(self._slots, _phrases(lookup)) < 0))
        return longest_first(lookup) if self.longest_only else lookup


def likely_false(lookup: Lookup, judged: Array, right: Array) -> Array:
    """The paper's false-positive list: the phrases that match three times or more, and are wrong in 95% of those."""
    phrases, which, counts = np.unique(_phrases(lookup)[judged], return_inverse=True, return_counts=True)
    wrong = np.bincount(which, ~right[judged], len(phrases))
    listed: Array = phrases[(counts >= FEWEST_OCCURRENCES) & (wrong >= SHARE_FALSE * counts)]
    return listed


def longest_first(lookup: Lookup) -> Lookup:
    """Without the matches that a longer one of their type overlaps."""
    return _take(lookup, apart(lookup.first, lookup.last, lookup.type, lookup.last - lookup.first))


def _phrases(lookup: Lookup) -> Array:
    return combine(lookup.key, hash_strings(lookup.types)[:, HASH][lookup.type])


def _take(lookup: Lookup, kept: Array) -> Lookup:
    rows = np.flatnonzero(kept)
    first, last, type, level, scope, key = (column[rows] for column in lookup[:-1])
    return Lookup(first, last, type, level, scope, key, lookup.types)
