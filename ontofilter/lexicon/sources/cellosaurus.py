"""The Cellosaurus flat file."""

import re
from collections.abc import Iterator

from ontofilter.formats.sources import Source
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.sources.identifiers import curie
from ontofilter.lexicon.sources.report import Report


def read(source: Source, report: Report) -> Iterator[Concept]:
    if version := re.search(rb"(?m)^ Version: (\S+)", source.head):
        report.version = version[1].decode(errors="replace")
    concept = None
    for number, line in enumerate(source.lines(), 1):
        code, value = line[:5].rstrip(), line[5:].strip()
        if code == "ID":
            concept = Concept("", value, "cell_line", "")
        elif concept is None:
            continue
        elif code == "AC":
            concept.id = curie(value)
        elif code == "AS":
            concept.retired_ids += map(curie, value.split("; "))
        elif code == "SY":
            concept.synonyms += [(name, Scope.EXACT) for name in value.split("; ")]
        elif code == "HI":
            concept.parents.append(curie(value.partition(" ")[0]))
        elif code == "//":
            if concept.id:
                yield concept
            else:
                report.fault(source.name, f"line {number}", "a cell line has no accession")
            concept = None
    if concept:
        report.fault(source.name, f"line {number}", "the last record is cut off")
