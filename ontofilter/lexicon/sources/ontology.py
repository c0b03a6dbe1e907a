"""What OBO, OBO Graphs and OWL have in common: a term is a list of properties and their values."""

from collections.abc import Iterable

from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.sources.identifiers import curie, known_type
from ontofilter.lexicon.sources.report import Report

# Properties go by the last part of their IRI, as in OWL.
SCOPES = {
    "hasExactSynonym": Scope.EXACT,
    "hasNarrowSynonym": Scope.NARROW,
    "hasBroadSynonym": Scope.BROAD,
    "hasRelatedSynonym": Scope.RELATED,
    "hasSynonym": Scope.RELATED,
    "altLabel": Scope.EXACT,
    "alternative_term": Scope.EXACT,
    "IAO_0000118": Scope.EXACT,  # alternative term
    "P90": Scope.EXACT,  # the NCI Thesaurus's synonym
    "formula": Scope.RELATED,
    "generalized_empirical_formula": Scope.RELATED,
}
REPLACED_BY = "IAO_0100001"


def local_name(iri: str) -> str:
    """`label` for `rdfs:label`, its IRI or its XML tag."""
    if iri.startswith("IAO:"):
        return iri.replace(":", "_")
    return iri[max(map(iri.rfind, "/#:}")) + 1 :]


def term(id: str, properties: Iterable[tuple[str, str]], report: Report) -> Concept | None:
    """The concept, unless it is obsolete."""
    concept, obsolete, successors = Concept(curie(id), "", "", ""), id.endswith("ObsoleteClass"), []
    for key, value in properties:
        if key in SCOPES:
            concept.synonyms.append((value, SCOPES[key]))
        elif key in ("label", "prefLabel"):
            if key == "prefLabel" or not concept.name:
                concept.name, value = value, concept.name
            if value:
                concept.synonyms.append((value, Scope.EXACT))
        elif key in ("subClassOf", "broader"):
            concept.parents.append(curie(value))
            obsolete |= value.endswith("ObsoleteClass")
        elif key == "hasDbXref" and ":" in value and not value.startswith("http"):
            concept.xrefs.append(curie(value))
        elif key == "hasAlternativeId":
            concept.retired_ids.append(curie(value))
        elif key == "hasOBONamespace":
            concept.type = known_type(value)
        elif key == "deprecated":
            obsolete |= value.lower() in ("true", "1")
        elif key == REPLACED_BY:
            successors.append(curie(value))
    if not obsolete:
        return concept
    report.skipped["is obsolete"] += bool(concept.name) + len(concept.synonyms)
    if len(successors) == 1:
        report.replaced |= dict.fromkeys([concept.id, *concept.retired_ids], successors[0])
    return None
