"""The array type, arrays of records, and a few operations on groups of rows."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
Record = Any  # a row of an array of records, within a compiled loop


def record(**fields: str) -> np.dtype[Any]:
    """A type of record, from the names of the fields that have each NumPy type: `record(int32="first last")`."""
    return np.dtype([(name, type) for type, names in fields.items() for name in names.split()])


def collect(fill: Callable[..., int], dtype: DTypeLike, guess: int, *arguments: Any) -> Array:
    """The rows that `fill(rows, *arguments)` makes. It counts them all, and writes any surplus over the last."""
    rows = np.empty(guess + 8, dtype)
    while (count := fill(rows, *arguments)) >= len(rows):
        rows = np.empty(count + 1, dtype)
    return rows[:count]


def joined(parts: Sequence[Array]) -> Array:
    """`np.concatenate` for records. The result may be one of the parts."""
    if len(filled := [part for part in parts if len(part)]) < 2:
        return (filled or parts)[0]
    return np.concatenate([*map(_bytes, filled)]).view(parts[0].dtype)


class Growing:
    """An array to which rows of its own type are appended."""

    def __init__(self, rows: Array) -> None:
        self.rows = np.ascontiguousarray(rows)
        self._room = _bytes(self.rows)

    def append(self, rows: Array) -> None:
        known, size = self.rows, self.rows.nbytes
        if size + rows.nbytes > len(self._room):
            self._room = np.empty(3 * (size + rows.nbytes), np.uint8)  # what is not written to takes no memory
            self._room[:size] = _bytes(known)
        self._room[size : size + rows.nbytes] = _bytes(np.ascontiguousarray(rows))
        self.rows = np.ndarray((len(known) + len(rows), *known.shape[1:]), known.dtype, self._room)


def _bytes(rows: Array) -> Array:
    """NumPy would copy records field by field."""
    return np.ndarray(rows.nbytes, np.uint8, rows)


def bounds_of(sizes: Array) -> Array:
    """Where each of some groups, laid end to end, begins, and where the last one ends."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=bounds[1:])
    return bounds


def expand(begin: Array, end: Array) -> tuple[Array, Array]:
    """Every member of every range, as the range's number and the member."""
    sizes = end - begin
    owner = np.arange(len(sizes)).repeat(sizes)
    return owner, np.arange(len(owner)) + (end - sizes.cumsum())[owner]


def join(keys: Array, sorted_keys: Array) -> tuple[Array, Array]:
    """The positions of all pairs of equal values."""
    return expand(sorted_keys.searchsorted(keys, "left"), sorted_keys.searchsorted(keys, "right"))


def run_starts(*columns: Array) -> Array:
    """Whether each row differs from the one before it."""
    starts = np.zeros(len(columns[0]), bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts
