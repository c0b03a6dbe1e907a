"""The rows of a review: terms with their examples, and concepts."""

import re
from bisect import bisect_right
from functools import lru_cache

from msgspec import Struct

from ontofilter.decisions.reading import Decision
from ontofilter.decisions.sense import Sense
from ontofilter.document import Alternative
from ontofilter.text.sentences import sentence_starts

OPEN, CLOSE = "«", "»"  # around the mention in a cell; Windows-1252 has them too
QUOTED = re.compile(rf"(?s)\[(.*?)\] (.*?){OPEN}(.*){CLOSE}(.*)")
MARKS_AS_QUOTES = str.maketrans(OPEN + CLOSE, '""')
REACH = 200  # characters of a sentence on either side of the mention


class Quote(Struct, gc=False):
    """A mention in its passage."""

    document: str
    section: str
    passage: str  # cut short, if it is very long
    start: int
    end: int

    @classmethod
    def from_cell(cls, cell: str) -> "Quote | None":
        if not (found := QUOTED.fullmatch(cell)):
            return None
        document, before, mention, after = found.groups()
        return cls(document, "", before + mention + after, len(before), len(before) + len(mention))

    def sentence(self) -> tuple[int, int]:
        """The start and end of the mention's sentence, or of as much of it as is worth reading."""
        bounds = _sentence_bounds(self.passage)
        start, end = bounds[bisect_right(bounds, self.start) - 1], bounds[bisect_right(bounds, self.end - 1)]
        return around(self.passage, start, end, self.start, self.end, REACH)

    def cell(self) -> str:
        """`[123] The sentence, with the «mention» marked.`"""
        start, end = self.sentence()
        before, after = self.passage[start : self.start], self.passage[self.end : end]
        if OPEN in before or CLOSE in after:
            before, after = before.translate(MARKS_AS_QUOTES), after.translate(MARKS_AS_QUOTES)
        return one_line(f"[{self.document}] {before}{OPEN}{self.passage[self.start : self.end]}{CLOSE}{after}")


class Term(Struct, gc=False):
    """One sense of one term."""

    sense: Sense
    text: str  # the commonest spelling
    variants: list[str]  # the others, the commonest first
    long_form: str | None
    type: str
    id: str | None
    name: str | None
    score: float | None  # the mean over kept and dropped mentions; None for an earlier decision that met none
    documents: int
    kept: int
    dropped: int
    quotes: list[Quote]
    alternatives: tuple[Alternative, ...]
    decision: Decision | None = None
    document: str | None = None  # where terms are ranked within each document

    @property
    def key(self) -> str:
        return self.sense.key


class ConceptCount(Struct, gc=False):
    type: str
    id: str
    name: str | None
    documents: int
    mentions: int  # kept ones
    terms: list[str]


def around(text: str, low: int, high: int, start: int, end: int, reach: int) -> tuple[int, int]:
    """The part of `text[low:high]` within `reach` of `text[start:end]`, in whole words."""
    if low < start - reach:
        low = text.find(" ", start - reach, start) + 1 or start - reach
    if high > end + reach:
        high = space if (space := text.rfind(" ", end, end + reach)) >= 0 else end + reach
    return low, high


def one_line(text: str) -> str:
    return text.strip() if text.isprintable() else " ".join(text.split())


@lru_cache(maxsize=1 << 16)
def _sentence_bounds(passage: str) -> list[int]:
    return [0, *sentence_starts(passage), len(passage)]
