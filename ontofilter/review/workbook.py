"""A review as an XLSX workbook, with sheets for terms, concepts and settings."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ontofilter.decisions.identifiers import link
from ontofilter.decisions.layout import EXAMPLES, SHEETS
from ontofilter.errors import UsageError
from ontofilter.review.ranking import Review
from ontofilter.review.table import MOST_LISTED, Cell, TermTable, settings_of
from ontofilter.review.term import CLOSE, OPEN, one_line

MOST_ROWS, MOST_LINKS, LONGEST_CELL = 1_048_575, 65_530, 32_767  # Excel's limits for a sheet
HIGHLIGHTED_ROWS = 2_000  # coloured mentions are slow to write and to open; further down, the marks are enough
WIDTHS = dict.fromkeys(EXAMPLES, 80) | {"term": 28, "long_form": 26, "name": 30, "note": 18, "alternatives": 50}
WIDTHS |= {"decision": 11, "score": 8, "documents": 13, "kept": 11, "dropped": 11, "terms": 60, "value": 80}
NUMBERS = ("score", "documents", "kept", "dropped")
CONCEPT_COLUMNS = {"name": "preferred name", "type": "type", "id": "identifier", "documents": "documents"}
CONCEPT_COLUMNS |= {"kept": "mentions kept", "terms": "terms"}
EDITABLE = ("decision", "corrected", "note")
SURROGATE = re.compile("[\ud800-\udfff]")


def write_workbook(review: Review, path: Path) -> None:
    import xlsxwriter

    if len(review.terms) > MOST_ROWS:
        raise UsageError(f"a sheet holds {MOST_ROWS:,} terms, not {len(review.terms):,}; use --top, or write CSV")
    table = TermTable(review, links=False)
    concepts = (
        (c.name or "", c.type, c.id, c.documents, c.mentions, _listed(c.terms)) for c in review.concepts[:MOST_ROWS]
    )
    options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
    with path.open("wb") as file, xlsxwriter.Workbook(file, options) as book:
        terms = _add_sheet(book, SHEETS[0], table.fields + [""] * len(table.extra), table.headings, table)
        _offer_decisions(book, terms, table.fields.index("term"))
        _add_sheet(book, SHEETS[1], list(CONCEPT_COLUMNS), list(CONCEPT_COLUMNS.values()), concepts)
        settings = ([name, str(value)] for name, value in settings_of(review).items())
        _add_sheet(book, SHEETS[2], ["setting", "value"], ["setting", "value"], settings)


def _listed(spellings: list[str]) -> str:
    return "; ".join(dict.fromkeys(map(one_line, spellings[:MOST_LISTED])))


def _add_sheet(book: Any, name: str, fields: list[str], headings: list[str], rows: Iterable[Sequence[Cell]]) -> Any:
    sheet = book.add_worksheet(name)
    as_text = {"num_format": "@"}  # so that what is typed later, such as DEC1, stays text too
    styles: dict[str, Any] = {field: {"num_format": "0.00" if field == "score" else "#,##0"} for field in NUMBERS}
    styles |= {"term": as_text | {"bold": True}, "key": as_text | {"font_color": "#888888"}}
    formats = [book.add_format(styles.get(field, as_text)) for field in fields]
    linked = book.add_format(as_text | {"font_color": "#0563C1", "underline": 1})
    marked = book.add_format({"bold": True, "font_color": "#B45309"})
    sheet.set_row(0, 32)
    for column, (field, heading) in enumerate(zip(fields, headings, strict=True)):
        sheet.set_column(column, column, WIDTHS.get(field, 20), formats[column])
        colour = "#FDE9B0" if field in EDITABLE else "#E3E8EF"
        style = {"bold": True, "text_wrap": True, "valign": "top", "bg_color": colour, "bottom": 1}
        _write_text(sheet, 0, column, heading, book.add_format(style))
    number = 0
    for number, row in enumerate(rows, 1):
        for column, cell in enumerate(row):
            if not isinstance(cell, str):
                sheet.write_number(number, column, cell, formats[column])
            elif not cell:
                continue
            elif fields[column] == "id" and number <= MOST_LINKS and 0 < len(address := link(cell)) < 255:
                sheet.write_url(number, column, address, linked, _plain(cell))
            elif fields[column] in EXAMPLES and number <= HIGHLIGHTED_ROWS and len(cell) < LONGEST_CELL:
                start, end = cell.index(OPEN), cell.rindex(CLOSE) + 1
                parts = [_plain(cell[:start]), marked, _plain(cell[start:end]), _plain(cell[end:]) or " "]
                sheet.write_rich_string(number, column, *parts, formats[column])
            else:
                _write_text(sheet, number, column, cell, formats[column])
    sheet.autofilter(0, 0, number, len(fields) - 1)
    sheet.freeze_panes(1, 0)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    return sheet


def _offer_decisions(book: Any, sheet: Any, term_column: int) -> None:
    sheet.freeze_panes(1, term_column + 1)
    choices = {"validate": "list", "source": ["accept", "reject"], "error_type": "warning"}
    sheet.data_validation(1, 0, MOST_ROWS, 0, choices | {"error_message": "A decision is accept or reject."})
    for word, colour in (("accept", "#C9EBD2"), ("reject", "#F8D0CC")):
        rule = {"type": "cell", "criteria": "==", "value": f'"{word}"', "format": book.add_format({"bg_color": colour})}
        sheet.conditional_format(1, 0, MOST_ROWS, 0, rule)


def _write_text(sheet: Any, row: int, column: int, text: str, format: Any) -> None:
    text = _plain(text[:LONGEST_CELL])
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy this into the sheet as markup
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], format)
    else:
        sheet.write_string(row, column, text, format)


def _plain(text: str) -> str:
    return text if text.isascii() else SURROGATE.sub("\ufffd", text)
