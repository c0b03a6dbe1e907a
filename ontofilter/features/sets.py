"""Feature sets, and the matrix that a list of feature names stands for. A name is `block.feature`."""

import tomllib
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec
import numpy as np

from ontofilter.arrays import Array
from ontofilter.errors import InputError, UsageError
from ontofilter.features import distiller, evidence, linking, rivals
from ontofilter.features.view import Block, View
from ontofilter.resources import data_folder

BLOCKS: dict[str, Block] = {
    "keyphrase": distiller.keyphrase,
    "shape": distiller.shape,
    "affix": distiller.affix,
    "type": evidence.kind,
    "match": evidence.match,
    "context": evidence.context,
    "name": evidence.name,
    "neighbours": evidence.neighbours,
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
        known = _computed(view, _block(pattern))[0]
        matching = [name for name in known if fnmatchcase(name, pattern)]
        if not matching and "*" not in pattern:
            raise UsageError(f"unknown feature {pattern!r}; its block has {', '.join(known)}")
        names += matching
    return list(dict.fromkeys(names))


def feature_matrix(view: View, names: Sequence[str]) -> Array:
    """A row for each feature and a column for each span."""
    rows: dict[str, Array] = {}
    for block in dict.fromkeys(map(_block, names)):
        rows.update(zip(*_computed(view, block), strict=True))
    return as_matrix([rows[name] for name in names])


def as_matrix(rows: Sequence[Array]) -> Array:
    matrix = np.empty((len(rows), len(rows[0]) if rows else 0), np.float32)
    for number, row in enumerate(rows):
        matrix[number] = row
    return matrix


def _block(name: str) -> str:
    return name.partition(".")[0]


def _computed(view: View, block: str) -> tuple[Sequence[str], Array]:
    if block not in view.blocks:
        features = BLOCKS[block](view)
        values = as_matrix(list(features.values())).reshape(len(features), len(view.spans))
        view.blocks[block] = [f"{block}.{name}" for name in features], values
    return view.blocks[block]
