"""MeSH's names as prose has them: "Leukemia, Myeloid, Acute" is acute myeloid leukemia."""

import re
from collections import Counter
from collections.abc import Iterable

from ontofilter.lexicon.concept import Concept, Scope

WORD = re.compile(r"\b[A-Za-z][a-z]+\b")
MODIFIER = re.compile(r"(?!(?i:type|with|and|or|due|susceptibility|member|subfamily|group)\b)[\w' -]*[^\W\d]{2}")
STAYS_BEHIND = re.compile(r"(?i)\b(?:salt|ester|combination|isomer|labeled|type|form|to|of|and|subunit|polymer)\b")
SPECIES = re.compile(r", (human|mouse|rat|zebrafish|bacteria|plant|[a-z]+ virus|[A-Z][a-z]*(?: [\w-]+){0,4})$")
# "TP53 protein" and "importin alpha 5 protein" are whole without the last word; "prion protein" is not.
NEEDLESS_PROTEIN = re.compile(
    r"(^\S+(?<!prion)(?<!ing)(?<!ted)(?<!like)|(?:\d\w*|\b[A-Z]\w*[A-Z]|\b[A-Z]|ase|in|[ct]or|ptor|porter|gen|unit|alpha|beta|gamma|\)))"
    r" protein$"
)


def without_species(concept: Concept) -> str:
    """Turn each "Abc1 protein, mouse" of a supplementary record into "Abc1", and return the species."""
    if not concept.id.startswith("MESH:C") or not (species := SPECIES.search(concept.name)):
        return ""

    def bare(name: str) -> str:
        return NEEDLESS_PROTEIN.sub(r"\1", name.removesuffix(species[0]))

    concept.name = bare(concept.name)
    concept.synonyms = [(bare(name), scope) for name, scope in concept.synonyms]
    return species[1]


def natural_order(concept: Concept) -> None:
    """Turn inverted names round, in the order that one of the record's own names has if there is one."""
    names = [concept.name, *(name for name, _ in concept.synonyms)]
    if not any(", " in name for name in names):
        return
    natural = {_words(name): name for name in reversed(names) if ", " not in name}

    def turned(name: str) -> str:
        head, *modifiers = name.split(", ")
        if modifiers and (known := natural.get(_words(name))):
            return known
        if 0 < len(modifiers) <= 3 and all(MODIFIER.fullmatch(m) and not STAYS_BEHIND.search(m) for m in modifiers):
            return " ".join([*reversed(modifiers), head])
        return name

    concept.name = turned(concept.name)
    concept.synonyms = [(turned(name), scope) for name, scope in concept.synonyms]


def _words(name: str) -> tuple[str, ...]:
    return tuple(sorted(name.replace(",", "").lower().split()))


class Casing:
    """MeSH capitalises every word. Other terminologies show which words are proper names."""

    def __init__(self, concepts: Iterable[Concept]) -> None:
        self.counts = Counter(word for concept in concepts for word in WORD.findall(concept.name))

    def lower(self, concept: Concept) -> None:
        def word(found: re.Match[str]) -> str:
            written, lower = found[0], found[0].lower()
            capitals = self.counts[written]
            plain = self.counts[lower] + self.counts[lower.removesuffix("s")] > capitals
            unlike_eponym = concept.type == "chemical" or " " not in found.string
            return lower if len(written) > 2 and (plain or (not capitals and unlike_eponym)) else written

        concept.name = WORD.sub(word, concept.name)
        synonyms: list[tuple[str, Scope]] = [(WORD.sub(word, name), scope) for name, scope in concept.synonyms]
        concept.synonyms = synonyms
