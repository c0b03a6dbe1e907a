"""How far a figure could move with another sample of documents."""

from collections.abc import Sequence

import numpy as np

from ontofilter.evaluation.matching import ALL, Outcome

KINDS = ("right", "spurious", "missed")
Interval = tuple[float, float]


def intervals(outcomes: Sequence[Outcome], documents: int, samples: int, seed: int = 0) -> dict[str, list[Interval]]:
    """For each type and for all, 95% percentile intervals of precision, recall and F1, from resampled documents."""
    types = {type: number for number, type in enumerate([*sorted({o.mention.type for o in outcomes}), ALL])}
    counts = np.zeros((len(KINDS), len(types), documents))
    for outcome in outcomes:
        counts[KINDS.index(outcome.kind), [types[outcome.mention.type], types[ALL]], outcome.document] += 1
    random = np.random.default_rng(seed)
    drawn = (np.bincount(random.integers(documents, size=documents), minlength=documents) for _ in range(samples))
    right, spurious, missed = np.stack([counts @ weights for weights in drawn], axis=-1)
    wholes = right + spurious, right + missed, right + (spurious + missed) / 2
    return {type: [_interval(right[row], whole[row]) for whole in wholes] for type, row in types.items()}


def _interval(part: np.ndarray, whole: np.ndarray) -> Interval:
    """A sample in which the figure is undefined, as a rare type's often is, says nothing about it."""
    defined = whole > 0
    low, high = np.quantile(part[defined] / whole[defined], [0.025, 0.975]) if defined.any() else (0, 0)
    return float(low), float(high)
