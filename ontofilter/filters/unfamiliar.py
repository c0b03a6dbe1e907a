"""Scores for names that training never saw: the generalist's, raised where a name can hardly mean anything else."""

import numpy as np

from ontofilter.arrays import Array
from ontofilter.features.evidence import beside
from ontofilter.features.rivals import LONGER_LEFT, strongest
from ontofilter.features.sets import feature_matrix
from ontofilter.features.view import View
from ontofilter.filters.classifiers import Mlp, probability
from ontofilter.lexicon.candidates import DICTIONARY, EXPANDED, INTERRUPTED, SHORT_FORM
from ontofilter.lexicon.phrases import CODED, COMMON, INFLECTED
from ontofilter.machine import compiled
from ontofilter.text.vocabulary import one_of

TRUSTED = 0.7  # the least score of a distinctive name; above any tuned threshold
CHOSEN = 0.5  # and that of an ordinary word which someone has put on a short list
FUNCTION_WORD = 58  # ten times the Zipf frequency
BEFORE_VERB = one_of("may might can could will would should must not to we they also")


def unfamiliar_scores(view: View, generalist: Mlp, vouched: Array, chosen: Array) -> Array:
    """A name that is `vouched` for counts as distinctive, however common a word it is.

    The generalist has learned from whole ontologies, where an ordinary word is mostly a collision. One that was
    `chosen` for a short list is mostly meant, unless it stands as a verb or a function word.
    """
    heads, tokens = view.spans.heads, view.tokens
    named = (heads["level"] <= INFLECTED) & (heads["routes"] & (DICTIONARY | SHORT_FORM) != 0)
    named |= heads["routes"] & (EXPANDED | INTERRUPTED) != 0  # a short form and its neighbours spell the name
    score = probability(generalist.log_odds(feature_matrix(view, generalist.features))).astype(np.float64)
    context = strongest(view, named).values, tokens.table, tokens.vocabulary.column(BEFORE_VERB)
    _trust(score, heads, view.phrases, named, vouched, chosen, *context)
    return score


@compiled
def _trust(
    score: Array,
    spans: Array,
    phrases: Array,
    named: Array,
    vouched: Array,
    chosen: Array,
    around: Array,
    tokens: Array,
    before_verb: Array,
) -> None:
    for span in range(len(spans)):
        phrase, previous = phrases[span], tokens[beside(tokens, spans[span].first, -1)]
        if around[span, LONGER_LEFT]:  # as "cancer" is in "breast cancer"; the longer name is to win
            score[span] = min(score[span], TRUSTED)
        elif named[span]:
            unusual = phrase.zipf < COMMON or phrase.gaps > 0 or phrase.flags & CODED > 0
            distinctive = (unusual and phrase.length > 2) or (vouched[span] and phrase.length > 3)
            is_verb = previous.block > 0 and before_verb[previous.word] > 0
            meant = chosen[span] and phrase.length > 2 and phrase.zipf < FUNCTION_WORD and not is_verb
            least = TRUSTED if distinctive or spans[span].routes & SHORT_FORM else CHOSEN * meant
            score[span] = least + (1 - least) * score[span]
