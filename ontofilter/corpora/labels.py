"""The labels and identifier fields of annotated files, as our types and CURIEs."""

import re
from functools import lru_cache

from ontofilter.document import TYPES, Document, Span
from ontofilter.formats.rows import column_key
from ontofilter.lexicon.sources.identifiers import curie, known_type

USUAL_LABELS = {
    "gene": "familyname geneorgeneproduct protein",
    "disease": "modifier specificdisease diseaseclass compositemention diseaseorphenotypicfeature",
    "chemical": "chemicalentity",
    "organism": "organismtaxon",
}
TYPE_OF_LABEL = {label: type for type, labels in USUAL_LABELS.items() for label in labels.split()}
PREFIX_OF_NUMBERS = {"gene": "NCBIGene", "organism": "NCBITaxon", "disease": "OMIM"}
NO_IDENTIFIER = {"", "-", "-1", "0", "none", "null", "n/a", "mesh:-1", "mesh:"}
SPECIES_SUFFIX = re.compile(r"(?i)\(tax:[^()]*\)")
SEPARATOR = re.compile(r"[,;|+]")
MESH = re.compile(r"[CD]\d{6}(?:\d{3})?")


@lru_cache(maxsize=1024)
def type_of(label: str) -> str:
    """Our type for a usual label, such as `Species`. Any other label is a type of its own."""
    return known_type(label) or TYPE_OF_LABEL.get(column_key(label), label)


def identifiers(field: str | None, type: str) -> list[str]:
    """Only our own types have known conventions: the field of a variant, say, has pipes within one identifier."""
    parts = SEPARATOR.split(SPECIES_SUFFIX.sub("", field or "")) if type in TYPES else [field or ""]
    ids = [part.strip() for part in parts if part.strip().lower() not in NO_IDENTIFIER]
    return list(dict.fromkeys(_with_prefix(id, type) for id in ids))


def families(document: Document) -> frozenset[Span]:
    """The mentions of gene families, which only the labels before `standardise` tell from those of genes."""
    return frozenset((m.start, m.end) for m in document.mentions if column_key(m.type) == "familyname")


def standardise(document: Document) -> Document:
    """Rewrite the mentions in place. Of several identifiers the first is the `id`, and the rest join the `xrefs`."""
    for mention in document.mentions:
        mention.type = type_of(mention.type)
        ids = identifiers(mention.id, mention.type)
        mention.id, mention.xrefs = ids[0] if ids else None, (*ids[1:], *mention.xrefs)
    return document


def _with_prefix(id: str, type: str) -> str:
    if id.isdecimal() and id[0] != "0" and type in PREFIX_OF_NUMBERS:
        return f"{PREFIX_OF_NUMBERS[type]}:{id}"
    if type in ("chemical", "disease") and MESH.fullmatch(id):
        return f"MESH:{id}"
    return curie(id.replace("CVCL:", "CVCL_"))
