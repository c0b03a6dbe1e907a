"""The order of a review's terms, and the earlier decisions among them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ontofilter.arrays import Array
from ontofilter.decisions import Decisions
from ontofilter.decisions.layout import EXAMPLES
from ontofilter.decisions.reading import Decision
from ontofilter.decisions.sense import ANY, Sense
from ontofilter.document import Document, batches
from ontofilter.errors import UsageError
from ontofilter.review.sightings import Sightings, each_citation_once, sight
from ontofilter.review.tally import Tally
from ontofilter.review.term import ConceptCount, Quote, Term

Order = Literal["best", "uncertain"]
DOUBT = 0.15  # what a score loses for resting on one mention


def support(score: Array, evidence: Array, is_kept: Array) -> Array:
    """A lower bound on the mean score, which rises with the evidence. What the filter never kept comes last."""
    merit: Array = score - DOUBT / np.sqrt(evidence) + 2 * is_kept
    return merit


def worth(score: Array, evidence: Array, is_kept: Array) -> Array:
    """How much a decision settles: the evidence, by the square of the chance that the filter is wrong."""
    merit: Array = np.minimum(score, 1 - score) ** 2 * evidence
    return merit


ORDERS: dict[str, Callable[[Array, Array, Array], Array]] = {"best": support, "uncertain": worth}


@dataclass
class Review:
    order: Order = "best"
    top: int | None = None
    per_document: bool = False
    decisions: Decisions | None = None
    terms: list[Term] = field(default_factory=list)
    concepts: list[ConceptCount] = field(default_factory=list)  # those with the most documents first
    documents: int = 0
    repeats: int = 0  # versions and copies of a citation, which were left out
    found: int = 0  # terms, before `top`
    settings: dict[str, str] = field(default_factory=dict)  # anything else that the file is to say of the run

    def __post_init__(self) -> None:
        if self.order not in ORDERS:
            raise UsageError(f"the order is {' or '.join(map(repr, ORDERS))}, not {self.order!r}")
        if self.top is not None and self.top < 1:
            raise UsageError(f"top is a number of terms from 1 up, not {self.top}")

    def fill(self, sightings: Iterable[Sightings]) -> "Review":
        """Rank what `sight` made of each batch, given in the order of the documents."""
        earlier = self.decisions.file.decisions if self.decisions is not None else {}
        concepts: dict[tuple[str, str], ConceptCount] = {}
        tally = Tally(self.decisions)
        for batch, counts in each_citation_once(sightings):
            self.documents += int(counts.sum())
            self.repeats += int((~counts).sum())
            tally.add(batch, counts)
            if self.per_document:
                self._take(tally, earlier, concepts, batch.documents[0].id)
                tally = Tally(self.decisions)
        self._take(tally, earlier, concepts, None)
        met = {term.sense for term in self.terms if term.decision}
        self.terms += [_unmet(decision) for sense, decision in earlier.items() if sense not in met]
        self.concepts = sorted(concepts.values(), key=lambda concept: (-concept.documents, -concept.mentions))
        return self

    def _take(
        self,
        tally: Tally,
        earlier: dict[Sense, Decision],
        concepts: dict[tuple[str, str], ConceptCount],
        document: str | None,
    ) -> None:
        decisions = [earlier.get(sense) for sense in tally.senses]
        ranked = self._ranked(tally)
        self.found += len(ranked)
        undecided = [n for n in ranked if (decision := decisions[n]) is None or not decision.verdict]
        shown = undecided[: self.top]
        shown += [n for n in undecided[len(shown) :] if decisions[n]]  # a note is never lost
        shown += [n for n in ranked if (decision := decisions[n]) and decision.verdict]
        for number, term in zip(shown, tally.terms(shown), strict=True):
            term.document = document
            self.terms.append(_as_decided(term, decision) if (decision := decisions[number]) else term)
        for concept in tally.concepts():
            total = concepts.setdefault((concept.type, concept.id), concept)
            if total is not concept:
                total.documents += concept.documents
                total.mentions += concept.mentions
                total.terms += [text for text in concept.terms if text not in total.terms]

    def _ranked(self, tally: Tally) -> list[int]:
        counts = tally.counts
        senses = np.flatnonzero(counts.documents)
        mentions = counts.kept[senses] + counts.dropped[senses]
        evidence = np.sqrt(counts.documents[senses] * mentions)  # mentions in one document say less than in several
        merit = ORDERS[self.order](counts.total[senses] / mentions, evidence, counts.kept[senses] > 0)
        ranked: list[int] = senses[np.lexsort((-evidence, -merit.round(9)))].tolist()
        return ranked


def rank(
    documents: Iterable[Document],
    order: Order = "best",
    top: int | None = None,
    per_document: bool = False,
    decisions: Decisions | None = None,
) -> Review:
    """Rank the terms of annotated documents, in all of them or within each.

    `top` limits the undecided terms. `decisions` are those that the recognizer obeyed; the review carries them over.
    """
    review = Review(order, top, per_document, decisions)
    return review.fill(sightings for batch in batches(documents) for sightings in sight(batch, per_document))


def _as_decided(term: Term, decision: Decision) -> Term:
    """The term as its earlier row had it, since its mentions may have been corrected or be of several senses."""
    cells, id = decision.cells, None if decision.sense.id in (ANY, "") else decision.sense.id
    term.decision, term.type = decision, cells["type"] or (term.type if id else decision.sense.type.strip(ANY))
    if term.id != id:
        term.id, term.name = id, cells["name"] or None
    if decision.is_typed:
        spellings = [term.text, *term.variants]
        term.text, term.long_form = cells["term"], cells["long_form"] or None
        term.variants = [spelling for spelling in spellings if spelling != term.text]
    return term


def _unmet(decision: Decision) -> Term:
    """The row of an earlier decision on a term that these documents do not have."""
    cells = decision.cells
    quotes = [quote for name in EXAMPLES if (quote := Quote.from_cell(cells[name]))]
    described = (cells["long_form"] or None, decision.sense.type.strip(ANY), None, None)
    return _as_decided(Term(decision.sense, cells["term"], [], *described, None, 0, 0, 0, quotes, ()), decision)
