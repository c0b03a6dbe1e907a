"""Rows of text cells from CSV, TSV and workbooks, as people save them."""

import csv
import datetime
import io
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from ontofilter.errors import InputError
from ontofilter.formats import limits
from ontofilter.formats.sources import Source

Aliases = Mapping[str, Sequence[str]]  # for each field, the names that its column may have, best first
SEPARATORS = "\t,;|"
HEADER_WITHIN = 50  # rows


class Row(NamedTuple):
    number: int  # from 1, as a spreadsheet shows it
    cells: list[str]  # without surrounding space
    dates: tuple[int, ...] = ()  # the cells that a workbook holds as dates or times; their text is in ISO form

    def cell(self, position: int | None) -> str:
        return self.cells[position] if position is not None and position < len(self.cells) else ""


@dataclass
class Table:
    header: Row | None  # None if no row names the required columns
    columns: dict[str, int]  # the position of each field that the header names
    rows: Iterator[Row]  # those below the header, or all if there is none; never an empty one


def column_key(name: str) -> str:
    """`Gene_ID`, `#gene id` and `GeneID` are one name."""
    return re.sub(r"[\W_]+", "", name.casefold())


def read_table(source: Source, aliases: Aliases, required: Collection[str] = ()) -> Table:
    """The table under the row that names the most fields, among them at least one of `required`, if any are given.

    Of a workbook, the first sheet that has such a row is read, or else the first that is not empty.
    """
    if source.is_workbook:
        fallback = None
        for sheet in _sheets(source):
            top = list(islice(sheet, HEADER_WITHIN))
            table = _table(top, sheet, aliases, required)
            if table.header:
                return table
            fallback = fallback or (table if top else None)
        return fallback or Table(None, {}, iter(()))
    if source.is_binary:
        raise InputError(source.name, "is not a table: it holds binary data")
    lines = source.lines()
    sample = list(islice(lines, 4 * HEADER_WITHIN))
    if sample and (declared := re.fullmatch(r'"?sep=(.)"?[\s,;]*', sample[0], re.IGNORECASE)):
        separator, sample[0] = declared[1], ""
    else:
        separator = _separator(sample, aliases, required)
    rows = _split(chain(sample, lines), separator, source.name)
    return _table(list(islice(rows, HEADER_WITHIN)), rows, aliases, required)


def columns_of(names: Sequence[str], aliases: Aliases) -> dict[str, int]:
    """The position among `names` of each field that they name."""
    keys = {column_key(name): position for position, name in reversed(list(enumerate(names))) if len(name) < 100}
    columns: dict[str, int] = {}
    for field, known in aliases.items():
        for key in map(column_key, known):
            if key in keys and keys[key] not in columns.values():
                columns[field] = keys[key]
                break
    return columns


def _table(top: list[Row], rest: Iterator[Row], aliases: Aliases, required: Collection[str]) -> Table:
    best: dict[str, int] = {}
    at = -1
    for position, row in enumerate(top):
        columns = columns_of(row.cells, aliases)
        # Far down, a lone match is more likely a value ("protein") than a header.
        believable = len(columns) > 1 or sum(_filled(above) >= _filled(row) for above in top[:position]) <= (
            2 if _filled(row) == 1 else 0
        )
        if len(columns) > len(best) and believable and (not required or any(field in columns for field in required)):
            best, at = columns, position
    return Table(top[at] if best else None, best, chain(top[at + 1 :], rest))


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _separator(sample: list[str], aliases: Aliases, required: Collection[str]) -> str:
    """The one that gives the best header, or else splits the rows most evenly. A plain list gets a tab."""

    def merit(separator: str) -> tuple[int, float]:
        rows = list(islice(_split(sample, separator, None), HEADER_WITHIN))
        table = _table(rows, iter(()), aliases, required)
        if table.header:
            return len(table.columns), len(table.header.cells)
        widths = [len(row.cells) for row in rows if not row.cells[0].startswith("#")]
        split = [width for width in widths if width > 1]
        if separator == "\t":
            return 0, 2 if 2 * len(split) >= len(widths) else 0.5
        untitled = widths[min(widths.index(split[0]), 3) :] if len(split) > 2 else widths
        if not split or len(split) < 0.8 * len(untitled):
            return 0, 0
        return 0, 0.5 + Counter(split).most_common(1)[0][1] / len(untitled)

    return max(SEPARATORS, key=merit)


def _split(lines: Iterable[str], separator: str, name: str | None) -> Iterator[Row]:
    """Quotes count where they are used as CSV has it, and are text elsewhere. Without a name, this never fails."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_CHARACTERS))
    unread = iter(lines)
    returned: deque[str] = deque()
    taken: list[str] = []

    def take() -> str | None:
        line = returned.popleft() if returned else next(unread, None)
        if line is not None:
            taken.append(line)
        return line

    for number, line in enumerate(iter(take, None), 1):
        cells = line.split(separator)
        if '"' in line:
            try:
                more = chain([line], iter(take, None))
                cells = next(csv.reader(more, delimiter=separator, strict=True, skipinitialspace=separator != "\t"))
            except csv.Error as error:
                if name and separator != "\t" and "expected after" not in str(error):
                    raise InputError(name, "a quoted cell never ends, or is too long", f"row {number}") from error
                if separator != "\t" and len(taken) == 1:
                    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                returned.extendleft(reversed(taken[1:]))
        taken.clear()
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield Row(number, cells)


def _sheets(source: Source) -> Iterator[Iterator[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.read()))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.start:
                yield _sheet_rows(sheet.iter_rows())
    except CalamineError as error:
        raise InputError(source.name, f"is not a workbook that can be read ({error})") from error


def _sheet_rows(rows: Iterable[Sequence[object]]) -> Iterator[Row]:
    for number, values in enumerate(rows, 1):
        cells = [str(int(v) if isinstance(v, float) and v.is_integer() else v).strip() for v in values]
        if any(cells):
            moments = (datetime.date, datetime.time, datetime.timedelta)
            yield Row(number, cells, tuple(at for at, value in enumerate(values) if isinstance(value, moments)))
