"""Strings as 64-bit numbers, and a table that finds such numbers.

A string's hash is a polynomial in its code points. With its weight (the base to the power of its length) the hash
of a phrase follows from those of its words, wherever the words were split: "TNF" "alpha" equals "TNFalpha".
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ontofilter.arrays import Array, compiled

BASE = np.uint64(0x9E3779B97F4A7C15)
ROW_BITS = np.uint64(28)  # a slot holds a row number under a 36-bit fingerprint
ROW_MASK = np.uint64((1 << 28) - 1)
HASH, WEIGHT = 0, 1


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).copy()


def hash_strings(strings: Sequence[str]) -> Array:
    """A row of hash and weight for each string."""
    lengths = np.fromiter(map(len, strings), np.int64, len(strings))
    end = lengths.cumsum()
    return hash_slices(code_points("".join(strings)), end - lengths, end)


@compiled
def hash_slices(codes: Array, start: Array, end: Array) -> Array:
    result = np.empty((len(start), 2), np.uint64)
    for row in range(len(start)):
        value, weight = np.uint64(0), np.uint64(1)
        for position in range(start[row], end[row]):
            value = value * BASE + np.uint64(codes[position])
            weight *= BASE
        result[row, HASH], result[row, WEIGHT] = value, weight
    return result


@compiled
def hash_phrases(form: Array, word: Array, first: Array, last: Array) -> Array:
    """Hash and weight of each run of tokens, from `form`, which holds those of the words."""
    result = np.empty((len(first), 2), np.uint64)
    for row in range(len(first)):
        value, weight = np.uint64(0), np.uint64(1)
        for token in range(first[row], last[row] + 1):
            value = value * form[word[token], WEIGHT] + form[word[token], HASH]
            weight *= form[word[token], WEIGHT]
        result[row, HASH], result[row, WEIGHT] = value, weight
    return result


@compiled
def scramble(key: np.uint64) -> np.uint64:
    """Spread a key's bits (the SplitMix64 finaliser)."""
    key = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return key ^ (key >> np.uint64(31))


def combine(left: Array, right: Array) -> Array:
    """One key for each pair of keys or small numbers."""
    return _combine(_as_keys(left), _as_keys(right))


def _as_keys(values: Array) -> Array:
    return np.ascontiguousarray(values.view(np.uint64) if values.dtype == np.int64 else values, np.uint64)


@compiled
def _combine(left: Array, right: Array) -> Array:
    """Either side may be one value for all rows."""
    keys = np.empty(len(right) if len(left) == 1 else len(left), np.uint64)
    for row in range(len(keys)):
        key = left[row if len(left) > 1 else 0]
        keys[row] = (key ^ (key >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9) + right[row if len(right) > 1 else 0]
    return keys


@cache
def hash_names(*names: str) -> Array:
    """The hashes of a few names that recur, such as those of the types."""
    return hash_strings(names)[:, HASH].copy()


def empty_slots(rows: int) -> Array:
    return np.zeros(1 << (rows * 3 // 2 + 1).bit_length(), np.uint64)


@compiled
def locate(slots: Array, key: np.uint64) -> tuple[int, int]:
    """The slot that holds `key` or is free for it, and the key's row or -1."""
    key = scramble(key)
    position = np.int64(key & np.uint64(len(slots) - 1))
    while slots[position] and (slots[position] ^ key) >> ROW_BITS:
        position = (position + 1) & (len(slots) - 1)
    return int(position), int(np.int64(slots[position] & ROW_MASK) - 1)


@compiled
def number_keys(slots: Array, keys: Array, known: int) -> Array:
    """Each key's row. Keys that are not in `slots` are added, as the rows from `known` on."""
    rows = np.empty(len(keys), np.int64)
    for index in range(len(keys)):
        position, rows[index] = locate(slots, keys[index])
        if rows[index] < 0:
            rows[index] = known
            known += 1
            slots[position] = (scramble(keys[index]) & ~ROW_MASK) | np.uint64(known)
    return rows


@compiled
def find(slots: Array, keys: Array) -> Array:
    """Each key's row, or -1."""
    rows = np.empty(len(keys), np.int64)
    for index in range(len(keys)):
        rows[index] = locate(slots, keys[index])[1]
    return rows


def index_keys(keys: Array) -> tuple[Array, Array]:
    """The slots in which `find` finds these keys, and each one's row. Rows count distinct keys as they first occur."""
    slots = empty_slots(len(keys))
    return slots, number_keys(slots, np.ascontiguousarray(keys), 0)
