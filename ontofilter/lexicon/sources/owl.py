"""OWL, and SKOS, in RDF/XML."""

from collections.abc import Iterator
from urllib.parse import urldefrag

from ontofilter.formats.sources import Source
from ontofilter.formats.xml import Element, iterparse
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.sources.ontology import local_name, term
from ontofilter.lexicon.sources.report import Report

RDF, OWL = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}", "{http://www.w3.org/2002/07/owl#}"
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
CLASSES = (
    f"{OWL}Class",
    "{http://www.w3.org/2000/01/rdf-schema#}Class",
    "{http://www.w3.org/2004/02/skos/core#}Concept",
)
DESCRIPTION, ONTOLOGY = f"{RDF}Description", f"{OWL}Ontology"
CLASS_IRIS = {tag[1:].replace("}", "") for tag in CLASSES}


def read(source: Source, report: Report) -> Iterator[Concept]:
    # Axioms are asked for only so that they are freed.
    for element in iterparse(source, (*CLASSES, DESCRIPTION, ONTOLOGY, f"{OWL}Axiom")):
        if element.tag == ONTOLOGY:
            facts = dict(_properties(element))
            report.version = facts.get("versionInfo") or facts.get("versionIRI") or report.version
        elif _is_class(element) and (iri := _iri(element)) and (concept := term(iri, _properties(element), report)):
            yield concept


def _is_class(element: Element) -> bool:
    if element.tag != DESCRIPTION:
        return element.tag in CLASSES
    return any(kind.get(f"{RDF}resource") in CLASS_IRIS for kind in element.iterfind(f"{RDF}type"))


def _iri(element: Element) -> str:
    iri: str = element.get(f"{RDF}about") or element.get(f"{RDF}resource") or ""
    if local := element.get(f"{RDF}ID"):
        iri = f"#{local}"
    if iri.startswith("#") and "://" in (element.base or ""):
        return urldefrag(str(element.base)).url + iri
    return iri


def _properties(element: Element) -> Iterator[tuple[str, str]]:
    """Those in English or in no language; of a class that has no such label, all."""
    english = [child for child in element if (child.get(LANGUAGE) or "en").lower().startswith("en")]
    labelled = any(local_name(child.tag) in ("label", "prefLabel") for child in english)
    yield from ((local_name(key), value) for key, value in element.attrib.items())
    for child in english if labelled else element:
        if value := _iri(child[0] if len(child) else child) or (child.text or "").strip():
            yield local_name(child.tag), value
