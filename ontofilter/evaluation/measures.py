"""The exact measures of the benchmarks. Predicted documents are in the examples' order."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from ontofilter.corpora.craft import ONTOLOGIES, TEN
from ontofilter.corpora.example import Example
from ontofilter.document import Document, Mention
from ontofilter.evaluation.counts import Counts, share
from ontofilter.evaluation.matching import ALL, Equivalents, Outcome, by_type, match, same_concept, score

BINS = 10


class Pooled(NamedTuple):
    spans: Counts
    right_identifier: float
    calibration_error: float
    right_without_families: float  # a family's gold identifiers are those of its members


def craft_span(examples: Sequence[Example], predicted: Sequence[Document]) -> Counts:
    """Distinct spans without type or identifier, over the ten ontologies."""
    return _compare(examples, predicted, {ONTOLOGIES[ontology] for ontology in TEN}, lambda mention: mention.parts)


def craft_concept(
    examples: Sequence[Example], predicted: Sequence[Document], current: Callable[[str], str] = str
) -> dict[str, Counts]:
    """Span and `current` identifier by ontology, and over all but PR, which is scored by span and type."""
    current = cache(current)

    def key(mention: Mention) -> Hashable:
        return mention.parts, current(mention.id) if mention.id and mention.type != "gene" else None

    counts = {ontology: _compare(examples, predicted, {ONTOLOGIES[ontology]}, key) for ontology in TEN}
    return counts | {ALL: sum((own for ontology, own in counts.items() if ontology != "PR"), Counts())}


def strict(examples: Sequence[Example], predicted: Sequence[Document]) -> dict[str, Counts]:
    """Spans without credit for alternatives. With that credit, `score` is BC2GM's official measure."""
    return score([replace(example, accepted=[]) for example in examples], predicted)


def pooled(
    examples: Sequence[Example],
    predicted: Sequence[Document],
    type: str,
    corpora: Collection[str],
    equivalents: Equivalents,
) -> Pooled:
    """One type over several corpora. `equivalents` is empty for a concept that the dictionary lacks."""
    chosen = [number for number, example in enumerate(examples) if example.corpus in corpora]
    own = [replace(examples[number], types=examples[number].types & {type}) for number in chosen]
    outcomes, equivalents = match(own, [predicted[number] for number in chosen]), cache(equivalents)
    linkable = [
        (same_concept(gold, found, equivalents), (gold.start, gold.end) in own[number].families)
        for number, gold, found in outcomes
        if gold and gold.id and found and any(map(equivalents, (gold.id, *gold.xrefs)))
    ]
    right, single = [right for right, _ in linkable], [right for right, is_family in linkable if not is_family]
    rates = share(sum(right), len(right)), calibration_error(outcomes), share(sum(single), len(single))
    return Pooled(by_type(outcomes)[ALL], *rates)


def calibration_error(outcomes: Iterable[Outcome]) -> float:
    """The gap between mean score and share right in ten equally wide bins of the predictions, weighted by size."""
    scored = [(own.score, gold is not None) for _, gold, own in outcomes if own and own.score is not None]
    scores, right = np.array(scored, float).reshape(-1, 2).T
    gaps = np.bincount((scores * BINS).astype(int).clip(0, BINS - 1), scores - right)
    return share(float(np.abs(gaps).sum()), len(scores))


def _compare(
    examples: Sequence[Example], predicted: Sequence[Document], types: set[str], key: Callable[[Mention], Hashable]
) -> Counts:
    def keys(document: Document) -> set[Hashable]:
        return {key(mention) for mention in document.mentions if mention.type in types}

    pairs = zip(examples, predicted, strict=True)
    return sum((Counts.of_sets(keys(example.document), keys(document)) for example, document in pairs), Counts())
