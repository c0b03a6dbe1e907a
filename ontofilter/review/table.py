"""A review as the cells that all its formats share, and as CSV and TSV."""

import csv
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from ontofilter.decisions.identifiers import link
from ontofilter.decisions.layout import EXAMPLES, HEADINGS
from ontofilter.decisions.sense import KEY_VERSION
from ontofilter.formats.cells import guard
from ontofilter.review.ranking import Review
from ontofilter.review.term import Term

Cell = str | int | float
WIDEST = 30  # characters of a cell on a terminal
MOST_LISTED = 10  # alternatives or spellings in a cell


class TermTable:
    def __init__(self, review: Review, links: bool) -> None:
        """`links` adds a column of addresses, for formats in which an identifier cannot be a link itself."""
        self.review = review
        left_out = {"document": not review.per_document, "link": not links}
        self.fields = [name for name in HEADINGS if not left_out.get(name)]
        self.extra = list(dict.fromkeys(name for term in review.terms if term.decision for name in term.decision.extra))
        self.headings = [HEADINGS[name][0] for name in self.fields] + self.extra

    def __iter__(self) -> Iterator[list[Cell]]:
        for term in self.review.terms:
            cells, extra = _cells(term), term.decision.extra if term.decision else {}
            yield [cells.get(name, "") for name in self.fields] + [extra.get(name, "") for name in self.extra]


def _cells(term: Term) -> dict[str, Cell]:
    cells: dict[str, Cell] = {
        "document": term.document or "",
        "term": term.text,
        "long_form": term.long_form or "",
        "name": term.name or "",
        "type": term.type,
        "id": term.id or "",
        "score": "" if term.score is None else term.score,
        "documents": term.documents,
        "kept": term.kept,
        "dropped": term.dropped,
        "alternatives": "; ".join(f"{other.id} {other.name}" for other in term.alternatives[:MOST_LISTED]),
        "variants": "; ".join(term.variants[:MOST_LISTED]),
        "link": link(term.id),
        "key": term.key,
    }
    cells.update(zip(EXAMPLES, [quote.cell() for quote in term.quotes], strict=False))
    if term.decision:
        cells.update({name: term.decision.cells[name] for name in ("decision", "corrected", "note")})
    return cells


def settings_of(review: Review) -> dict[str, Cell]:
    return {
        "ontofilter": version("ontofilter"),
        "review format": KEY_VERSION,
        **review.settings,
        "order": review.order + ", within each document" * review.per_document,
        "top": review.top or "all",
        "documents": review.documents,
        "terms found": review.found,
        "terms listed": len(review.terms),
    }


def terminal_lines(review: Review) -> Iterator[str]:
    """The main columns, aligned for reading."""
    fields = ["document"] * review.per_document + ["term", "name", "type", "id", "score", "documents", "kept"]
    rows = [[HEADINGS[name][0] for name in fields]]
    for cells in map(_cells, review.terms):
        rows.append(["".join(filter(str.isprintable, str(cells[name])))[:WIDEST] for name in fields])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def write_delimited(review: Review, path: Path, separator: str) -> None:
    # Excel reads CSV as UTF-8 only after a byte order mark; scripts, which TSV is for, trip over one.
    encoding, line_end = ("utf-8-sig", "\r\n") if separator == "," else ("utf-8", "\n")
    table = TermTable(review, links=True)
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.writer(file, delimiter=separator, lineterminator=line_end)
        writer.writerow(map(guard, table.headings))
        writer.writerows([guard(cell) if cell and isinstance(cell, str) else cell for cell in row] for row in table)
