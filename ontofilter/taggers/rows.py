"""Tokens as rows of scores, with empty rows between sentences so that no window reaches from one into the next."""

import numpy as np

from ontofilter.arrays import Array
from ontofilter.taggers.attributes import REACH
from ontofilter.text.tokens import Tokens


class Rows:
    def __init__(self, tokens: Tokens) -> None:
        sizes = np.diff(tokens.sentence_bounds)
        self.sentence = np.repeat(np.arange(len(sizes)), sizes)
        self.of_token = np.arange(len(tokens)) + REACH * (self.sentence + 1)
        self.token = np.full(len(tokens) + REACH * (len(sizes) + 1), -1)
        self.token[self.of_token] = np.arange(len(tokens))

    def __len__(self) -> int:
        return len(self.token)

    def neighbours(self, values: Array) -> tuple[Array, Array]:
        """The values of the token before and after each token; 0 at the edge of a sentence."""
        padded = np.zeros(len(self), values.dtype)
        padded[self.of_token] = values
        return padded[self.of_token - 1], padded[self.of_token + 1]
