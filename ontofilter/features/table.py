"""Named columns of numbers, a row for each case."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ontofilter.arrays import Array

NO_NAMES: tuple[str, ...] = ()


class Table(NamedTuple):
    names: tuple[str, ...]
    values: Array

    @classmethod
    def filled(cls, fill: Callable[..., None], fields: np.dtype[Any], size: int, *arguments: Any) -> "Table":
        """What `fill(records, *arguments)` writes into zeroed records whose fields are all of one type."""
        records, names = np.zeros(size, fields), fields.names or ()
        fill(records, *arguments)
        return cls(names, np.ndarray((size, len(names)), fields[0], records))

    @classmethod
    def beside(cls, *tables: "Table") -> "Table":
        names = sum([table.names for table in tables], NO_NAMES)
        return cls(names, np.concatenate([table.values for table in tables], axis=1))

    def select(self, names: Sequence[str]) -> Array:
        return self.values if self.names == names else self.values.take(_positions(self.names, tuple(names)), axis=1)


@cache
def _positions(names: tuple[str, ...], wanted: tuple[str, ...]) -> Array:
    return np.array([*map(names.index, wanted)], np.int64)
