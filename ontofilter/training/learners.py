"""Fit the classifiers, with scikit-learn and LightGBM. A matrix here has a row for each case."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array
from ontofilter.filters.classifiers import Mlp, Trees

EPOCHS, CHECKPOINTS = 6, 8  # the weights are averaged over several checkpoints an epoch, after the first third
TREES = {
    "objective": "binary",
    "learning_rate": 0.08,
    "num_leaves": 31,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.35,
    "lambda_l2": 10,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
ROUNDS = 200


class Cases(NamedTuple):
    matrix: Array
    right: Array

    def take(self, rows: Array) -> "Cases":
        return Cases(self.matrix[rows], self.right[rows])


def fit_mlp(names: Sequence[str], cases: Cases, hidden: Sequence[int], seed: int, decay: float = 0.05) -> Mlp:
    """The weights' `decay` counts for less with more cases."""
    from sklearn.neural_network import MLPClassifier

    matrix, right = cases
    mean, spread = matrix.mean(axis=0, dtype=np.float64), matrix[:: 1 + len(matrix) // 200_000].std(axis=0)
    # A feature that never varied has taught nothing. None is scaled up, or rare flags would swamp the others.
    scale = np.where(np.ptp(matrix, axis=0) > 0, 1 / np.maximum(spread, 1), 0)
    mean, scale = mean.astype(np.float32), scale.astype(np.float32)
    batch = int(np.clip(len(matrix) // 400, min(8, len(matrix)), 512))
    network = MLPClassifier(
        tuple(hidden),
        alpha=batch * decay / len(matrix) ** 0.5,
        batch_size=batch,
        learning_rate_init=0.002,
        shuffle=False,
    )
    network.set_params(random_state=seed)
    random, checkpoints = np.random.default_rng(seed), []
    for epoch in range(EPOCHS):
        for rows in np.array_split(random.permutation(len(matrix)), min(CHECKPOINTS, len(matrix) // batch)):
            network.partial_fit((matrix[rows] - mean) * scale, right[rows], classes=[False, True])
            for weights in network.coefs_:
                weights[np.abs(weights) < 1e-12] = 0  # subnormal numbers would slow every product
            if epoch >= EPOCHS // 3:
                checkpoints.append([np.vstack(pair) for pair in zip(network.coefs_, network.intercepts_, strict=True)])
    layers = [np.asarray(np.mean(versions, axis=0), np.float32) for versions in zip(*checkpoints, strict=True)]
    layers[0][:-1] *= scale[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return Mlp(tuple(names), [np.where(np.abs(layer) < 1e-9, 0, layer) for layer in layers], mean)


def fit_trees(names: Sequence[str], cases: Cases, seed: int) -> Trees:
    import lightgbm

    leaf = int(np.clip(len(cases.right) // 100, 2, 30))
    parameters = TREES | {"seed": seed, "min_data_in_leaf": leaf}
    booster = lightgbm.train(parameters, lightgbm.Dataset(*cases, params=parameters), ROUNDS)
    return Trees(tuple(names), booster.model_to_string())
