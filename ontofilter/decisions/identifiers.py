"""The web page of an identifier, and identifiers as people type and paste them."""

import re
from urllib.parse import quote, unquote

OBO = "BTO CHEBI CL CLO DOID ENVO FOODON GO HP MOD MONDO MOP MP NCIT OBI PATO PO PR SO UBERON"
PAGES = {prefix: f"https://purl.obolibrary.org/obo/{prefix}_" for prefix in OBO.split()} | {
    "NCBIGene": "https://www.ncbi.nlm.nih.gov/gene/",
    "NCBITaxon": "https://www.ncbi.nlm.nih.gov/Taxonomy/Browser/wwwtax.cgi?id=",
    "MESH": "https://meshb.nlm.nih.gov/record/ui?ui=",
    "cellosaurus": "https://www.cellosaurus.org/",
    "FPLX": "https://identifiers.org/fplx:",
    "HGNC": "https://identifiers.org/hgnc:",
    "MGI": "https://identifiers.org/MGI:",
    "OMIM": "https://omim.org/entry/",
    "UniProtKB": "https://www.uniprot.org/uniprotkb/",
}
PREFIXES = {prefix.lower(): prefix for prefix in PAGES}
CURIE = re.compile(r"([A-Za-z][\w.]*): ?([^\s;,]+)")
OBO_STYLE = re.compile(r"(?:https?://purl\.obolibrary\.org/obo/)?([A-Za-z]+)_(\w+)")


def link(id: str | None) -> str:
    """The address of the concept's page, or nothing if its terminology has none that we know."""
    prefix, _, local = (id or "").partition(":")
    return PAGES[prefix] + quote(local, safe="", errors="replace") if local and prefix in PAGES else ""


def as_curie(typed: str) -> str | None:
    """`MONDO:0004979`, also from `mondo_0004979`, its address, or itself followed by its name."""
    for prefix, page in PAGES.items() if typed.startswith("https://") else ():
        if typed.startswith(page):
            return f"{prefix}:{unquote(typed.removeprefix(page).rstrip('/'))}"
    if (found := OBO_STYLE.fullmatch(typed)) and found[1].lower() in PREFIXES:
        return f"{PREFIXES[found[1].lower()]}:{found[2]}"
    if (found := CURIE.match(typed)) and not found[2].startswith("//"):
        return f"{PREFIXES.get(found[1].lower(), found[1])}:{found[2]}"
    return None
