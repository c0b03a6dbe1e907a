"""Term tables: a lab's own list, Bio Term Hub's and OGER's TSV, and CTD's vocabularies."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from ontofilter.errors import InputError
from ontofilter.formats.cells import unguard
from ontofilter.formats.rows import Row, read_table
from ontofilter.formats.sources import Source
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.sources.columns import ALIASES, LOCANT, NAME_FIELDS, OGER, Layout, guess_layout, layout_of
from ontofilter.lexicon.sources.gather import absorb
from ontofilter.lexicon.sources.identifiers import curie, known_type
from ontofilter.lexicon.sources.report import Report

SAMPLE = 200  # rows
MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Mrz|Mär|Mai|Okt|Dez)"
# What a spreadsheet makes of MARCH1 or SEPT2, once saved as text.
DATE = rf"\d\d?(?:[-/]|\. ?){MONTH}(?:-\d{{2,4}})?|{MONTH}-(?:0\d|[2-9]\d)|\d+[-/.]\d\d?[-/.]\d+(?:[ T][\d:]+)?"
ERROR_VALUE = r"#(?:N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!)"
NUMBER = re.compile(r"[-+]?\d[\d.,]*(?:[Ee][-+]\d+)?")
NOT_A_NAME = re.compile("|".join((DATE, ERROR_VALUE, NUMBER.pattern)))
SUSPECT = re.compile(rf"[-+#'\d]|{MONTH}-")  # how those, and guarded cells, begin
OBSOLETE = {"obsolete", "deprecated", "withdrawn"}
# Bio Term Hub leaves the prefix off these resources' identifiers.
RESOURCE_PREFIXES = {
    "mesh": "MESH",
    "ctd (mesh)": "MESH",
    "ctd (omim)": "OMIM",
    "ncbi taxonomy": "NCBITaxon",
    "entrezgene": "NCBIGene",
    "swiss-prot": "UniProtKB",
}


def read(source: Source, report: Report) -> Iterator[Concept]:
    table = read_table(source, ALIASES, NAME_FIELDS)
    header, rows = table.header, (row for row in table.rows if row.cells[0][:1] != "#" or not _is_comment(row))
    sample = list(islice(rows, SAMPLE))
    if header and any(re.fullmatch(r"\w+:\d+", cell) for cell in header.cells):  # a term such as "label"
        sample, header = [header, *sample], None
    if not sample:
        return iter(())
    commas = not source.is_workbook and not re.search(rb"[\t;|]", source.head)
    if header:
        layout = layout_of(header, table.columns, sample)
    elif guessed := guess_layout(sample, commas and source.suffix != ".csv"):
        layout, sample = guessed
    else:
        raise InputError(source.name, "cannot tell which column holds the names; add a header row such as id,name,type")
    body = (row for row in chain(sample, rows) if not header or row.cells != header.cells)  # files may be appended
    return _Rows(source.name, layout, report).concepts(body)


def read_oger(source: Source, report: Report) -> Iterator[Concept]:
    """The six columns without a header. Nothing is quoted."""
    rows = (Row(number, line.rstrip("\r\n").split("\t")) for number, line in enumerate(source.lines(), 1))
    return _Rows(source.name, OGER, report).concepts(rows)


def _is_comment(row: Row) -> bool:
    """`# Made in May`, but not the cell line `#15310-LN`."""
    return row.cells[0][:2] in ("#", "# ", "##") and (row.cells[0] != "#" or not any(row.cells[1:]))


def _rejoined(cells: list[str]) -> str:
    return cells[0] + "".join(("," if LOCANT.match(cell) else ", ") + cell for cell in cells[1:] if cell)


@dataclass
class _Rows:
    file: str
    layout: Layout
    report: Report

    def concepts(self, rows: Iterable[Row]) -> Iterator[Concept]:
        """This loop runs for each of millions of rows, so what few tables have is left to other methods."""
        layout, concept = self.layout, None
        id_at, type_at = layout.columns.get("id"), layout.columns.get("type")
        more = {field: at for field, at in layout.columns.items() if field not in ("id", "type")}
        width = 1 + max([*layout.columns.values(), *layout.names, *layout.synonyms])
        for row in rows:
            cells = [_rejoined(row.cells)] if layout.whole_rows else row.cells
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            names = [cells[at] for at in layout.names if cells[at]]
            for at in layout.synonyms:
                names += self._several(cells[at])
            id = "" if id_at is None else cells[id_at]
            if not names:
                if id:
                    self.report.fault(self.file, f"row {row.number}", "has no name")
                continue
            if "resource" in more:  # OGER's format
                id, *names = (cell.replace("\\\\", "\\") for cell in (id, *names))
            if any(map(SUSPECT.match, names)):
                names = [unguard(name) for name in names if self._is_name(name, row)]
                if not names:
                    continue
            type = _type("" if type_at is None else cells[type_at]) or layout.type
            id = curie(layout.prefix + unguard(id)) if id else " ".join(names[0].split())
            record = Concept(id, names[0], type, "", [(name, Scope.EXACT) for name in names[1:]])
            if more and not self._complete(record, {field: cells[at] for field, at in more.items()}):
                continue
            if concept and concept.id == record.id != record.name:  # far quicker now than in `gather`
                absorb(concept, record)
            else:
                if concept:
                    yield concept
                concept = record
        if concept:
            yield concept

    def _complete(self, record: Concept, cells: dict[str, str]) -> bool:
        """Add what the other columns say. False for an obsolete term."""
        if cells.get("status", "").lower() in OBSOLETE or cells.get("obsolete", "").lower() in ("true", "yes", "1"):
            self.report.skipped["is obsolete"] += 1 + len(record.synonyms)
            return False
        if "resource" in cells and ":" not in record.id and record.id != record.name:
            record.id = _prefix(cells["resource"]) + record.id
        if "scope" in cells and (scope := Scope.__members__.get(cells["scope"].upper())):
            record.name, record.synonyms = "", [(record.name, scope), *record.synonyms]
        if parents := cells.get("parents"):  # "organ [UBERON:0000062]" or the identifier alone
            record.parents = [curie(parent.rpartition("[")[2].rstrip("]")) for parent in self._several(parents)]
        if xrefs := cells.get("xrefs"):
            record.xrefs = [curie(xref) for xref in self._several(xrefs) if re.fullmatch(r"[\w.]+:[^\s/]+", xref)]
        return True

    def _several(self, cell: str) -> list[str]:
        return [part for part in map(str.strip, self.layout.separator.split(unguard(cell))) if part]

    def _is_name(self, name: str, row: Row) -> bool:
        if not NOT_A_NAME.fullmatch(name):
            return True
        kind = "a number" if NUMBER.fullmatch(name) else "an error value" if name[0] == "#" else "a date"
        detail = f" ({name}: if a spreadsheet converted it, format the column as text and type it again)"
        self.report.fault(self.file, f"row {row.number}", f"is {kind}, not a name", detail)
        return False


@lru_cache(maxsize=1024)
def _type(label: str) -> str:
    return known_type(label) or " ".join(label.split())


@lru_cache(maxsize=1024)
def _prefix(resource: str) -> str:
    key = re.sub(r" (?:desc|supp)\b.*", "", resource.lower())
    return f"{RESOURCE_PREFIXES[key]}:" if key in RESOURCE_PREFIXES else ""
