"""Cells of CSV and TSV files that stay text when a spreadsheet opens them."""

import re

_FORMULA = r"\s*[=+\-@]|[\t\r]"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)"
)
_VALUE = rf"(?:{_MONTH}[-/ .]?\d+|\d+[-/ .]?{_MONTH}(?:[-/ .]?\d+)?|\d[-\d/.,: ]*(?:e[-+]?\d+|%|[ap]m?)?|true|false)\Z"
_RUNS = re.compile(rf"'*(?:{_FORMULA})")
# The review page runs this pattern too, so it must also be valid in JavaScript, but for \Z.
CHANGES = re.compile(rf"'*(?:{_FORMULA}|{_VALUE})", re.IGNORECASE)


def guard(text: str, values: bool = True) -> str:
    """Put an apostrophe before a formula and, with `values`, before what would become a date or number (`DEC1`)."""
    return "'" + text if (CHANGES if values else _RUNS).match(text) else text


def unguard(cell: str) -> str:
    """The inverse of `guard`; also right where a spreadsheet has already taken the apostrophe away."""
    return cell[1:] if cell.startswith("'") and CHANGES.match(cell, 1) else cell
