"""How often a name, a concept or a neighbouring word was right in training."""

import numpy as np

from ontofilter.arrays import Array
from ontofilter.text.hashing import combine, find, hash_names, index_keys

SMOOTHING = 0.25
STIR = np.zeros(1, np.uint64)  # one more round carries the last column into the bits that are kept


def salted(name: str, *columns: Array) -> Array:
    """One 32-bit key for each row of `columns`, apart from the keys of any other name."""
    key = hash_names(name)
    for column in (*columns, STIR):
        key = combine(key, column)
    shortened: Array = key >> np.uint64(32)
    return shortened


class Counts:
    """For each key, the weight of its occurrences and of those that were right."""

    def __init__(self, keys: Array, seen: Array, right: Array) -> None:
        self.arrays: dict[str, Array] = {
            "keys": keys.astype(np.uint32),
            "seen": seen.astype(np.float16),
            "right": right.astype(np.float16),
        }
        self._slots, _ = index_keys(keys.astype(np.uint64))
        self._values = np.zeros((len(keys) + 1, 2), np.float32)  # the last row answers for unknown keys
        seen, right = self.arrays["seen"].astype(np.float32), self.arrays["right"].astype(np.float32)
        self._values[:-1, 0] = np.log1p(seen)
        self._values[:-1, 1] = np.log((right + SMOOTHING) / (seen - right + SMOOTHING))

    def look_up(self, keys: dict[str, Array]) -> dict[str, Array]:
        """For each kind of key, the logarithms of how often it was seen and of the odds that it was right."""
        columns = {}
        for name, key in keys.items():
            columns[f"{name}_seen"], columns[f"{name}_odds"] = self._values.take(find(self._slots, key), axis=0).T
        return columns
