"""Results as tables that read well on a terminal and in Markdown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Cell = str | int | float | tuple[float, float] | None  # a pair is an interval
MARKUP = re.compile(r"[\\|<\[`*]")
FIGURES = ("precision", "recall", "F1")


@dataclass
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def markdown(self) -> str:
        shown = [list(self.header), *([_shown(cell) for cell in row] for row in self.rows)]
        widths = [max(3, *map(len, column)) for column in zip(*shown, strict=True)]
        shown.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
        lines = [_line([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in shown]
        return "\n\n".join(filter(None, [f"### {self.title}", "\n".join(lines), _shown(self.note)])) + "\n"

    def records(self) -> list[dict[str, Cell]]:
        return [dict(zip(self.header, row, strict=True)) for row in self.rows]


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _shown(cell: Cell) -> str:
    if isinstance(cell, tuple):
        return " to ".join(map(_shown, cell))
    if isinstance(cell, float):
        return f"{cell:.4f}"
    return "" if cell is None else MARKUP.sub(r"\\\g<0>", " ".join(str(cell).split()))
