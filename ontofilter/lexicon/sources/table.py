"""Term tables: a lab's own list, Bio Term Hub's and OGER's TSV, and CTD's vocabularies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from ontofilter.errors import InputError
from ontofilter.formats.cells import unguard
from ontofilter.formats.rows import Row, read_table
from ontofilter.formats.sources import Source
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.sources.columns import ALIASES, NAME_FIELDS, Layout, guess_layout, layout_of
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
    rows = (row for row in table.rows if not _is_comment(row))
    sample = list(islice(rows, SAMPLE))
    if not sample:
        return
    if table.header:
        layout = layout_of(table.header, table.columns, sample)
    elif guessed := guess_layout(sample):
        layout, sample = guessed
    else:
        raise InputError(source.name, "cannot tell which column holds the names; add a header row such as id,name,type")
    reader, concept = _Rows(source.name, layout, report), None
    for row in chain(sample, rows):
        if table.header and row.cells == table.header.cells:
            continue  # of a second file, appended to the first
        if not (record := reader.record(row)):
            continue
        # A name a row is common, and joining neighbours here is far quicker than later.
        if concept and (concept.id, concept.type) == (record.id, record.type) and "id" in layout.columns:
            absorb(concept, record)
        else:
            if concept:
                yield concept
            concept = record
    if concept:
        yield concept


def _is_comment(row: Row) -> bool:
    """`# Made in May`, but not the cell line `#15310-LN`."""
    return row.cells[0][:2] in ("#", "# ", "##") and (row.cells[0] != "#" or not any(row.cells[1:]))


@dataclass
class _Rows:
    file: str
    layout: Layout
    report: Report

    def record(self, row: Row) -> Concept | None:
        cells = {field: row.cell(position) for field, position in self.layout.columns.items()}
        if cells.get("status", "").lower() in OBSOLETE or cells.get("obsolete", "").lower() in ("true", "yes", "1"):
            self.report.skipped["is obsolete"] += 1
            return None
        if self.layout.whole_rows and len(row.cells) > 1:
            row = row._replace(cells=[", ".join(filter(None, row.cells))])
        names = [(unguard(row.cell(at)), scope) for at, scope in self.layout.names if row.cell(at)]
        if not names and not any(row.cell(at) for at in self.layout.synonyms):
            if cells.get("id"):
                self.report.fault(self.file, f"row {row.number}", "has no name")
            return None
        names += [(name, Scope.EXACT) for at in self.layout.synonyms for name in self._several(row.cell(at))]
        names = [(name, scope) for name, scope in names if self._is_name(name, row)]
        if not names:
            return None
        name, type = names[0][0], cells.get("type", "")
        id = self._id(unguard(cells.get("id", "")), cells.get("resource", "")) or " ".join(name.split())
        concept = Concept(id, name, known_type(type) or type or self.layout.type, "", names[1:])
        if "scope" in cells and (scope := Scope.__members__.get(cells["scope"].upper())):
            concept.name, concept.synonyms = "", [(name, scope), *names[1:]]
        if parents := cells.get("parents"):  # "organ [UBERON:0000062]" or the identifier alone
            concept.parents = [curie(parent.rpartition("[")[2].rstrip("]")) for parent in self._several(parents)]
        if xrefs := cells.get("xrefs"):
            concept.xrefs = [curie(xref) for xref in self._several(xrefs) if re.fullmatch(r"[\w.]+:[^\s/]+", xref)]
        return concept

    def _id(self, id: str, resource: str) -> str:
        if resource and id and ":" not in id:
            key = re.sub(r" (?:desc|supp)\b.*", "", resource.lower())
            id = f"{RESOURCE_PREFIXES[key]}:{id}" if key in RESOURCE_PREFIXES else id
        return curie(id)

    def _several(self, cell: str) -> list[str]:
        return [part for part in map(str.strip, self.layout.separator.split(unguard(cell))) if part]

    def _is_name(self, name: str, row: Row) -> bool:
        if not NOT_A_NAME.fullmatch(name):
            return True
        kind = "a number" if NUMBER.fullmatch(name) else "an error value" if name[0] == "#" else "a date"
        detail = f" ({name}: if a spreadsheet converted it, format the column as text and type it again)"
        self.report.fault(self.file, f"row {row.number}", f"is {kind}, not a name", detail)
        return False
