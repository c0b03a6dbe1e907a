"""Tokens as rows of scores, with empty rows between sentences so that no window reaches from one into the next."""

import numpy as np

from ontofilter.arrays import Array
from ontofilter.taggers.attributes import REACH
from ontofilter.text.tokens import Tokens


class Rows:
    """`of_token` has one more value, which is next to no token's."""

    def __init__(self, tokens: Tokens) -> None:
        self.bounds = bounds = tokens.sentence_bounds
        self.count = len(tokens) + REACH * len(bounds)
        self.of_token: Array = np.arange(REACH, len(tokens) + REACH + 1) + REACH * tokens.sentence

    def neighbours(self, values: Array) -> tuple[Array, Array]:
        """The values of the token before and after each token; 0 at the edge of a sentence."""
        padded, own = np.zeros(self.count, values.dtype), self.of_token[:-1]
        padded[own] = values
        return padded[own - 1], padded[own + 1]
