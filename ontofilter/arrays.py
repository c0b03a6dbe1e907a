"""The array type, the compiler that the hot loops share, and a few operations on groups of rows."""

import os
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ontofilter.resources import PACKAGE, cache_folder

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile a loop with numba on its first call, and keep the machine code for later runs."""
    import numba

    options: dict[str, Any] = {"cache": True, "nogil": True, "error_model": "numpy", "fastmath": {"contract"}}
    config: Any = numba.config
    usual = config.CACHE_DIR
    if not usual and not os.access(PACKAGE, os.W_OK):
        config.CACHE_DIR = str(cache_folder() / "numba")
    try:
        return cast(Function, numba.njit(**options)(function))
    finally:
        config.CACHE_DIR = usual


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


def first_occurrences(numbers: Array) -> Array:
    """Whether each number is new, where numbers are given out in the order in which things first occur."""
    return run_starts(np.maximum.accumulate(numbers))


def among(values: Array, sorted_values: Array) -> Array:
    """`np.isin` for sorted values, without its fixed cost, which weighs on a single abstract."""
    if not len(sorted_values):
        return np.zeros(len(values), bool)
    found: Array = sorted_values.take(sorted_values.searchsorted(values), mode="clip") == values
    return found
