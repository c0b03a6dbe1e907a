"""The benchmark's table."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Row(NamedTuple):
    measure: str
    ours: str
    beside: str = ""
    ratio: float | None = None
    at_least: float | None = None
    at_most: float | None = None


def table(rows: Iterable[Row]) -> Iterator[str]:
    """Markdown, a line as soon as it is measured."""
    yield "| Measure | ontofilter | Beside | Ratio | Target | Met |"
    yield "|---|---|---|--:|--:|---|"
    for row in rows:
        ratio, target, met = "" if row.ratio is None else f"{row.ratio:.3g}", "", ""
        if row.ratio is not None and row.at_least is not None:
            target, met = f"≥ {row.at_least:g}", "yes" if row.ratio >= row.at_least else "**no**"
        elif row.ratio is not None and row.at_most is not None:
            target, met = f"≤ {row.at_most:g}", "yes" if row.ratio <= row.at_most else "**no**"
        cells = (row.measure, row.ours, row.beside, ratio, target, met)
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def faster(measure: str, ours: float, name: str, theirs: float, at_least: float | None = None) -> Row:
    """Two speeds in words a second."""
    return Row(measure, f"{ours:,.0f} words/s", f"{name}: {theirs:,.0f} words/s", ours / theirs, at_least=at_least)


def shorter(measure: str, ours: float, name: str, theirs: float, at_most: float | None = None) -> Row:
    """Two times in seconds."""
    return Row(measure, f"{ours:.2f} s", f"{name}: {theirs:.2f} s", ours / theirs, at_most=at_most)


def smaller(measure: str, ours: float, name: str, theirs: float, at_most: float | None = None) -> Row:
    """Two amounts of memory in bytes."""
    return Row(measure, f"{ours / 1e6:,.0f} MB", f"{name}: {theirs / 1e6:,.0f} MB", ours / theirs, at_most=at_most)
