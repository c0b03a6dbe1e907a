"""After the join: drop the names that cannot point to their concept, whatever the context."""

import re
from collections import Counter
from collections.abc import Iterable

from ontofilter.lexicon.concept import Concept, Scope

MOST_SHARERS = 8  # concepts of one type and species with the same synonym
FUNCTION_WORD, EVERYDAY_WORD = 5.5, 5.1  # Zipf frequencies
SYMBOL_TYPES = ("gene", "cell_line")
NUMERAL = re.compile(r"[IVX]{1,3}")
LONG_NAME = 8  # characters; a shorter one is shared by chance


def drop_vague(concepts: list[Concept]) -> Counter[str]:
    """Change the concepts in place, and count the dropped names by reason."""
    dropped = Counter[str]()
    function_words, everyday_words = _common_words(FUNCTION_WORD), _common_words(EVERYDAY_WORD)
    sharers = Counter((c.type, c.taxon, name) for c in concepts for name in {name.lower() for name, _ in c.synonyms})
    sites = _names(concept for concept in concepts if concept.type == "anatomy")
    organisms = _names(concept for concept in concepts if concept.type == "organism" and concept.synonyms)

    def reason(concept: Concept, name: str, scope: Scope) -> str | None:
        type, lower = concept.type, name.lower()
        if name in (everyday_words if type == "disease" else function_words) and (type, lower) != ("organism", "man"):
            return "is a function word"
        if (len(name) == 1 and not _is_basic(concept)) or (type in SYMBOL_TYPES and NUMERAL.fullmatch(name)):
            return "is a letter or a numeral"
        if sharers[type, concept.taxon, lower] > MOST_SHARERS and scope != Scope.PREFERRED:
            return "is shared by many concepts"
        loose = type == "disease" and scope == Scope.RELATED and not name.isupper()
        if loose and (lower in sites or (lower in organisms and len(name) >= LONG_NAME)):
            return "is a disease's site or cause"  # Mondo has "skin" for skin neoplasm
        return None

    for concept in concepts:
        # An ontology's label stays, but a symbol or a genus such as "for" gives way to the next best name.
        if concept.type in (*SYMBOL_TYPES, "organism") and (why := reason(concept, concept.name, Scope.PREFERRED)):
            dropped[why] += 1
            concept.name = ""
        reasons = [reason(concept, *synonym) for synonym in concept.synonyms]
        dropped.update(filter(None, reasons))
        concept.synonyms = [synonym for synonym, why in zip(concept.synonyms, reasons, strict=True) if not why]
    return dropped


def _is_basic(concept: Concept) -> bool:
    """An element, or a chemical known well enough to be a MeSH heading, as the amino acids are."""
    heading = any(xref.startswith("MESH:D") for xref in concept.xrefs)
    return concept.type == "chemical" and (heading or concept.name.endswith(" atom"))


def _names(concepts: Iterable[Concept]) -> set[str]:
    return {name.lower() for concept in concepts for name in (concept.name, *(name for name, _ in concept.synonyms))}


def _common_words(zipf: float) -> set[str]:
    import wordfreq

    words = [word for word in wordfreq.top_n_list("en", 1000) if wordfreq.zipf_frequency(word, "en") >= zipf]
    return {form for word in words if len(word) > 1 for form in (word, word.title())}
