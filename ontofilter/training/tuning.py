"""From held-out log odds to a calibration for each type, a threshold, and the scores on the model's card."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array
from ontofilter.features.view import View
from ontofilter.filters.classifiers import probability
from ontofilter.filters.overlaps import winners
from ontofilter.filters.steps import calibrated
from ontofilter.model import Tuning
from ontofilter.training.gold import NATIVE, Gold

THRESHOLDS = np.arange(0.25, 0.61, 0.025)
STIFFNESS = 20.0  # a type with few examples stays close to the classifier's own odds
Scores = dict[str, dict[str, float]]


class HeldOut(NamedTuple):
    view: View
    gold: Gold
    log_odds: Array


def tune(batches: Sequence[HeldOut], types: Sequence[str]) -> tuple[Tuning, Scores]:
    """Only spans that no rival displaces are ever shown, so only they are calibrated."""
    all_types = batches[0].view.lexicon.types
    type, log_odds, right, _, _ = _standing(batches, {})
    own = {name: type == all_types.index(name) for name in types}
    calibration = {name: _platt(log_odds[rows], right[rows]) for name, rows in own.items()}

    type, _, right, score, linked = _standing(batches, calibration)
    totals = np.sum([batch.gold.totals for batch in batches], axis=0)
    f1 = np.array([_scores(right[score >= threshold], totals.sum())["f1"] for threshold in THRESHOLDS])
    # Among thresholds that are as good as the best, take the middle one: the peak itself is noise.
    threshold = round(float(np.median(THRESHOLDS[f1 >= f1.max() - 0.001])), 3)
    scores = {}
    for name in (*types, "all"):
        kept = (score >= threshold) & (name == "all" or type == all_types.index(name))
        scores[name] = _scores(right[kept], totals.sum() if name == "all" else totals[all_types.index(name)])
        if len(judged := linked[kept & (linked >= 0)]):
            scores[name]["right_identifier"] = round(float(judged.mean()), 4)
    return Tuning(threshold, calibration), scores


def _standing(batches: Sequence[HeldOut], calibration: dict[str, tuple[float, float]]) -> list[Array]:
    """Type, log odds, label, score and the link's label (-1 if unknown) of the labelled spans that stand."""
    parts = []
    for view, gold, log_odds in batches:
        score = calibrated(view, log_odds, calibration)
        shown = winners(view.chosen, score) & (gold.labelling(view) == NATIVE)
        linked = np.where(gold.identified(view), gold.right_choice(view), -1)
        parts.append(
            [column[shown] for column in (view.spans.heads["type"], log_odds, gold.right(view), score, linked)]
        )
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def _platt(log_odds: Array, right: Array) -> tuple[float, float]:
    """Logistic regression on the log odds, drawn towards slope 1 and offset 0."""
    from scipy.optimize import minimize

    log_odds = log_odds.astype(np.float64)

    def loss(line: Array) -> tuple[float, Array]:
        adjusted, shift = line[0] * log_odds + line[1], line - (1, 0)
        error = probability(adjusted) - right
        value = (np.logaddexp(0, adjusted) - right * adjusted).sum() + STIFFNESS / 2 * shift @ shift
        return value, np.array([error @ log_odds, error.sum()]) + STIFFNESS * shift

    slope, offset = minimize(loss, np.array([1.0, 0.0]), jac=True).x
    return round(float(slope), 4), round(float(offset), 4)


def _scores(right: Array, total: int) -> dict[str, float]:
    found = min(int(right.sum()), total)
    ratios = {"precision": right.sum() / max(len(right), 1), "recall": found / max(total, 1)}
    ratios["f1"] = 2 * found / max(len(right) + total, 1)
    return {"mentions": int(total), **{name: round(float(value), 4) for name, value in ratios.items()}}


def score_table(scores: Scores) -> str:
    """The scores as Markdown."""
    columns = ("precision", "recall", "f1", "right_identifier")
    lines = ["| Type | Mentions | Precision | Recall | F1 | Right identifier |", "|---|--:|--:|--:|--:|--:|"]
    for name, row in scores.items():
        cells = [f"{row[column]:.3f}" if column in row else "" for column in columns]
        lines.append(f"| {name} | {row['mentions']:,} | {' | '.join(cells)} |")
    return "\n".join(lines)
