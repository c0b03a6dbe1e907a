"""MeSH XML: descriptors and supplementary records."""

import re
from collections.abc import Iterator, Sequence

from ontofilter.formats.sources import Source
from ontofilter.formats.xml import Element, iterparse
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.sources.report import Report

# A descriptor takes the type of the first row that holds one of its tree numbers.
BRANCHES = (
    ("", ("C23.550.291.", "C22.232")),  # attributes of diseases, and animal models
    ("cell_line", ("A11.251.210.",)),
    ("disease", ("C", "F03.")),
    ("chemical", ("D12.776.124.486.485.114.224.", "D20.215.894")),  # monoclonal antibodies and vaccines
    ("gene", ("D12.776.", "D08.811.", "D08.244", "D08.622", "D12.644.276.", "D12.644.360.", "D23.050.301.264.")),
    ("gene", ("D12.644.548.", "D12.644.400.")),  # peptide hormones and neuropeptides
    ("chemical", ("D",)),
    ("organism", ("B",)),
    ("cellular_component", ("A11.284.",)),
    ("cell", ("A11",)),
    ("anatomy", ("A",)),
)
CLASSES = {"1": "chemical", "2": "term", "3": "disease", "4": "organism", "5": "term", "6": "anatomy"}
PROTEIN = re.compile(r" protein, (?!.*\d-$)|\wase(?: \w{1,4})?(?:, \D+)?$| protein$")
PEPTIDE_DRUG = re.compile(r"(?:mab|cept|tide|-|\)|conjugate|vaccine|combination)$")


def read(source: Source, report: Report) -> Iterator[Concept]:
    owners: dict[str, str] = {}  # of tree numbers
    if year := re.search(rb"recordset_(\d{4})", source.head):
        report.version = year[1].decode()
    for record in iterparse(source, ("DescriptorRecord", "SupplementalRecord")):
        id = record.findtext("DescriptorUI") or record.findtext("SupplementalRecordUI")
        name = record.findtext("DescriptorName/String") or record.findtext("SupplementalRecordName/String")
        if not id or not name:
            report.fault(source.name, f"line {record.sourceline}", "a record has no identifier or no name")
            continue
        concept = Concept(f"MESH:{id.strip()}", name, "", "", list(_terms(record)))
        if record.tag == "DescriptorRecord":
            trees = [tree.text or "" for tree in record.iterfind("TreeNumberList/TreeNumber")]
            owners |= dict.fromkeys(trees, concept.id)
            concept.type = report.headings[concept.id] = _descriptor_type(trees)
        else:
            headings = record.iterfind("HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI")
            concept.parents = [f"MESH:{(heading.text or '').lstrip('*')}" for heading in headings]
            types = {report.headings[parent] for parent in concept.parents if parent in report.headings}
            concept.type = _supplement_type(name, CLASSES.get(record.get("SCRClass")), types)
        yield concept
    for tree, id in owners.items():
        if parent := owners.get(tree.rpartition(".")[0]):
            yield Concept(id, "", "", "", parents=[parent])


def _terms(record: Element) -> Iterator[tuple[str, Scope]]:
    for meaning in record.iterfind("ConceptList/Concept"):
        scope = Scope.RELATED if meaning.get("PreferredConceptYN") == "N" else Scope.EXACT
        for term in meaning.iterfind("TermList/Term/String"):
            yield term.text or "", scope


def _descriptor_type(trees: Sequence[str]) -> str:
    return next((type for type, starts in BRANCHES if any(tree.startswith(starts) for tree in trees)), "")


def _supplement_type(name: str, declared: str | None, heading_types: set[str]) -> str:
    """From the record's class, and the types of its headings if the descriptors were read first."""
    if declared not in (None, "chemical"):
        return str(declared)
    if " protein, " not in name and not declared:
        if "disease" in heading_types:
            return "disease"
        if heading_types and not heading_types & {"gene", "chemical"}:
            return "organism" if "organism" in heading_types else ""
    protein = PROTEIN.search(name) or ("gene" in heading_types and not PEPTIDE_DRUG.search(name))
    return "gene" if protein else "chemical"
