"""Precision against recall as the threshold falls, drawn as one self-contained SVG file."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from html import escape
from itertools import cycle
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array
from ontofilter.evaluation.matching import ALL, Outcome

SIDE, MARGIN, LEGEND, LINE, MOST_POINTS = 360, 56, 340, 20, 400
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's, for colour blindness
DASHES = ("none", "6 3", "2 3")
NOT_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Curve(NamedTuple):
    threshold: Array  # falling
    precision: Array
    recall: Array

    def best(self) -> tuple[int, float]:
        """The point with the highest F1, and that F1."""
        f1 = 2 * self.precision * self.recall / np.maximum(self.precision + self.recall, 1e-12)
        return int(f1.argmax()), float(f1.max())


def curves(outcomes: Sequence[Outcome]) -> dict[str, Curve]:
    """For each type that has gold and scored predictions, and for all."""
    grouped = defaultdict(list)
    for outcome in outcomes:
        grouped[outcome.mention.type].append(outcome)
    result = {}
    for type, own in [*sorted(grouped.items()), (ALL, outcomes)]:
        scored = [(found.score, bool(gold)) for _, gold, found in own if found and found.score is not None]
        if scored and (total := sum(bool(outcome.gold) for outcome in own)):
            scores, right = np.array(sorted(scored, reverse=True), float).T
            ends = np.flatnonzero(np.append(np.diff(scores), 1))  # equal scores are kept or dropped together
            hits = right.cumsum()[ends]
            result[type] = Curve(scores[ends], hits / (ends + 1), hits / total)
    return result


def draw(panels: Mapping[str, Mapping[str, Curve]]) -> str:
    """A panel for each title, one above the other."""
    row = max(SIDE, LINE * (1 + max(map(len, panels.values())))) + 2 * MARGIN
    width, height = MARGIN + SIDE + LEGEND, row * len(panels)
    types = sorted({type for own in panels.values() for type in own} - {ALL})
    pens = dict(zip(types, cycle((colour, dashes) for dashes in DASHES for colour in COLOURS)))
    pens[ALL] = "black", "none"
    groups = [
        f'<g transform="translate({MARGIN} {MARGIN + row * number})">\n{_panel(title, own, pens)}\n</g>\n'
        for number, (title, own) in enumerate(panels.items())
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="sans-serif" font-size="12">\n<title>Precision and recall</title>\n'
        f'<rect width="100%" height="100%" fill="white"/>\n{"".join(groups)}</svg>\n'
    )


def _panel(title: str, curves: Mapping[str, Curve], pens: Mapping[str, tuple[str, str]]) -> str:
    shapes = [f'<text y="-20" font-size="16" font-weight="bold">{title}</text>']
    for tick in np.linspace(0, 1, 6):
        x, y = _position(tick, tick)
        shapes.append(f'<path d="M{x} 0V{SIDE}M0 {y}H{SIDE}" stroke="#ddd"/>')
        shapes.append(f'<text x="{x}" y="{SIDE + 18}" text-anchor="middle">{tick:.1f}</text>')
        shapes.append(f'<text x="-8" y="{y + 4}" text-anchor="end">{tick:.1f}</text>')
    shapes.append(f'<text x="{SIDE / 2}" y="{SIDE + 38}" text-anchor="middle">recall</text>')
    shapes.append(f'<text transform="translate(-38 {SIDE / 2}) rotate(-90)" text-anchor="middle">precision</text>')
    shapes.append(f'<text x="{SIDE + 24}" y="4" fill="#555">● the best F1, and its threshold</text>')
    for number, (type, curve) in enumerate(curves.items()):
        colour, dashes = pens[type]
        style = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        shown = np.unique(np.linspace(0, len(curve.recall) - 1, MOST_POINTS).astype(int))
        points = " ".join(f"{x},{y}" for x, y in map(_position, curve.recall[shown], curve.precision[shown]))
        best, f1 = curve.best()
        x, y = _position(curve.recall[best], curve.precision[best])
        level, label = LINE * (number + 1), escape(NOT_XML.sub(" ", type))
        shapes.append(f'<polyline points="{points}" {style}/><circle cx="{x}" cy="{y}" r="4" fill="{colour}"/>')
        shapes.append(f'<path d="M{SIDE + 24} {level}h24" {style}/>')
        shapes.append(f'<text x="{SIDE + 56}" y="{level + 4}">{label}: {f1:.3f} at {curve.threshold[best]:g}</text>')
    return "\n".join(shapes)


def _position(recall: float, precision: float) -> tuple[float, float]:
    return round(float(recall) * SIDE, 1), round((1 - float(precision)) * SIDE, 1)
