"""Which reader a terminology file needs, from its first lines."""

import re
from collections.abc import Callable, Iterator

from ontofilter.errors import InputError
from ontofilter.formats.sources import Source
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.sources import cellosaurus, genes, mesh, obo, obographs, owl, table, taxonomy, umls
from ontofilter.lexicon.sources.report import Report

Reader = Callable[[Source, Report], Iterator[Concept]]

SIGNATURES: tuple[tuple[bytes, Reader], ...] = (
    (rb"\A\s*<(?s:.*?)<?\b(?:Descriptor|Supplemental)Record(?:Set)?[\s>]", mesh.read),
    (rb"\A\s*(?:<[?!](?s:.*?))?<(?:\w+:)?RDF\s", owl.read),
    (rb'\A\s*\{(?s:.*?)"(?:graphs|nodes)"\s*:', obographs.read),
    (rb"^format-version:|^[ \t]*\[Term\]\s*$", obo.read),
    (rb"^ID   .*\nAC   CVCL_|\A[\s-]*CALIPHO group", cellosaurus.read),
    (rb"\A\s*\d+\t\|\t[^\t]*\t\|\t[^\t]*\t\|\t[a-z -]+\t\|\r?$", taxonomy.read_names),
    (rb"\A\s*C\w\d{6}\|[A-Z]{3}\|", umls.read_names),
    (rb"\A\s*C\w\d{6}\|T\d{3}\|[AB]", umls.read_types),
    (rb"^#(?:Format: )?tax_id\sGeneID\sSymbol\sLocusTag|\A\s*\d+\t\d+(?:\t[^\t\n]+){12}", genes.read_gene_info),
    (rb'(?i)\A\s*"?hgnc[_ ]id\W+(?:approved )?symbol\W+(?:approved )?name\b', genes.read_hgnc),
    (rb"\A\s*(?:CUI-less|C\d{7})(?:\t[^\t\n]*){5}$", table.read_oger),
    (rb"\AMGI Accession ID\t.*Marker Symbol", genes.read_mgi),
    (rb"^.*,FPLX,\w+,,,,\r?$", genes.read_famplex),
)
BY_NAME: dict[str, Reader] = {"nodes.dmp": taxonomy.read_nodes, "merged.dmp": taxonomy.read_merged}
COMPANIONS = (*BY_NAME.values(), umls.read_types)  # they add to the names of another file
# Taken for a list of names, these would give nonsense.
REFUSED = (
    (rb"(?i)\A\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)", "is a web page, not a terminology"),
    (rb"\A\s*<(?:[?!]|[\w:]+[\s>])", "is XML, but neither MeSH nor OWL in RDF/XML"),
    (rb'\A\s*(?:\[\s*)?\{\s*["}]|\A\s*\[\s*"', "is JSON, but not OBO Graphs"),
    (rb"^(?:@prefix |PREFIX \w*: |Prefix[(:])", "is OWL in a syntax other than RDF/XML; save it as RDF/XML or OBO"),
    (rb"\A%PDF", "is a PDF file, not a terminology"),
    (rb"\A\s*(?:PMID- \d|\d+\|t\|)", "holds documents, not a terminology"),
    (rb"\A\d+\t\|", "is a part of the taxonomy dump that holds no names"),
)
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xls", ".ods"}
NOTES = re.compile(r"(?i)readme|licen[cs]e|notice|change|release")


def reader_for(source: Source) -> Reader | None:
    """None for a file in a folder or an archive that is no terminology."""
    if source.path.name in BY_NAME:
        return BY_NAME[source.path.name]
    for signature, reader in SIGNATURES:
        if re.search(signature, source.head, re.MULTILINE):
            return reader
    cause = next((cause for sign, cause in REFUSED if re.search(sign, source.head, re.MULTILINE)), None)
    if not source.head:
        cause = "is empty"
    if source.member and (cause or source.suffix not in TABLE_SUFFIXES or NOTES.match(source.stem)):
        return None
    if cause:
        raise InputError(source.name, cause)
    return table.read
