"""Feature sets, and the matrix that a list of feature names stands for. A name is `block.feature`."""

import tomllib
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from ontofilter.arrays import Array
from ontofilter.errors import InputError, UsageError
from ontofilter.features import distiller, evidence, experience, linking, rivals
from ontofilter.features.table import Table
from ontofilter.features.view import Block, View
from ontofilter.resources import data_folder

BLOCKS: dict[str, Block] = {
    "keyphrase": distiller.keyphrase,
    "shape": distiller.shape,
    "affix": distiller.affix,
    "type": evidence.kind,
    "match": evidence.match,
    "context": evidence.context,
    "name": experience.name,
    "neighbours": experience.neighbours,
    "closest": linking.closest,
    "taggers": evidence.taggers,
    "nesting": rivals.nesting,
    "rivals": rivals.rivals,
    "concept": linking.concept,
}
AFTER_GATE = ("rivals", "concept")


class FeatureSet(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Names may have `*` as a wildcard."""

    features: tuple[str, ...]
    description: str = ""
    gate: tuple[str, ...] = ()  # the features of a cheap first score that drops hopeless spans
    hidden: tuple[int, ...] = ()  # the MLP's layers; empty for one of twice as many units as there are features


def read_feature_set(name: str) -> FeatureSet:
    """A shipped set by its name, or a TOML file."""
    shipped = {path.stem: path for path in data_folder("features").glob("*.toml")}
    path = shipped.get(name, Path(name))
    if not path.is_file():
        raise UsageError(f"unknown feature set {name!r}; give a TOML file or one of {', '.join(sorted(shipped))}")
    try:
        chosen = msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), FeatureSet)
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(path, f"not a feature set: {error}") from error
    for pattern in chosen.features + chosen.gate:
        if _block(pattern) not in BLOCKS:
            raise InputError(path, f"{pattern!r} is in none of the blocks {', '.join(BLOCKS)}")
    if any(_block(pattern) in AFTER_GATE for pattern in chosen.gate):
        raise InputError(path, f"the gate cannot use {' or '.join(AFTER_GATE)}, which are computed after it")
    return chosen


def feature_names(view: View, patterns: Sequence[str]) -> list[str]:
    names: list[str] = []
    for pattern in patterns:
        known = [f"{_block(pattern)}.{name}" for name in _computed(view, _block(pattern)).names]
        matching = [name for name in known if fnmatchcase(name, pattern)]
        if not matching and "*" not in pattern:
            raise UsageError(f"unknown feature {pattern!r}; its block has {', '.join(known)}")
        names += matching
    return list(dict.fromkeys(names))


def feature_matrix(view: View, names: Sequence[str]) -> Array:
    """A row for each span and a column for each feature."""
    tables = [_computed(view, block) for block in _blocks(tuple(names))]
    values = np.concatenate([table.values for table in tables], axis=1)
    positions = _positions(tuple(names), *[table.names for table in tables])
    return values if positions is None else values.take(positions, axis=1)


def _block(name: str) -> str:
    return name.partition(".")[0]


@cache
def _blocks(names: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys(map(_block, names)))


@cache
def _positions(names: tuple[str, ...], *of_blocks: tuple[str, ...]) -> Array | None:
    known = tuple(f"{block}.{name}" for block, own in zip(_blocks(names), of_blocks, strict=True) for name in own)
    return None if known == names else np.array([*map(known.index, names)])


def _computed(view: View, block: str) -> Table:
    if block not in view.blocks:
        view.blocks[block] = BLOCKS[block](view)
    return view.blocks[block]
