"""A fixed set of keys at five bytes each, so that even a dictionary's mostly fits the processor's cache."""

from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, bounds_of
from ontofilter.machine import AHEAD, Int, Unsigned, compiled, helper, prefetch
from ontofilter.text.hashing import Key, scramble

BUCKET, GLANCE = 3, 8  # keys in a bucket on average; and those compared at once, whatever the bucket's size
FLAGS = 3  # the bits of a fingerprint that are free for the table's owner
FINGERPRINT = Key(0xFFFFFFFF ^ FLAGS)


def scrambled(keys: Array) -> Array:
    """The values by which a table's rows are sorted."""
    values = keys.astype(np.uint64)
    _scramble(values)
    return values


class KeyTable(NamedTuple):
    """A scrambled key's upper half picks its bucket, and its lower half is its fingerprint."""

    buckets: Array  # where each begins
    fingerprints: Array

    @classmethod
    def of(cls, ordered: Array, flags: Array | int = 0) -> "KeyTable":
        """From scrambled keys in ascending order."""
        count = len(ordered) // BUCKET + 1
        sizes = np.bincount(((ordered >> Key(32)) * Key(count) >> Key(32)).view(np.int64), minlength=count)
        fingerprints = np.zeros(len(ordered) + GLANCE, np.uint32)
        fingerprints[:-GLANCE] = (ordered & FINGERPRINT).astype(np.uint32) | flags
        return cls(bounds_of(sizes).astype(np.uint32), fingerprints)

    @classmethod
    def sorting(cls, keys: Array) -> tuple["KeyTable", Array]:
        """The table of any keys, and the order in which they are its rows."""
        values = scrambled(keys)
        order = values.argsort(kind="stable")
        return cls.of(values[order]), order

    def find(self, keys: Array) -> Array:
        """Each key's row, the last of equal ones, or -1."""
        rows = np.empty(keys.size, np.int32)
        _find(rows, self, keys.astype(np.uint64, copy=False).ravel())
        return rows if keys.ndim == 1 else rows.reshape(keys.shape)


@compiled
def _scramble(values: Array) -> None:
    for row in range(len(values)):
        values[row] = scramble(values[row])


@helper
def _bucket(table: KeyTable, key: Key) -> Key:
    return (scramble(key) >> Key(32)) * Key(len(table.buckets) - 1) >> Key(32)


@helper
def row_of(table: KeyTable, key: Key) -> int:
    bucket, wanted, row = _bucket(table, key), np.uint32(scramble(key) & FINGERPRINT | Key(FLAGS)), Int(-1)
    begin, end = Unsigned(table.buckets[bucket]), Unsigned(table.buckets[bucket + Key(1)])
    while True:
        for step in range(GLANCE):  # a loop of one length has no branch to mispredict
            position = begin + Unsigned(step)
            same = table.fingerprints[position] | np.uint32(FLAGS) == wanted
            row = Int(position) if same & (position < end) else row
        begin += Unsigned(GLANCE)
        if begin >= end:
            return int(row)


@compiled
def _find(rows: Array, table: KeyTable, keys: Array) -> None:
    find(rows, table, keys)


@helper
def find(rows: Array, table: KeyTable, keys: Array) -> None:
    """Three passes, in which the waits for memory overlap."""
    for index in range(len(keys)):
        rows[index] = _bucket(table, keys[index])
    for index in range(len(keys)):
        rows[index] = table.buckets[np.uint32(rows[index])]
    for index in range(len(keys)):
        prefetch(table.fingerprints, rows[min(index + 2 * AHEAD, len(keys) - 1)])
        rows[index] = row_of(table, keys[index])
