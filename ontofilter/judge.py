"""The second stage: score a batch's candidates and settle which of them stand."""

from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array
from ontofilter.edits import without
from ontofilter.features.spans import Spans
from ontofilter.features.view import View
from ontofilter.filters.classifiers import Classifier
from ontofilter.filters.overlaps import winners
from ontofilter.filters.steps import link, pass_gate, run_taggers, with_tagged
from ontofilter.filters.unfamiliar import unfamiliar_scores
from ontofilter.lexicon.candidates import distinct
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.propose import Proposal
from ontofilter.machine import compiled
from ontofilter.model import Model
from ontofilter.standing import FAMILIAR, UNLABELLED, USERS, Standing
from ontofilter.text.vocabulary import base_form

DISPLACING = 0.2  # a user's concept that scores this much, or the threshold, takes the place of the model's


class Verdicts(NamedTuple):
    view: View
    classifier: Classifier
    score: Array
    stands: Array  # no rival has displaced the span, whatever the threshold
    wanted: Array  # the caller asked for it


class Judge:
    """Concepts that training covered go to the model's filter, and all others to its generalist."""

    def __init__(self, model: Model, lexicon: Lexicon, types: tuple[str, ...], at_home: bool) -> None:
        self.model, self.lexicon, self._at_home = model, lexicon, at_home
        self._standing = Standing(model.manifest, lexicon, types)

    def __call__(self, proposal: Proposal, threshold: float, wanted: Array, banned: Array) -> list[Verdicts]:
        """`wanted` holds base forms that are scored however hopeless, and `banned` the `banned_keys` to leave out."""
        candidates = without(proposal.candidates, banned)
        standing = self._standing(candidates, proposal.tokens)
        familiar, verdicts = candidates.compress(standing == FAMILIAR), []
        if len(proposal.tokens) and (self._at_home or len(familiar)):
            verdicts.append(self._familiar(proposal, familiar, wanted, banned))
        for kind in (UNLABELLED, USERS):
            if len(own := candidates.compress(standing == kind)):
                new = self._unfamiliar(proposal, own, wanted)
                for old in verdicts:
                    sides = [(side.view.spans.heads, side.score, side.stands) for side in (old, new)]
                    _reconcile(*sides[0], *sides[1], float(threshold), kind == USERS)
                verdicts.append(new)
        return verdicts

    def _view(self, proposal: Proposal, candidates: Array) -> View:
        return View(proposal, self.lexicon, self.model.knowledge, Spans(distinct(candidates, len(self.lexicon.types))))

    def _familiar(self, proposal: Proposal, candidates: Array, wanted: Array, banned: Array) -> Verdicts:
        model, tagging = self.model, None
        if model.taggers:
            tagging = run_taggers(model.taggers, proposal, self.lexicon)
            candidates = without(with_tagged(candidates, tagging, proposal, self.lexicon), banned)
        view = self._view(proposal, candidates)
        view.tagging = tagging
        view = pass_gate(view, model.gate, _among(view, wanted))
        link(view, model.linker)
        score = model.filter.scores(view)
        return Verdicts(view, model.filter.classifier, score, winners(view.chosen, score), _among(view, wanted))

    def _unfamiliar(self, proposal: Proposal, candidates: Array, wanted: Array) -> Verdicts:
        view = self._view(proposal, candidates)
        link(view, self.model.linker)
        spans, rows = view.spans, view.spans.rows
        masked = (self._standing.masked.find(rows["id"]) >= 0) & ~self.lexicon.is_users(rows["concept"])
        chosen = self._standing.is_short_list[rows["source"]]
        score = unfamiliar_scores(view, self.model.generalist, spans.any(masked), spans.any(chosen))
        stands = winners(view.chosen, score, listed=True)
        return Verdicts(view, self.model.generalist, score, stands, _among(view, wanted))


def _among(view: View, base_forms: Array) -> Array:
    if not len(base_forms):
        return np.zeros(len(view.spans), bool)
    return np.isin(view.tokens.keys(base_form, view.spans.heads["first"], view.spans.heads["last"]), base_forms)


@compiled
def _reconcile(
    old: Array,
    old_score: Array,
    old_stands: Array,
    new: Array,
    new_score: Array,
    new_stands: Array,
    threshold: float,
    users: bool,
) -> None:
    """Settle newer verdicts against earlier ones.

    A user's concept is at least as likely as what the model sees in the same words, and takes its place.
    An unlabelled concept gives way to a kept mention of the same words, or to one of its type that holds it.
    """
    begin = end = 0
    for number in range(len(new)):
        span = new[number]
        while begin < len(old) and old[begin].last < span.first:
            begin += 1
        while end < len(old) and old[end].first <= span.first:
            end += 1
        for other in range(begin, end):
            same = old[other].first == span.first and old[other].last == span.last
            if users and same:
                new_score[number] = max(new_score[number], old_score[other])
            elif not users and old_stands[other] and old_score[other] >= threshold and old[other].last >= span.last:
                new_stands[number] &= not same and old[other].type != span.type
        if users and new_stands[number] and new_score[number] >= min(threshold, DISPLACING):
            for other in range(begin, end):
                old_stands[other] &= old[other].first != span.first or old[other].last != span.last
