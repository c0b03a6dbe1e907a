"""The steps from candidates to scores, which training and use share: gate, link, classify, calibrate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ontofilter.arrays import Array, join, run_starts
from ontofilter.features.linking import link_features
from ontofilter.features.sets import as_matrix, feature_matrix
from ontofilter.features.view import View
from ontofilter.filters.classifiers import Classifier, Mlp, probability
from ontofilter.filters.contenders import unlinked_rows, with_contenders
from ontofilter.lexicon.candidates import NEAR, Candidates, Route, span_order
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.propose import GENE, Proposal
from ontofilter.taggers import Taggers, Tagging

HOPELESS = 0.03  # the gate's score below which a span gets no closer look
PROMISING = 0.12  # and that from which one without a concept is worth a search for near names
UNLINKED_HANDICAP = 0.6  # where the species is in doubt, a namesake serves users better than no identifier


def run_taggers(taggers: Taggers, proposal: Proposal, lexicon: Lexicon) -> Tagging:
    lookup = lexicon.evidence(proposal.tokens, proposal.dictionary_matches)
    return taggers.run(proposal.tokens, lookup, proposal.short_forms.definitions)


def with_tagged(candidates: Candidates, tagging: Tagging, lexicon: Lexicon) -> Candidates:
    """Add the spans that taggers propose, without a concept."""
    first, last, type = (column.astype(np.int64) for column in tagging.proposals())
    spans = unlinked_rows(Candidates.of(first, last, type=type), lexicon, Route.TAGGER)
    spans = spans.take(spans.concept >= 0)
    return Candidates.concatenate([candidates, spans]).sorted()


def pass_gate(view: View, gate: Mlp | None, wanted: Array | bool = False) -> View:
    """The spans that are not hopeless, and any that are `wanted` all the same, with all their rival concepts."""
    score = np.ones(len(view.spans), np.float32)
    if gate:
        score = probability(gate.log_odds(feature_matrix(view, gate.features)))
    kept = (score >= HOPELESS) | wanted
    spans = with_contenders(view.spans.select(kept), score[kept] >= PROMISING, view.proposal, view.lexicon)
    return view.narrowed(kept, spans, score)


def contested_rows(view: View) -> Array:
    return np.flatnonzero(np.bincount(view.spans.owner)[view.spans.owner] > 1)


def link(view: View, linker: Mlp) -> None:
    """Choose each span's concept. Equal scores are settled by the identifier, never by the order of a list."""
    rows, score = contested_rows(view), np.ones(view.spans.rows.size, np.float32)
    if len(rows):
        features = link_features(view, rows)
        score[rows] = probability(linker.log_odds(as_matrix([features[name] for name in linker.features])))
        named = ~view.spans.any(view.spans.rows.routes & NEAR)[view.spans.owner[rows]]
        score[rows[named & (view.row_ids[rows] == 0)]] *= UNLINKED_HANDICAP
    order = np.arange(len(score))
    order[rows] = rows[np.lexsort((view.row_ids[rows], -score[rows], view.spans.owner[rows]))]
    view.choice, view.link_score = order[run_starts(view.spans.owner)], score
    _follow_long_forms(view)


def _follow_long_forms(view: View) -> None:
    """A short form names what its long form names. A gene's species may still differ from use to use."""
    spans, defined = view.spans, view.proposal.short_forms.definitions
    rows = np.flatnonzero((view.definition[spans.owner] >= 0) & (spans.rows.type != GENE) & (view.row_ids != 0))
    definition = view.definition[spans.owner[rows]]
    long_forms = span_order(defined.long_first[definition], defined.long_last[definition])
    row, long = join(long_forms, span_order(spans.first, spans.last))
    agreeing = rows[row[view.row_ids[rows[row]] == view.row_ids[view.choice[long]]]]
    view.choice[spans.owner[agreeing]] = agreeing


@dataclass
class Filter:
    """A classifier, with a slope and an offset for each type that make its log odds true ones."""

    classifier: Classifier
    calibration: Mapping[str, Sequence[float]]

    def scores(self, view: View) -> Array:
        log_odds = self.classifier.log_odds(feature_matrix(view, self.classifier.features))
        return calibrated(view, log_odds, self.calibration)


def calibrated(view: View, log_odds: Array, calibration: Mapping[str, Sequence[float]]) -> Array:
    lines = np.array([calibration.get(name, (1, 0)) for name in view.lexicon.types], np.float64)
    slope, offset = lines[view.spans.type].T
    return probability(slope * log_odds + offset)
