"""How often a name, a concept or a neighbouring word was right in training."""

from functools import cache

import numpy as np

from ontofilter.arrays import Array
from ontofilter.features.table import Table
from ontofilter.machine import compiled
from ontofilter.text.hashing import Key, hash_names, mix, scramble
from ontofilter.text.key_table import KeyTable

SMOOTHING = 0.25


def salted(keys: Table) -> Array:
    """32 bits for each key, apart from the keys of any other name. The key 0 means none, and stays 0."""
    values = np.empty(keys.values.shape, np.uint64)
    _salt(values, keys.values, hash_names(*keys.names))
    return values


@compiled
def _salt(values: Array, keys: Array, salts: Array) -> None:
    for row in range(len(keys)):
        for column in range(len(salts)):
            values[row, column] = (scramble(mix(keys[row, column], salts[column])) >> Key(32)) * Key(
                keys[row, column] > 0
            )


class Counts:
    """For each key, the weight of its occurrences and of those that were right."""

    def __init__(self, keys: Array, seen: Array, right: Array) -> None:
        self._table, order = KeyTable.sorting(keys)
        self.arrays: dict[str, Array] = {
            "keys": keys[order].astype(np.uint32),
            "seen": seen[order].astype(np.float16),
            "right": right[order].astype(np.float16),
        }
        self._values = np.zeros((len(keys) + 1, 2), np.float32)  # the last row answers for unknown keys
        seen, right = self.arrays["seen"].astype(np.float32), self.arrays["right"].astype(np.float32)
        self._values[:-1, 0] = np.log1p(seen)
        self._values[:-1, 1] = np.log((right + SMOOTHING) / (seen - right + SMOOTHING))

    def look_up(self, keys: Table) -> Table:
        """For each kind of key, the logarithms of how often it was seen and of the odds that it was right."""
        values = self._values.take(self._table.find(salted(keys)), axis=0)
        return Table(_names(keys.names), values.reshape(len(values), 2 * len(keys.names)))


@cache
def _names(kinds: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{kind}_{measure}" for kind in kinds for measure in ("seen", "odds"))
