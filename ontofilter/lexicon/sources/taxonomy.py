"""NCBI's taxonomy dump: `names.dmp`, with parents from `nodes.dmp` and retired identifiers from `merged.dmp`."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from ontofilter.formats.sources import Source
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.sources.report import Report

SCOPES = {
    "includes": Scope.NARROW,
    "in-part": Scope.BROAD,
    "blast name": Scope.RELATED,
    "misspelling": Scope.RELATED,
    "misnomer": Scope.RELATED,
}
NOT_NAMES = {"authority": "is an author citation", "type material": "is a specimen's code"}


def read_names(source: Source, report: Report) -> Iterator[Concept]:
    for number, rows in groupby(_rows(source, report, 4), itemgetter(0)):
        concept = Concept(f"NCBITaxon:{number}", "", "organism", "")
        for row in rows:
            name, kind = row[1], row[3]
            if kind == "scientific name":
                concept.name = name
            elif kind in NOT_NAMES:
                report.skipped[NOT_NAMES[kind]] += 1
            else:
                concept.synonyms.append((name, SCOPES.get(kind, Scope.EXACT)))
        yield concept


def read_nodes(source: Source, report: Report) -> Iterator[Concept]:
    for row in _rows(source, report, 2):
        yield Concept(f"NCBITaxon:{row[0]}", "", "organism", "", parents=[f"NCBITaxon:{row[1]}"])


def read_merged(source: Source, report: Report) -> Iterator[Concept]:
    report.replaced |= {f"NCBITaxon:{row[0]}": f"NCBITaxon:{row[1]}" for row in _rows(source, report, 2)}
    return iter(())


def _rows(source: Source, report: Report, width: int) -> Iterator[list[str]]:
    for number, line in enumerate(source.lines(), 1):
        row = line.rstrip("\r\n").removesuffix("\t|").split("\t|\t")
        if len(row) >= width and row[0].isdigit():
            yield row
        elif line.strip():
            report.fault(source.name, f"line {number}", "is not a row of the taxonomy dump")
