"""The second pass of the character tagger."""

import math
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, joined
from ontofilter.machine import compiled
from ontofilter.taggers.attributes import gram_attributes
from ontofilter.taggers.weights import UNIT, Weights
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import PUNCTUATION

WORTH_RESCORING, SIGNALS = 0.02, 7


class Rescorer(NamedTuple):
    """Reads a span's characters across its tokens, as a name and as one of the HMM's mistakes."""

    weights: Weights
    coefficients: Array

    def __call__(self, tokens: Tokens, lattice: Array, tagger: int) -> Array:
        """The lattice with one tagger's spans rescored, and without those that are not worth it."""
        others = lattice["tagger"] != tagger
        own = lattice.compress(~others & (lattice["confidence"] >= WORTH_RESCORING))
        _rescore(own, self.signals(tokens, own), self.coefficients)
        return joined([lattice.compress(others), own])

    def signals(self, tokens: Tokens, spans: Array) -> Array:
        sums, signals = np.zeros((len(spans), self.weights.width), np.int16), np.empty((len(spans), SIGNALS))
        grams = gram_attributes(tokens.codes, tokens["start"][spans["first"]], tokens["end"][spans["last"]])
        self.weights.add(sums, np.arange(len(spans)), grams)
        _signals(signals, spans, tokens.table, sums)
        return signals


@compiled
def _signals(signals: Array, spans: Array, tokens: Array, sums: Array) -> None:
    for row in range(len(spans)):
        first, last, probability = spans[row].first, spans[row].last, spans[row].confidence
        ratio, size = sums[row, 0] * UNIT, tokens[last].end - tokens[first].start
        signals[row, 0], signals[row, 1] = 1, math.log(probability / (1.001 - probability))
        signals[row, 2], signals[row, 3], signals[row, 4] = ratio / math.sqrt(size), ratio / size, math.log(size)
        signals[row, 5] = tokens[first].attached and tokens[first - 1].kind != PUNCTUATION
        signals[row, 6] = tokens[last + 1].attached and tokens[last + 1].kind != PUNCTUATION


@compiled
def _rescore(spans: Array, signals: Array, coefficients: Array) -> None:
    for row in range(len(spans)):
        log_odds = 0.0
        for signal in range(SIGNALS):
            log_odds += signals[row, signal] * coefficients[signal]
        spans[row].confidence = 1 / (1 + math.exp(-log_odds))
