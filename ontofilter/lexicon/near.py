"""Concepts that a span without a name of its own may stand for. The linker decides whether one is safe."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ontofilter.arrays import Array, among, expand, join
from ontofilter.document import TYPES
from ontofilter.lexicon.candidates import Candidates, Route
from ontofilter.lexicon.lexicon import Lexicon, Role
from ontofilter.lexicon.phrases import INFLECTED
from ontofilter.lexicon.propose import Proposal
from ontofilter.text.tokens import Tokens

# A part of such a name names something else, not something broader.
INDIVISIBLE = np.sort([TYPES.index(name) for name in ("gene", "chemical", "cell_line")])
LETTERS = {"a": "alpha", "b": "beta", "g": "gamma", "d": "delta", "k": "kappa"}
NUMERALS = {"I": "1", "II": "2", "III": "3", "IV": "4", "V": "5", "1": "I", "2": "II", "3": "III", "4": "IV"}
PADDING = re.compile(
    r"^(?:[hmr](?=[A-Z]\w)|(?i:human|mouse|murine|recombinant|wild-type|purified|endogenous) )"
    r"| (?:proteins?|genes?|mRNA|cDNA|cells|hydrochloride|HCl|family|strains?)$"
)
INTERRUPTED = re.compile(r"(.+?) \(([^()]+)\)(.+)")
TYPED = re.compile(r"(?i:(type|class)) (\w{1,3}) (.+)")
LONE_LETTER = re.compile(r"(?<![a-z])[abgdk](?![a-z])")
NUMERAL = re.compile(r"(?<=[ -])(?:I{1,3}|I?V|[1-4])\b")


def near_names(spans: Candidates, proposal: Proposal, lexicon: Lexicon) -> tuple[Array, Candidates]:
    """The position of a span, and a concept of its type. A short form is judged by its long form."""
    defined, named = proposal.short_forms.definitions, proposal.candidates
    definition = proposal.short_forms.definition_at(spans.first, spans.last)
    first, last, short = spans.first.copy(), spans.last.copy(), definition >= 0
    first[short], last[short] = defined.long_first[definition[short]], defined.long_last[definition[short]]

    by_end = defined.long_last.argsort(kind="stable")
    long, use = join(spans.last, defined.long_last[by_end])
    use = by_end[use]
    span, by_short_form = named.at(defined.short_first[use], defined.short_last[use])
    parts = [
        _reworded(proposal.tokens, first, last, lexicon),
        (long[span], by_short_form.replace(routes=Route.LONG_FORM)),
        _parts(named, first, last, spans.type),
    ]
    position, found = np.concatenate([own for own, _ in parts]), Candidates.concatenate(own for _, own in parts)
    alike = (found.type == spans.type[position]) & (lexicon.ids(found.concept) != 0) & ~lexicon.is_users(found.concept)
    position, found = position[alike], found.take(alike)
    return position, spans.take(position).replace(
        concept=found.concept, level=found.level, scope=found.scope, routes=found.routes
    )


def _rewordings(text: str) -> Iterator[str]:
    yield PADDING.sub("", text)
    yield LONE_LETTER.sub(lambda letter: LETTERS[letter[0]], text)  # a-actin, where the Greek has been lost
    yield NUMERAL.sub(lambda numeral: NUMERALS[numeral[0]], text)
    if found := INTERRUPTED.fullmatch(text):  # tumor necrosis factor (TNF)-alpha
        yield from (found[1] + found[3], found[2] + found[3])
    if found := TYPED.fullmatch(text):  # type I collagen
        for number in (found[2], NUMERALS.get(found[2], found[2])):
            yield from (f"{found[3]} {found[1]} {number}", f"{found[3]} {number}")


@lru_cache(1 << 14)
def _other_wordings(text: str) -> list[str]:
    return sorted({*_rewordings(text)} - {text})


def _reworded(tokens: Tokens, first: Array, last: Array, lexicon: Lexicon) -> tuple[Array, Candidates]:
    texts = enumerate(tokens.strings(first, last))
    others = [(span, other) for span, text in texts for other in _other_wordings(text)]
    pieces = Tokens.of_names([other for _, other in others], tokens.vocabulary)
    found = lexicon.match(pieces, Role.DICTIONARY, Role.LEARNED)
    piece = pieces.passage[found.first]
    whole = (found.last - found.first + 1 == np.bincount(pieces.passage)[piece]) & (found.level <= INFLECTED)
    return np.array([span for span, _ in others], np.int64)[piece[whole]], found.take(whole).replace(
        routes=Route.REWORDED
    )


def _parts(named: Candidates, first: Array, last: Array, type: Array) -> tuple[Array, Candidates]:
    """The longest names that open and that close each span: "familial gastric cancer" is a gastric cancer."""
    span, row = expand(named.first.searchsorted(first), named.first.searchsorted(last, "right"))
    found = named.take(row)
    usable = (found.last <= last[span]) & (found.type == type[span]) & (found.gap_first + found.cut == 0)
    usable &= ~among(found.type, INDIVISIBLE)
    size, routes = (found.last - found.first + 1) * usable, np.zeros(found.size, np.int64)
    for route, at_edge in ((Route.OPENING, found.first == first[span]), (Route.HEAD, found.last == last[span])):
        longest = np.zeros(len(first), np.int64)
        np.maximum.at(longest, span, size * at_edge)
        routes |= (at_edge & usable & (size == longest[span])) * int(route)
    routes |= (2 * size > last[span] - first[span]) * (routes > 0) * int(Route.MOST)
    return span[routes > 0], found.replace(routes=routes).take(routes > 0)
