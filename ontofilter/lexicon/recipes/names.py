"""Find the one concept that has a name."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from ontofilter.lexicon.concept import Concept, Scope


def plain_key(name: str) -> str:
    """Stricter than matching: phenols are not phenol, and (-)-menthol is not menthol."""
    return name.lower().replace("-", " ")


class Names:
    def __init__(self, concepts: Iterable[Concept], key: Callable[[str], str] = plain_key) -> None:
        self.key = key
        self.owners: defaultdict[str, list[tuple[Scope, Concept]]] = defaultdict(list)
        for concept in concepts:
            for name, scope in [(concept.name, Scope.PREFERRED), *concept.synonyms]:
                self.owners[key(name)].append((scope, concept))

    def best(self, name: str, worst: Scope = Scope.RELATED) -> list[Concept]:
        """The concepts that have this name with the best scope, if that is no worse than `worst`."""
        owners = self.owners.get(self.key(name), ())
        best = min([worst, *(scope for scope, _ in owners)])
        return list({concept.id: concept for scope, concept in owners if scope == best}.values())

    def only(self, name: str, worst: Scope = Scope.RELATED) -> Concept | None:
        found = self.best(name, worst)
        return found[0] if len(found) == 1 else None


def all_names(concept: Concept) -> list[tuple[str, Scope]]:
    """As synonyms for another concept."""
    return [(concept.name, Scope.EXACT), *concept.synonyms]
