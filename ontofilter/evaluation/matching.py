"""Which gold mentions were found or missed, and which predictions are spurious."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from ontofilter.corpora.example import Example
from ontofilter.document import Document, Mention, Span
from ontofilter.evaluation.counts import Counts

Equivalents = Callable[[str], list[str]]  # the current identifiers for a retired one or a cross-reference
Level = Literal["span", "concept"]
Place = tuple[tuple[Span, ...], str]
ALL = "all"


class Outcome(NamedTuple):
    document: int  # its position among the examples
    gold: Mention | None  # None if the prediction is spurious
    predicted: Mention | None  # None if the gold mention was missed

    @property
    def mention(self) -> Mention:
        mention = self.gold or self.predicted
        assert mention
        return mention

    @property
    def kind(self) -> Literal["right", "spurious", "missed"]:
        return "spurious" if self.gold is None else "missed" if self.predicted is None else "right"


def no_equivalents(id: str) -> list[str]:
    return []


def score(
    examples: Sequence[Example],
    predicted: Sequence[Document],
    level: Level = "span",
    equivalents: Equivalents = no_equivalents,
) -> dict[str, Counts]:
    """The counts for each type and for `all`. The documents are in the examples' order."""
    return by_type(match(examples, predicted, level, equivalents))


def by_type(outcomes: Iterable[Outcome]) -> dict[str, Counts]:
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for outcome in outcomes:
        tally[outcome.mention.type][outcome.kind] += 1
    counts = {type: Counts(**tally[type]) for type in sorted(tally)}
    return counts | {ALL: sum(counts.values(), Counts())}


def match(
    examples: Sequence[Example],
    predicted: Sequence[Document],
    level: Level = "span",
    equivalents: Equivalents = no_equivalents,
) -> list[Outcome]:
    """An outcome for each distinct gold mention and each spurious prediction, of the types that are labelled.

    At the level of concepts, only the types and mentions for which the gold has identifiers count.
    """
    linked: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        linked[example.corpus].update(mention.type for mention in example.document.mentions if mention.id)
    equivalents, outcomes = cache(equivalents), []
    for number, (example, document) in enumerate(zip(examples, predicted, strict=True)):
        types = example.types - example.foreign
        if level == "span":
            pairs = _match_spans(example, document, types)
        else:
            pairs = _match_concepts(example, document, types & linked[example.corpus], equivalents)
        is_masked = _mask(example)
        outcomes += [Outcome(number, gold, own) for gold, own in pairs if gold or not (own and is_masked(own))]
    return outcomes


def same_concept(gold: Mention, predicted: Mention, equivalents: Equivalents) -> bool:
    """Whether the prediction has one of the gold identifiers, in its current form or as a cross-reference."""
    if not gold.id or not predicted.id:
        return False
    wanted, offered = {gold.id, *gold.xrefs}, {predicted.id, *predicted.xrefs}
    return bool(
        wanted & offered
        or any(predicted.id in equivalents(id) for id in wanted)
        or wanted.intersection(equivalents(predicted.id))
    )


def overlap(one: Mention, other: Mention) -> bool:
    return one.start < other.end and other.start < one.end


def by_place(mentions: Iterable[Mention], types: frozenset[str]) -> dict[Place, list[Mention]]:
    """For each span and type, a mention for each identifier, the best score first."""
    places: dict[Place, dict[str | None, Mention]] = {}
    for mention in sorted(mentions, key=_score, reverse=True):
        if mention.type in types:
            places.setdefault((mention.parts, mention.type), {}).setdefault(mention.id, mention)
    return {place: list(own.values()) for place, own in places.items()}


def _match_spans(
    example: Example, document: Document, types: frozenset[str]
) -> Iterator[tuple[Mention | None, Mention | None]]:
    gold, predicted = by_place(example.document.mentions, types), by_place(document.mentions, types)
    accepted = by_place(example.accepted, types)
    alternatives = [predicted[place][0] for place in accepted if place in predicted]
    for place, (mention, *_) in gold.items():
        finders = [other for other in alternatives if other.type == mention.type and overlap(mention, other)]
        yield mention, max(predicted.get(place, []) + finders, key=_score, default=None)
    yield from ((None, own[0]) for place, own in predicted.items() if place not in gold and place not in accepted)


def _match_concepts(
    example: Example, document: Document, types: frozenset[str], equivalents: Equivalents
) -> Iterator[tuple[Mention | None, Mention | None]]:
    gold, predicted = by_place(example.document.mentions, types), by_place(document.mentions, types)
    for place in gold | predicted:
        linked, offered = [mention for mention in gold.get(place, ()) if mention.id], predicted.get(place, [])
        for mention in linked:
            yield mention, next((own for own in offered if same_concept(mention, own, equivalents)), None)
        if linked or place not in gold:
            yield from ((None, own) for own in offered if not any(same_concept(m, own, equivalents) for m in linked))


def _mask(example: Example) -> Callable[[Mention], bool]:
    """Whether the corpus leaves it open if a mention is right."""
    covered = {(mask.type, offset) for mask in example.masked for offset in range(mask.start, mask.end)}

    def is_masked(mention: Mention) -> bool:
        labelled = example.labelled_ids.get(mention.type)
        if mention.id in example.masked_ids or (labelled is not None and mention.id and mention.id not in labelled):
            return True
        cells = ((type, offset) for type in ("", mention.type) for offset in range(mention.start, mention.end))
        return bool(covered) and not covered.isdisjoint(cells)

    return is_masked


def _score(mention: Mention) -> float:
    return 1.0 if mention.score is None else mention.score
