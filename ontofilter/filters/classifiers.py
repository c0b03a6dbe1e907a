"""Trained classifiers as data. Both take a row for each case and a column for each feature, and give log odds."""

import lzma
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ontofilter.arrays import Array

CASES_AT_ONCE, CASES_IN_CACHE = 16, 720


def probability(log_odds: Array) -> Array:
    result: Array = 1 / (1 + np.exp(np.minimum(-log_odds, 30)))
    return result


@dataclass
class Mlp:
    """Layers of weights, each with its bias as the last row. The first has the features' scaling folded in."""

    features: Sequence[str]
    layers: Sequence[Array]
    typical: Array  # each feature's mean in training

    def log_odds(self, matrix: Array) -> Array:
        result = np.empty(len(matrix), np.float32)
        for start in range(0, len(result), CASES_IN_CACHE):
            cases = matrix[start : start + CASES_IN_CACHE]
            # Every product has one shape, so that a case's rounding does not depend on what else is in the batch.
            values = np.ascontiguousarray(cases, np.float32)
            if missing := -len(cases) % CASES_AT_ONCE:
                values = np.concatenate([values, np.zeros((missing, cases.shape[1]), np.float32)])
            values = values.reshape(-1, CASES_AT_ONCE, cases.shape[1])
            for number, layer in enumerate(self.layers):
                values = (np.maximum(values, 0, out=values) if number else values) @ layer[:-1]
                values += layer[-1]
            result[start : start + CASES_IN_CACHE] = values.ravel()[: len(cases)]
        return result

    def contributions(self, case: Array) -> Array:
        """How far each feature moves one case's log odds from what they would be with its typical value."""
        varied = np.where(np.eye(len(case), dtype=bool), self.typical, case)
        difference: Array = self.log_odds(case[None]) - self.log_odds(varied)
        return difference

    def save(self, path: Path) -> None:
        np.savez(path.with_suffix(".npz"), *self.layers, features=np.array(self.features), typical=self.typical)

    @classmethod
    def load(cls, path: Path) -> "Mlp":
        with np.load(path.with_suffix(".npz")) as saved:
            layers = [saved[f"arr_{number}"] for number in range(len(saved.files) - 2)]
            return cls(tuple(saved["features"].tolist()), layers, saved["typical"])


@dataclass
class Trees:
    """A LightGBM model in its text form."""

    features: Sequence[str]
    text: str

    @cached_property
    def _booster(self) -> Any:
        import lightgbm

        return lightgbm.Booster(model_str=self.text)

    def log_odds(self, matrix: Array) -> Array:
        if not len(matrix):
            return np.empty(0, np.float32)
        return np.asarray(self._booster.predict(matrix, raw_score=True, num_threads=1), "f")

    def contributions(self, case: Array) -> Array:
        return np.asarray(self._booster.predict(case[None], pred_contrib=True, num_threads=1)[0, :-1])

    def save(self, path: Path) -> None:
        path.with_suffix(".txt.xz").write_bytes(lzma.compress(("\t".join(self.features) + "\n" + self.text).encode()))

    @classmethod
    def load(cls, path: Path) -> "Trees":
        features, _, text = lzma.decompress(path.with_suffix(".txt.xz").read_bytes()).decode().partition("\n")
        return cls(tuple(features.split("\t")), text)


Classifier = Mlp | Trees
CLASSIFIERS: dict[str, type[Classifier]] = {"mlp": Mlp, "lightgbm": Trees}
