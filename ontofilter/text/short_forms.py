"""Short forms that a document defines, after Schwartz and Hearst (Pacific Symposium on Biocomputing, 2003)."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array
from ontofilter.text.sentences import SENTENCE_END
from ontofilter.text.tokens import Tokens

BRACKETED = re.compile(r"\((?<=\s\()(?=[^()]{0,100}?[^\W\d])([^()\n;]{2,100}?)(?:[;,]\s[^()\n]{1,100})?\)")
SHORT_FORM = re.compile(r"(?=\S*[^\W\d])[^\W_][\w\-‐/+.'′&]*(?: [\w\-]+)?")
CLAUSE_END = re.compile(r"[;:()\[\]]\s|\s[(\[]")
MARK = re.compile(r"[.?!;:()\[\]]")
ALPHANUMERIC = re.compile(r"[^\W_]")
LONGEST_SHORT_FORM, REACH = 10, 150


class Definitions(NamedTuple):
    """The first and last token of each short form and of its long form."""

    short_first: Array
    short_last: Array
    long_first: Array
    long_last: Array


def find_definitions(tokens: Tokens) -> Definitions:
    text = tokens.text
    brackets = list(BRACKETED.finditer(text))
    opening = np.searchsorted(tokens.start, [bracket.start() for bracket in brackets]).clip(max=len(tokens) - 1)
    floors = tokens.start[np.searchsorted(tokens.block, tokens.block[opening])].tolist() if len(tokens) else []
    pairs = [pair for bracket, floor in zip(brackets, floors, strict=False) if (pair := _define(text, bracket, floor))]
    offsets = np.array(pairs, np.int64).reshape(-1, 4).T
    short_first, short_last, short_exact = tokens.spanning(offsets[0], offsets[1])
    long_first, long_last, long_exact = tokens.spanning(offsets[2], offsets[3])
    exact = short_exact & long_exact
    return Definitions(short_first[exact], short_last[exact], long_first[exact], long_last[exact])


def _define(text: str, bracket: re.Match[str], floor: int) -> tuple[int, int, int, int] | None:
    """The offsets of the short and the long form, where "long form (LF)" or "LF (long form)" stands."""
    inside, floor = bracket[1], max(floor, bracket.start() - REACH)
    before = text[floor : bracket.start()].rstrip()
    end = floor + len(before)
    if _could_be_short(inside):
        start = _long_form_start(inside, before)
        return None if start is None else (*bracket.span(1), floor + start, end)
    short = before.rpartition(" ")[2].rpartition("\n")[2]
    if not short.islower() and not short.istitle() and _could_be_short(short) and _long_form_start(short, inside) == 0:
        return end - len(short), end, *bracket.span(1)
    return None


@lru_cache(1 << 14)
def _could_be_short(text: str) -> bool:
    if not 2 <= len(text) <= LONGEST_SHORT_FORM or not SHORT_FORM.fullmatch(text):
        return False
    return not (text.isalpha() and text.islower() and len(text) == 2)  # such as (iv), a number or a route


def _long_form_start(short: str, before: str) -> int | None:
    """Where the shortest end of `before` begins that holds the short form's characters, the first opening a word."""
    folded = before.replace("İ", "I").lower()  # no other letter grows in lower case
    initial, *others = ALPHANUMERIC.findall(short.lower())
    last_words = folded.rsplit(" ", len(others) + 1)[-len(others) - 1 :]
    if [word[:1] for word in last_words] == [initial, *others]:  # "systemic sclerosis (SS)" is both words
        return _plausible(short, before, len(before) - len(" ".join(last_words)))
    position = len(folded)
    for character in reversed(others):
        position = folded.rfind(character, 0, position)
        if position < 0:
            return None
    position = folded.rfind(initial, 0, position)
    while position > 0 and folded[position - 1].isalnum():
        position = folded.rfind(initial, 0, position)
    return None if position < 0 else _plausible(short, before, position)


def _plausible(short: str, before: str, position: int) -> int | None:
    long, size = before[position:], len(short)
    words = long.split()
    if len(long) <= size or len(words) > min(size + 5, size * 2) or short in words:
        return None
    return None if MARK.search(long) and (SENTENCE_END.search(long) or CLAUSE_END.search(long)) else position
