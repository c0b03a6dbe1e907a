"""The steps from candidates to scores, which training and use share: gate, link, classify, calibrate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ontofilter.arrays import Array
from ontofilter.features.linking import link_features
from ontofilter.features.sets import feature_matrix
from ontofilter.features.view import View
from ontofilter.filters.classifiers import Classifier, Mlp, probability
from ontofilter.filters.contenders import with_contenders
from ontofilter.lexicon.candidates import MOST, OPENING, from_token, in_order
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.lookup import Lookup
from ontofilter.lexicon.propose import GENE, Proposal, inherited
from ontofilter.machine import compiled
from ontofilter.taggers import Taggers, Tagging
from ontofilter.text.hashing import mix
from ontofilter.text.numbering import empty_slots, enter

HOPELESS = 0.03  # the gate's score below which a span gets no closer look
PROMISING = 0.12  # and that from which one without a concept is worth a search for near names
# In doubt, a namesake or a broader concept serves users better than no identifier, or that of a span's first words.
HANDICAP = 0.45


def run_taggers(taggers: Taggers, proposal: Proposal, lexicon: Lexicon) -> Tagging:
    return taggers.run(proposal.tokens, Lookup.of(proposal.tokens, lexicon, proposal.matches), proposal.short_forms)


def with_tagged(candidates: Array, tagging: Tagging, proposal: Proposal, lexicon: Lexicon) -> Array:
    """Add the spans that taggers propose, and their short forms, without a concept."""
    tagged = in_order(tagging.proposals(lexicon.unlinked))
    return in_order(candidates, tagged, inherited(tagged, proposal.short_forms))


def pass_gate(view: View, gate: Mlp | None, wanted: Array | bool = False) -> View:
    """The spans that are not hopeless, and any that are `wanted` all the same, with all their rival concepts."""
    score = np.ones(len(view.spans), np.float32)
    if gate:
        score = probability(gate.log_odds(feature_matrix(view, gate.features)))
    kept = (score >= HOPELESS) | wanted
    spans = with_contenders(view.spans, kept, score >= PROMISING, view.proposal, view.lexicon)
    return view.narrowed(kept.nonzero()[0], spans, score)


def contested_rows(view: View) -> Array:
    return (view.spans.sizes > 1).repeat(view.spans.sizes).nonzero()[0]


def link(view: View, linker: Mlp) -> None:
    """Choose each span's concept."""
    spans, rows = view.spans, contested_rows(view)
    view.choice, view.link_score = np.empty(len(spans), np.int64), np.ones(len(spans.rows), np.float32)
    if len(rows):
        view.link_score[rows] = probability(linker.log_odds(link_features(view, rows).select(linker.features)))
        _even_out(view.link_score, rows, spans.rows, spans.owner, view.keys, *_room(len(rows)))
    _choose(view.choice, view.link_score, spans.rows, spans.bounds)
    _follow_long_forms(
        view.choice, spans.heads, spans.rows, spans.bounds, view.keys, view.proposal.short_forms.definitions
    )


def _room(rows: int) -> tuple[Array, Array]:
    return empty_slots(rows), np.zeros((rows, 2))


@compiled
def _even_out(score: Array, chosen: Array, rows: Array, owner: Array, keys: Array, slots: Array, sums: Array) -> None:
    """A term mostly has one sense in a document, so each use meets the mean of all half-way."""
    for summing in (True, False):
        for position, row in enumerate(chosen):
            sense = enter(slots, mix(keys[owner[row]].term, rows[row].id), position)
            if summing:
                sums[sense, 0], sums[sense, 1] = sums[sense, 0] + score[row], sums[sense, 1] + 1
            else:
                score[row] = (score[row] + sums[sense, 0] / sums[sense, 1]) / 2


@compiled
def _choose(choice: Array, score: Array, rows: Array, bounds: Array) -> None:
    """Equal scores are settled by the identifier, never by the order of a list."""
    for span in range(len(choice)):
        best = bounds[span]
        for row in range(bounds[span], bounds[span + 1]):
            if bounds[span + 1] - bounds[span] > 1 and (not rows[row].id or rows[row].routes & ~MOST == OPENING):
                score[row] *= HANDICAP
            if score[row] > score[best] or (score[row] == score[best] and rows[row].id < rows[best].id):
                best = row
        choice[span] = best


@compiled
def _follow_long_forms(
    choice: Array, spans: Array, rows: Array, bounds: Array, keys: Array, definitions: Array
) -> None:
    """A short form names what its long form names. A gene's species may still differ from use to use."""
    for short in range(len(spans)):
        if keys[short].definition >= 0 and spans[short].type != GENE:
            defined = definitions[keys[short].definition]
            for long in range(from_token(spans, defined.long_first), from_token(spans, defined.long_first + 1)):
                for row in range(bounds[short], bounds[short + 1]):
                    if spans[long].last == defined.long_last and 0 < rows[row].id == rows[choice[long]].id:
                        choice[short] = row


@dataclass
class Filter:
    """A classifier, with a slope and an offset for each type that make its log odds true ones."""

    classifier: Classifier
    calibration: Mapping[str, Sequence[float]]

    def scores(self, view: View) -> Array:
        log_odds = self.classifier.log_odds(feature_matrix(view, self.classifier.features))
        return calibrated(view, log_odds, self.calibration)


def calibrated(view: View, log_odds: Array, calibration: Mapping[str, Sequence[float]]) -> Array:
    lines = np.array([calibration.get(name, (1.0, 0.0)) for name in view.lexicon.types])
    slope, offset = lines.take(view.spans.heads["type"], axis=0).T
    return probability(slope * log_odds + offset)
