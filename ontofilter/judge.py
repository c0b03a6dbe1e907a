"""The second stage: score a batch's candidates and settle which of them stand."""

from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, among
from ontofilter.features.spans import Spans, greatest_in_group
from ontofilter.features.view import View
from ontofilter.filters.classifiers import Classifier
from ontofilter.filters.overlaps import winners
from ontofilter.filters.steps import link, pass_gate, run_taggers, with_tagged
from ontofilter.filters.unfamiliar import unfamiliar_scores
from ontofilter.lexicon.candidates import Candidates, span_order
from ontofilter.lexicon.concept import Scope
from ontofilter.lexicon.lexicon import Lexicon, Role
from ontofilter.lexicon.propose import Proposal, distinct
from ontofilter.model import Model
from ontofilter.text.hashing import combine, hash_names
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import base_form

FAMILIAR, UNLABELLED, USERS, UNWANTED = range(4)
SHORT_LIST = 1000  # concepts
SHORTEST_FUNCTION = 8  # characters; in a partly labelled type, shorter names are symbols of something else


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
        manifest = model.manifest
        known = np.isin(lexicon.sources, manifest.sources) | (lexicon.source_roles == Role.LEARNED)
        self._users_source = (lexicon.source_roles == Role.TERMS) | ~known
        sizes = [len(index.concepts) for index in lexicon.indexes for _ in index.sources]
        self._short_source = self._users_source & (np.array(sizes, np.int64) <= SHORT_LIST)
        untrained = [UNLABELLED if name in types else UNWANTED for name in lexicon.types]
        self._trained = np.isin(lexicon.types, manifest.types)
        self._by_type = np.where(self._trained, FAMILIAR, untrained)
        self._partly_labelled = np.isin(lexicon.types, list(manifest.labelled_ids))
        self._labelled = np.sort(hash_names(*(id for ids in manifest.labelled_ids.values() for id in ids)))
        self._unlabelled = np.sort(hash_names(*manifest.unlabelled_ids))

    def __call__(self, proposal: Proposal, threshold: float, wanted: Array, banned: Array) -> list[Verdicts]:
        """`wanted` holds base forms that are scored however hopeless, and `banned` the `row_keys` to leave out."""
        candidates = self._allowed(proposal.candidates, banned)
        standing = self._standing(candidates, proposal.tokens)
        verdicts = []
        if len(proposal.tokens) and (self._at_home or (standing == FAMILIAR).any()):
            verdicts.append(self._familiar(proposal, candidates.take(standing == FAMILIAR), wanted, banned))
        for kind in (UNLABELLED, USERS):
            if (standing == kind).any():
                verdicts.append(self._unfamiliar(proposal, candidates.take(standing == kind), wanted))
                _reconcile(verdicts, threshold, users=kind == USERS)
        return verdicts

    def _familiar(self, proposal: Proposal, candidates: Candidates, wanted: Array, banned: Array) -> Verdicts:
        model, lexicon, tagging = self.model, self.lexicon, None
        if model.taggers:
            tagging = run_taggers(model.taggers, proposal, lexicon)
            candidates = self._allowed(with_tagged(candidates, tagging, lexicon), banned)
        view = View(proposal, lexicon, model.knowledge, Spans.group(distinct(candidates, lexicon)), tagging)
        view = pass_gate(view, model.gate, _among(view, wanted))
        link(view, model.linker)
        score = model.filter.scores(view)
        return Verdicts(view, model.filter.classifier, score, winners(view.chosen, score), _among(view, wanted))

    def _unfamiliar(self, proposal: Proposal, candidates: Candidates, wanted: Array) -> Verdicts:
        view = View(proposal, self.lexicon, self.model.knowledge, Spans.group(distinct(candidates, self.lexicon)))
        link(view, self.model.linker)
        masked = among(view.row_ids, self._unlabelled) & ~self.lexicon.is_users(view.spans.rows.concept)
        chosen = self._short_source[view.row_facts["source"]]
        score = unfamiliar_scores(view, self.model.generalist, view.spans.any(masked), view.spans.any(chosen))
        stands = winners(view.chosen, score, listed=True)
        return Verdicts(view, self.model.generalist, score, stands, _among(view, wanted))

    def _standing(self, candidates: Candidates, tokens: Tokens) -> Array:
        facts = self.lexicon.facts(candidates.concept)
        standing = self._by_type[candidates.type]
        partly = np.flatnonzero(self._partly_labelled[candidates.type])
        partly = partly[~among(facts["id"][partly], self._labelled)]
        length = tokens.end[candidates.last[partly]] - tokens.start[candidates.first[partly]]
        standing[partly] = np.where(length >= SHORTEST_FUNCTION, UNLABELLED, UNWANTED)
        standing[(standing == FAMILIAR) & among(facts["id"], self._unlabelled)] = UNLABELLED
        standing[(standing == UNLABELLED) & self._trained[candidates.type] & (candidates.scope > Scope.EXACT)] = (
            UNWANTED
        )
        standing[self._users_source[facts["source"]]] = USERS
        kinds: Array = standing
        return kinds

    def _allowed(self, candidates: Candidates, banned: Array) -> Candidates:
        if not len(banned):
            return candidates
        return candidates.take(~np.isin(row_keys(candidates, self.lexicon.ids(candidates.concept)), banned))


def row_keys(candidates: Candidates, ids: Array) -> Array:
    return combine(combine(candidates.span_keys(), candidates.type), ids)


def _among(view: View, base_forms: Array) -> Array:
    if not len(base_forms):
        return np.zeros(len(view.spans), bool)
    return np.isin(view.tokens.keys(base_form, view.spans.first, view.spans.last), base_forms)


def _reconcile(verdicts: list[Verdicts], threshold: float, users: bool) -> None:
    """Settle the newest verdicts against the earlier ones.

    A user's concept is at least as likely as what the model sees in the same words, and takes its place.
    An unlabelled concept gives way to a kept mention of the same words, or to one of its type that holds it.
    """
    *earlier, new = verdicts
    spans = new.view.spans
    for old in earlier:
        old_spans = old.view.spans
        pair, other = old_spans.heads.around(spans.first, spans.last)
        same = span_order(spans.first[pair], spans.last[pair]) == span_order(old_spans.first, old_spans.last)[other]
        if users:
            seen = greatest_in_group(pair[same], old.score[other[same]].astype(np.float32), len(spans))
            np.maximum(new.score, seen, out=new.score)
            old.stands[other[same & new.stands[pair] & (new.score[pair] >= min(threshold, 0.2))]] = False
        else:
            rival = same | (spans.type[pair] == old_spans.type[other])
            new.stands[pair[rival & old.stands[other] & (old.score[other] >= threshold)]] = False
