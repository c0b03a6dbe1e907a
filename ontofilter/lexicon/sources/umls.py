"""The UMLS Metathesaurus: English names from `MRCONSO.RRF`, and types from `MRSTY.RRF` if that is given too."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from ontofilter.formats.sources import Source
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.sources.report import Report

CUI, LAT, TS, STT, ISPREF, SAB, CODE, STR, SUPPRESS = 0, 1, 2, 4, 6, 11, 13, 14, 16
XREFS = {"MSH": "MESH:", "OMIM": "OMIM:", "NCBI": "NCBITaxon:", "HGNC": "", "GO": "", "HPO": ""}
# Branches of the semantic network, the narrower first.
BRANCHES = (
    ("gene", ("A1.2.3.5", "A1.4.1.2.1.7", "A1.4.1.1.3.3", "A1.4.1.1.3.6")),
    ("cell", ("A1.2.3.3",)),
    ("cellular_component", ("A1.2.3.4",)),
    ("disease", ("B2.2.1.2", "B2.3", "A1.2.2", "A2.2.2")),
    ("molecular_function", ("B2.2.1.1.4",)),
    ("biological_process", ("B2.2.1",)),
    ("organism", ("A1.1",)),
    ("anatomy", ("A1.2", "A2.1.4.1", "A2.1.5.1", "A2.1.5.2", "A1.4.2")),
    ("chemical", ("A1.4.1", "A1.3.3")),
    ("sequence", ("A2.1.5.3",)),
)


def read_names(source: Source, report: Report) -> Iterator[Concept]:
    for cui, rows in groupby(_rows(source, report, SUPPRESS + 1), itemgetter(CUI)):
        concept = Concept(f"UMLS:{cui}", "", "", "")
        for row in rows:
            if row[LAT] != "ENG":
                report.skipped["is not English"] += 1
            elif row[SUPPRESS] in ("O", "E", "Y"):
                report.skipped["is obsolete or suppressed"] += 1
            else:
                if not concept.name and (row[TS], row[STT], row[ISPREF]) == ("P", "PF", "Y"):
                    concept.name = row[STR]
                else:
                    concept.synonyms.append((row[STR], Scope.EXACT))
                if row[SAB] in XREFS and row[CODE][-1:].isdigit():
                    concept.xrefs.append(XREFS[row[SAB]] + row[CODE])
        yield concept


def read_types(source: Source, report: Report) -> Iterator[Concept]:
    for cui, rows in groupby(_rows(source, report, 4), itemgetter(CUI)):
        trees = [row[2] for row in rows]
        type = next((type for type, starts in BRANCHES if any(tree.startswith(starts) for tree in trees)), "")
        yield Concept(f"UMLS:{cui}", "", type, "")


def _rows(source: Source, report: Report, width: int) -> Iterator[list[str]]:
    for number, line in enumerate(source.lines(), 1):
        if len(row := line.split("|")) >= width:
            yield row
        elif line.strip():
            report.fault(source.name, f"line {number}", "has too few fields")
