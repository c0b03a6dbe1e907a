"""Scores for names that training never saw: the generalist's, raised where a name can hardly mean anything else."""

import numpy as np

from ontofilter.arrays import Array
from ontofilter.features.rivals import strongest
from ontofilter.features.sets import feature_matrix
from ontofilter.features.view import View
from ontofilter.filters.classifiers import Mlp, probability
from ontofilter.lexicon.candidates import Route
from ontofilter.lexicon.phrases import COMMON, INFLECTED
from ontofilter.text.vocabulary import one_of

TRUSTED = 0.7  # the least score of a distinctive name; above any tuned threshold
CHOSEN = 0.5  # and that of an ordinary word which someone has put on a short list
FUNCTION_WORD = 58  # ten times the Zipf frequency
BEFORE_VERB = one_of(*"may might can could will would should must not to we they also".split())


def unfamiliar_scores(view: View, generalist: Mlp, vouched: Array, chosen: Array) -> Array:
    """A name that is `vouched` for counts as distinctive, however common a word it is.

    The generalist has learned from whole ontologies, where an ordinary word is mostly a collision. One that was
    `chosen` for a short list is mostly meant, unless it stands as a verb or a function word.
    """
    rows, phrases = view.spans.rows, view.phrases
    named = view.spans.any((rows.level <= INFLECTED) & (rows.routes & int(Route.DICTIONARY | Route.SHORT_FORM) != 0))
    in_longer_name = strongest(view, named)["own_longer_left"] > 0  # as "cancer" is in "breast cancer"
    named &= ~in_longer_name
    unusual = (phrases["zipf"] < COMMON) | (phrases["gaps"] > 0) | phrases["coded"]
    distinctive = (unusual & (phrases["length"] > 2)) | (vouched & (phrases["length"] > 3))
    distinctive |= view.spans.any(rows.routes & int(Route.SHORT_FORM))
    meant = chosen & (phrases["length"] > 2) & (phrases["zipf"] < FUNCTION_WORD) & ~view.beside(BEFORE_VERB, -1)
    least = np.maximum(TRUSTED * distinctive, CHOSEN * meant) * named
    score = least + (1 - least) * probability(generalist.log_odds(feature_matrix(view, generalist.features)))
    capped: Array = np.where(in_longer_name, np.minimum(score, TRUSTED), score)  # so that the longer name wins
    return capped
