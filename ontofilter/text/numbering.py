"""Give keys the numbers 0, 1, 2 in the order in which they first occur."""

import numpy as np

from ontofilter.arrays import Array
from ontofilter.machine import AHEAD, Int, compiled, helper, prefetch
from ontofilter.text.hashing import Key, scramble

NUMBER_BITS = np.uint64(28)  # a slot holds a number under a 36-bit fingerprint
NUMBER_MASK = np.uint64((1 << 28) - 1)


def empty_slots(keys: int) -> Array:
    """A hash table with room for so many keys."""
    return np.zeros(1 << (keys * 3 // 2 + 1).bit_length(), np.uint64)


@helper
def _slot(slots: Array, scrambled: Key) -> Key:
    """The slot that holds a key, or is free for it."""
    mask = Key(len(slots) - 1)
    slot = scrambled & mask
    while slots[slot] and (slots[slot] ^ scrambled) >> NUMBER_BITS:
        slot = (slot + Key(1)) & mask
    return slot


@helper
def number_of(slots: Array, key: Key) -> int:
    """Or -1."""
    return int(Int(slots[_slot(slots, scramble(key))] & NUMBER_MASK) - 1)


@helper
def enter(slots: Array, key: Key, if_new: int) -> int:
    """The key's number."""
    scrambled = scramble(key)
    slot = _slot(slots, scrambled)
    if not slots[slot]:
        slots[slot] = (scrambled & ~NUMBER_MASK) | Key(if_new + 1)
    return int(Int(slots[slot] & NUMBER_MASK) - 1)


class Numbering:
    """`keys` holds the key of each number."""

    def __init__(self, room: int = 2048) -> None:
        self._slots, self._keys, self.size = empty_slots(room), np.empty(room + 1, np.uint64), 0

    @property
    def keys(self) -> Array:
        return self._keys[: self.size]

    def __call__(self, keys: Array) -> tuple[Array, Array]:
        """Each key's number, and the positions of the keys that got new ones."""
        numbers, fresh, known, done = np.empty(len(keys), np.int64), np.empty(len(keys), np.int64), self.size, 0
        while True:
            done, self.size = _number(numbers, fresh, keys, self._slots, self._keys, done, known, self.size)
            if done == len(keys):
                return numbers, fresh[: self.size - known]
            larger = Numbering(2 * len(self._keys))
            larger(self.keys)
            self._slots, self._keys = larger._slots, larger._keys


def numbered(keys: Array) -> tuple[Array, Array]:
    """Each key's number, and the first position of each number."""
    return Numbering(len(keys))(np.ascontiguousarray(keys, np.uint64))


@compiled
def _number(
    numbers: Array, fresh: Array, keys: Array, slots: Array, entered: Array, done: int, known: int, size: int
) -> tuple[int, int]:
    """As far as there is room."""
    while done < len(keys) and size < len(entered):
        prefetch(slots, scramble(keys[min(done + AHEAD, len(keys) - 1)]) & Key(len(slots) - 1))
        numbers[done] = enter(slots, keys[done], size)
        if numbers[done] == size:
            entered[size], fresh[size - known] = keys[done], done
            size += 1
        done += 1
    return done, size
