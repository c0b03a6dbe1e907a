"""Identifiers as CURIEs, and the type that an identifier or a label stands for."""

import re
from functools import lru_cache

from ontofilter.document import TYPES
from ontofilter.formats.rows import column_key

UNKNOWN_TYPE = "term"
PREFIXES = {"msh": "MESH", "mesh": "MESH", "mim": "OMIM", "omim": "OMIM"}
PREFIXES_OF_TYPES = {
    "gene": "ncbigene hgnc mgi fplx pr uniprot uniprotkb",
    "chemical": "chebi drugbank",
    "disease": "mondo doid omim orphanet ordo",
    "organism": "ncbitaxon",
    "cell": "cl",
    "cell_line": "cellosaurus clo",
    "anatomy": "uberon fma ma emapa zfa fbbt",
    "sequence": "so",
    "molecular_process": "mop",
    "phenotype": "hp mp",
}
TYPE_OF_PREFIX = {prefix: type for type, prefixes in PREFIXES_OF_TYPES.items() for prefix in prefixes.split()}
TYPE_OF_LABEL = {column_key(type + plural): type for type in TYPES for plural in ("", "s")} | {
    "geneprotein": "gene",
    "species": "organism",
    "celltype": "cell",
}
OBO_IRI = re.compile(r"https?://.*[/#]([A-Za-z][A-Za-z0-9]*(?:_[A-Z][a-z]+)?)_(\w*\d\w*)")


def curie(id: str) -> str:
    """`GO:0005634` for its IRI, and one spelling of the prefixes that have several. Anything else stays."""
    if id[:1] not in "hCMmOo":  # most identifiers
        return id
    if id.startswith("http") and (parts := OBO_IRI.fullmatch(id)):
        id = f"CVCL_{parts[2]}" if parts[1] == "CVCL" else f"{parts[1]}:{parts[2]}"
    if id.startswith("CVCL_"):
        return f"cellosaurus:{id}"
    prefix, colon, local = id.partition(":")
    return f"{PREFIXES[prefix.lower()]}:{local}" if colon and prefix.lower() in PREFIXES else id


def type_of_id(id: str) -> str:
    prefix, colon, _ = id.partition(":")
    return TYPE_OF_PREFIX.get(prefix.lower(), UNKNOWN_TYPE) if colon else UNKNOWN_TYPE


@lru_cache(maxsize=1024)
def known_type(label: str) -> str:
    """`cell_line` for "Cell lines"; empty for a label that is none of the built-in types."""
    return TYPE_OF_LABEL.get(column_key(label), "")
