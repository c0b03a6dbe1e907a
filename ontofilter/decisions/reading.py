"""The rows of a review file on which a curator has worked, after whatever a spreadsheet did to them."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from ontofilter.decisions.identifiers import as_curie
from ontofilter.decisions.layout import HEADINGS, PAGE_DATA, VERDICTS, Verdict
from ontofilter.decisions.sense import ANY, KEY, KEY_VERSION, Sense, term_key
from ontofilter.errors import InputError
from ontofilter.formats.cells import guard, unguard
from ontofilter.formats.rows import Row, Table, columns_of, read_table
from ontofilter.formats.sources import Source

Cells = dict[str, str]
SEVERAL_IDS = re.compile(r"(?:[;,]\s*|\s/\s)[A-Za-z][\w.]*:\S")
SPOILT = re.compile(r"[?\ufffd]|^#|^Err:")  # by a narrow encoding, or by being run as a formula


class NoReviewError(InputError):
    """A readable file that is not a review."""


@dataclass
class Decision:
    """What the rows of one sense say. One that has no verdict is only carried over to the next review."""

    sense: Sense
    rows: list[int]
    cells: Cells  # by field of HEADINGS
    extra: Cells  # by heading, for the columns that the curator added
    verdict: Verdict | None = None
    corrected: str = ""

    @property
    def is_typed(self) -> bool:
        """Whether the curator wrote the row, not a review."""
        return ANY in self.sense

    @property
    def id(self) -> str:
        """The identifier that accepted mentions are to have, if the decision names one."""
        return self.corrected or (self.sense.id if self.sense.id != ANY else "")

    @property
    def place(self) -> str:
        rows = f"row{'s' * (len(self.rows) > 1)} {', '.join(map(str, self.rows[:5]))}{' …' * (len(self.rows) > 5)}"
        return f"{rows} ({self.cells['term']})"


@dataclass
class ReviewFile:
    decisions: dict[Sense, Decision] = field(default_factory=dict)
    keys: set[str] = field(default_factory=set)  # of all rows, decided or not
    problems: list[str] = field(default_factory=list)  # rows that cannot be used
    nameless: list[int] = field(default_factory=list)  # those of them that cannot even be carried over
    remarks: list[str] = field(default_factory=list)  # rows that are used, perhaps not as they were meant
    is_page: bool = False

    def knows(self, sense: Sense) -> bool:
        """Whether the sense has a row, decided or not."""
        return sense in self.decisions or sense.key in self.keys


def read_review(source: Source) -> ReviewFile:
    file = ReviewFile(is_page=source.head.lstrip()[:14].lower() == b"<!doctype html")
    table = _page_table(source) if file.is_page else read_table(source, HEADINGS, ["decision", "key"])
    _check_header(table, source.name)
    uses: Counter[str] = Counter()
    worked = list(_worked_rows(table, uses))
    file.keys = set(uses)
    if any((found := KEY.fullmatch(key)) and int(found[1]) > KEY_VERSION for key in uses):
        raise InputError(source.name, "was written by a newer release; upgrade ontofilter")
    groups: dict[Sense, list[Decision]] = defaultdict(list)
    for number, cells, extra in worked:
        if sense := _identify(cells, uses[cells["key"]] > 1, number, file.remarks):
            groups[sense].append(Decision(sense, [number], cells, extra))
        else:
            file.nameless.append(number)
            file.problems.append(f"row {number}: it has no term")
    for sense, group in groups.items():
        decision = file.decisions[sense] = _merged(group)
        if problem := _interpret(decision):
            file.problems.append(f"{decision.place}: {problem}")
    return file


def _check_header(table: Table, name: str) -> None:
    has_terms = "term" in table.columns or "key" in table.columns
    if "decision" in table.columns and has_terms:
        return
    if "key" in table.columns and "corrected" in table.columns:
        raise InputError(name, 'has no column "decision"; if it was renamed, give it that name again')
    raise NoReviewError(name, 'is not a review file: no row names the columns "decision" and "term"')


def _page_table(source: Source) -> Table:
    line = next((line for line in source.lines() if line.startswith(PAGE_DATA)), None)
    if line is None:
        raise NoReviewError(source.name, "is a web page, not a review file")
    try:
        data = json.loads(line.removeprefix(PAGE_DATA))
        header, *rows = (
            Row(number, [guard(str(cell)) for cell in cells])
            for number, cells in enumerate([data["headings"], *data["rows"]], 1)
        )
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(source.name, "is a damaged review page") from error
    return Table(header, columns_of(header.cells, HEADINGS), iter(rows))


def _worked_rows(table: Table, uses: Counter[str]) -> Iterator[tuple[int, Cells, Cells]]:
    """The rows that hold anything of the curator's. Counts the keys of all rows in `uses`."""
    assert table.header is not None
    header, at, known = table.header, table.columns.get, set(table.columns.values())
    for row in table.rows:
        if row.cells == header.cells:
            continue  # two reviews, one pasted under the other
        key = row.cell(at("key"))
        uses[key] += 1
        added = [position for position, cell in enumerate(row.cells) if cell and position not in known]
        is_new = "key" in table.columns and not key and not row.cell(at("score"))
        is_new = is_new and bool(row.cell(at("term")) and (row.cell(at("id")) or row.cell(at("type"))))
        typed_over = _typed_over(row.cell(at("id")), key)
        if added or is_new or typed_over or any(row.cell(at(name)) for name in ("decision", "corrected", "note")):
            cells = {name: _text(row.cell(at(name))) for name in HEADINGS}
            word = unicodedata.normalize("NFKC", cells["decision"]).lower().rstrip(".")
            cells["decision"] = VERDICTS.get(word, cells["decision"] or "accept" * is_new)
            names = [unguard(header.cell(position)) or f"column {position + 1}" for position in added]
            names = [
                name if names.count(name) == 1 else f"{name} {p + 1}" for name, p in zip(names, added, strict=True)
            ]
            yield row.number, cells, {name: _text(row.cells[p]) for name, p in zip(names, added, strict=True)}


def _text(cell: str) -> str:
    """The cell as it was written, even if a spreadsheet took our UTF-8 for Windows-1252, as LibreOffice can."""
    with suppress(UnicodeError):
        cell = cell.encode("cp1252").decode()
    return unguard(cell)


def _typed_over(id: str, key: str) -> bool:
    """Whether another identifier stands in the place of the one that the review wrote."""
    if not id or f"/{id}/" in key or not (sense := Sense.from_key(key)):
        return False
    return unguard(id) != sense.id and not SPOILT.search(id) and as_curie(id) not in (None, sense.id)


def _identify(cells: Cells, key_recurs: bool, number: int, remarks: list[str]) -> Sense | None:
    """The sense that a row is about. Mends `cells` from the key, where a spreadsheet has spoilt them."""
    term, sense = cells["term"], Sense.from_key(cells["key"])
    typed_over = _typed_over(cells["id"], cells["key"])
    if sense and term and term_key(term) == sense.term:
        cells["corrected"] = cells["corrected"] or cells["id"] * typed_over
        return sense
    is_spoilt = not term or guard(term) != term or bool(SPOILT.search(term))
    if sense and not typed_over and (is_spoilt or not key_recurs):
        cells["term"] = sense.term.replace("#", "")
        if not is_spoilt:
            remarks.append(f'row {number}, where "{cells["term"]}" has become "{term}"')
        return sense
    if not term:
        return None
    if cells["score"] and cells["type"] and not sense:  # a review's row that has lost its key
        return Sense.of(term, cells["type"], cells["id"], cells["long_form"])
    id = cells["id"] or cells["corrected"]
    if not cells["id"] and cells["decision"] != "reject":
        cells["decision"], cells["corrected"] = cells["decision"] or "accept" * bool(id), ""
    type, long_form = cells["type"].lower().replace(" ", "_"), cells["long_form"]
    return Sense(term_key(term), type or ANY, as_curie(id) or id or ANY, term_key(long_form) if long_form else ANY)


def _merged(group: list[Decision]) -> Decision:
    """Several rows of one sense as one. Where they disagree, the cell shows all that they say."""
    first = group[0]
    if len(group) > 1:
        first.rows = [decision.rows[0] for decision in group]
        for name in ("decision", "corrected", "note"):
            first.cells[name] = _distinct([decision.cells[name] for decision in group])
        for name in dict.fromkeys(name for decision in group for name in decision.extra):
            first.extra[name] = _distinct([decision.extra.get(name, "") for decision in group])
    return first


def _distinct(cells: list[str]) -> str:
    return " / ".join(dict.fromkeys(filter(None, cells)))


def _interpret(decision: Decision) -> str | None:
    """Give the decision its verdict, or say why it has none."""
    cells, sense = decision.cells, decision.sense
    word, corrected = cells["decision"], cells["corrected"]
    if not word and not corrected:
        return None
    if word and word not in VERDICTS:
        return f'the decision is "{word}", not accept or reject'
    if word == "reject":
        if corrected:
            return "it is rejected and also has a corrected identifier; clear one of the two"
    elif SEVERAL_IDS.search(corrected):
        return "it has more than one corrected identifier"
    elif sense.type == sense.id == ANY:
        return "an added term needs a type or an identifier"
    elif not corrected and not decision.is_typed and cells["type"].lower() not in ("", sense.type.lower()):
        return "its type was changed; give a corrected identifier, or reject it and add the term in a new row"
    decision.verdict = "reject" if word == "reject" else "accept"
    decision.corrected = as_curie(corrected) or corrected
    return None
