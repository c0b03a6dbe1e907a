"""What the examples say about one type, token by token."""

from collections.abc import Callable, Sequence

import numpy as np

from ontofilter.arrays import Array, expand
from ontofilter.corpora.example import Example
from ontofilter.document import Mention
from ontofilter.lexicon.lookup import Lookup
from ontofilter.taggers.chain import BEGIN, END, INSIDE, LABELS, OUTSIDE, SINGLE
from ontofilter.taggers.spans import SpanIndex, apart
from ontofilter.text.tokens import Tokens

ANY_LABEL = (1 << len(LABELS)) - 1
Spans = tuple[Array, Array]


class Labels:
    """Of nested mentions the longest is taken. Discontinuous ones, and those across two sentences, are masked."""

    def __init__(self, examples: Sequence[Example], tokens: Tokens, type: str, unlabelled: Spans) -> None:
        self.examples, self.tokens, self.type = examples, tokens, type
        opening = tokens["document"][tokens.sentence_bounds[:-1]]
        native = np.array([type in example.types - example.foreign for example in examples], bool)
        foreign = np.array([type in example.types & example.foreign for example in examples], bool)
        self.native, self.foreign = np.flatnonzero(native[opening]), np.flatnonzero(foreign[opening])

        first, last = self._spans(lambda e: [m for m in e.document.mentions if m.type == type and not m.spans])
        whole = np.equal(*np.searchsorted(tokens.sentence_bounds, [first, last], "right"))
        masked = self._covered((first[~whole], last[~whole])) | self._covered(unlabelled)
        masked |= self._covered(self._spans(lambda e: [m for m in e.document.mentions if m.type == type and m.spans]))
        masked |= self._covered(self._spans(lambda e: [m for m in e.masked if m.type in ("", type)]))
        first, last = first[whole], last[whole]
        accepted = self._spans(lambda e: [m for m in e.accepted if m.type == type])
        self._accepted = accepted
        outermost = np.flatnonzero(apart(first, last, np.zeros_like(first), last - first))
        outermost = outermost[np.argsort(first[outermost])]
        self.first, self.last = first[outermost], last[outermost]
        self._right = np.concatenate([self.first, accepted[0]]), np.concatenate([self.last, accepted[1]])
        self._masked = masked & ~self._covered((self.first, self.last))
        self._is_native = native[tokens["document"]]

    def of_tokens(self) -> Array:
        """Each token's label, or -1 where it is masked or not labelled by this model's conventions."""
        labels = np.full(len(self.tokens), OUTSIDE)
        token, label = _labelled(self.first, self.last)
        labels[token] = label
        return np.where(self._is_native & ~self._masked, labels, -1)

    def allowed(self, backward: bool, lenient: bool) -> Array:
        """For each token, a bit for each label that is right, in the direction of reading.

        If `lenient`, accepted boundaries are right too, so that a tagger may settle on those that it can learn best.
        """
        cores, right = (self._cores(), self._right) if lenient else [(self.first, self.last)] * 2
        allowed = np.where(self._covered(cores), 0, 1 << OUTSIDE)
        token, label = _labelled(*right, backward)
        np.bitwise_or.at(allowed, token, 1 << label)
        allowed[self._masked] = ANY_LABEL
        return allowed

    def judge(self, lookup: Lookup) -> tuple[Array, Array]:
        """Whether each match is of a type that its example labels, and whether it is a mention or masked."""
        begin, end = lookup.rows["first"], lookup.rows["last"]
        own = np.array([type == self.type for type in lookup.types], bool)[lookup.rows["type"]]
        index = SpanIndex(*self._right, np.zeros_like(self._right[0]))
        right = index.find(begin, end, np.zeros_like(begin)) >= 0
        # "copper" in an enzyme's name says nothing against copper as a chemical.
        other = np.zeros(len(self.tokens), bool)
        first, last = self._spans(lambda example: [m for m in example.document.mentions if m.type != self.type])
        other[expand(first, last + 1)[1]] = True
        own &= ~(other[begin] & other[end] & (other[begin - 1] | np.roll(other, -1)[end]))
        return own & self._is_native[begin], right | self._masked[begin] | self._masked[end]

    def _spans(self, mentions: Callable[[Example], list[Mention]]) -> Spans:
        rows = [(n, m.start, m.end) for n, e in enumerate(self.examples) if self.type in e.types for m in mentions(e)]
        document, start, end = np.array(rows, np.int64).reshape(-1, 3).T
        first, last, _ = self.tokens.spanning(
            start + self.tokens.offsets[document], end + self.tokens.offsets[document]
        )
        return first[first <= last], last[first <= last]

    def _cores(self) -> Spans:
        """What all the accepted forms of each mention share, or the whole mention if they share nothing."""
        first, last = self.first.copy(), self.last.copy()
        begin = np.searchsorted(last, self._accepted[0])
        form, mention = expand(begin, np.maximum(begin, np.searchsorted(first, self._accepted[1], "right")))
        np.maximum.at(first, mention, self._accepted[0][form])
        np.minimum.at(last, mention, self._accepted[1][form])
        return np.where(first <= last, first, self.first), np.where(first <= last, last, self.last)

    def _covered(self, spans: Spans) -> Array:
        covered = np.zeros(len(self.tokens), bool)
        covered[expand(spans[0], spans[1] + 1)[1]] = True
        return covered


def _labelled(first: Array, last: Array, backward: bool = False) -> tuple[Array, Array]:
    span, token = expand(first, last + 1)
    opens, closes = token == first[span], token == last[span]
    by_ends = [INSIDE, BEGIN, END, SINGLE] if backward else [INSIDE, END, BEGIN, SINGLE]
    return token, np.array(by_ends)[2 * opens + closes]
