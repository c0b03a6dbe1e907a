"""Features of a span on its own: how it was found, what surrounds it, and what the taggers say."""

import math
from functools import cache

import numpy as np

from ontofilter.arrays import Array, record
from ontofilter.features.spans import is_listed
from ontofilter.features.table import Table
from ontofilter.features.view import View
from ontofilter.lexicon.candidates import LONGEST_CUT, Route
from ontofilter.lexicon.concept import Scope
from ontofilter.lexicon.phrases import CAPITAL, CODED, FOLDED, IDENTICAL
from ontofilter.machine import compiled, helper
from ontofilter.taggers.tagging import FEATURES
from ontofilter.text.english import zipf
from ontofilter.text.tokens import CLOSING, HYPHEN, OPENING
from ontofilter.text.vocabulary import DIGITS, LETTERS, LOWER

PREFERRED = int(Scope.PREFERRED)
COMPARISON = tuple(map(ord, "=<>±%:"))
ROUTES = tuple(f"by_{str(route.name).lower()}" for route in Route if route < Route.NAMESAKE)
ROUTE_BITS = (np.arange(1 << len(ROUTES))[:, None] >> np.arange(len(ROUTES)) & 1).astype(np.float32)
MATCH = record(
    float32="level identical inflected_or_derived scope preferred concepts discontinuous cut_before cut_after defined"
    " tokens length english coded capitalised"
)
SIDE = record(float32="attached hyphen bracket comparison word number further_number capital english sentence_edge")
SIDES = tuple(f"{side}_{name}" for side in ("before", "after") for name in SIDE.names or ())
LOGARITHMS = np.log1p(np.arange(256, dtype=np.float32))


@helper
def log_count(count: int) -> float:
    """The logarithm of one more."""
    return float(LOGARITHMS[count]) if count < len(LOGARITHMS) else math.log(1 + count)


@helper
def beside(tokens: Array, edge: int, distance: int) -> int:
    """The token so far from another, or the empty one if that is beyond the block."""
    token = edge + distance
    return token if 0 <= token < len(tokens) and tokens[token].block == tokens[edge].block else len(tokens) - 1


def kind(view: View) -> Table:
    """The span's type, and in training whether its label follows other conventions than the model is to."""
    names, by_type = _one_hot(view.lexicon.types, view.knowledge.types)
    values = by_type.take(view.spans.heads["type"], axis=0)
    if view.foreign is not None:
        values[:, -1] = view.foreign
    return Table(names, values)


@cache
def _one_hot(types: tuple[str, ...], known: tuple[str, ...]) -> tuple[tuple[str, ...], Array]:
    return (*known, "_foreign"), np.array([[*(own == name for name in known), 0] for own in types], np.float32)


def match(view: View) -> Table:
    """How the span was found, and how exactly it equals a name of the dictionary."""
    spans = view.spans
    routes = Table(ROUTES, ROUTE_BITS.take(spans.heads["routes"] & (len(ROUTE_BITS) - 1), axis=0))
    return Table.beside(routes, view.table(_match, MATCH, spans.rows, spans.bounds, view.phrases, view.keys))


@compiled
def _match(out: Array, spans: Array, tokens: Array, rows: Array, bounds: Array, phrases: Array, keys: Array) -> None:
    for number in range(len(spans)):
        own, span, phrase, listed = out[number], spans[number], phrases[number], 0
        for row in range(bounds[number], bounds[number + 1]):
            listed += is_listed(rows[row].routes)
        own.level, own.identical, own.inflected_or_derived = span.level, span.level == IDENTICAL, span.level > FOLDED
        own.scope, own.preferred, own.concepts = span.scope, span.scope == PREFERRED, log_count(listed)
        own.cut_before, own.cut_after = log_count(span.cut >> 8), log_count(span.cut & LONGEST_CUT)
        own.discontinuous, own.defined = span.gap_first > 0, keys[number].definition >= 0
        own.tokens = log_count(span.last - span.first)
        own.length = log_count(phrase.length)
        own.english = min(phrase.zipf, 80) / 10
        own.coded, own.capitalised = phrase.flags & CODED > 0, phrase.flags & CAPITAL > 0


def context(view: View) -> Table:
    """What stands on either side, in terms that hold for any type."""
    tokens, sides = view.tokens, np.zeros((len(view.spans), 2), SIDE)
    _context(sides, view.spans.heads, tokens.table, tokens.sentence, tokens.vocabulary.column(zipf))
    return Table(SIDES, sides.view(np.float32))


@compiled
def _context(out: Array, spans: Array, tokens: Array, sentence: Array, frequency: Array) -> None:
    for number in range(len(spans)):
        for side, (edge, step) in enumerate(((spans[number].first, -1), (spans[number].last, 1))):
            own, token = out[number, side], tokens[beside(tokens, edge, step)]
            own.attached, own.sentence_edge = tokens[edge + side].attached, sentence[edge + step] != sentence[edge]
            own.hyphen, own.comparison = token.initial == HYPHEN, token.initial in COMPARISON
            own.bracket = token.initial in (CLOSING if side else OPENING)
            own.word, own.number, own.capital = token.kind == LETTERS, token.kind == DIGITS, token.case != LOWER
            own.further_number = tokens[beside(tokens, edge, 2 * step)].kind == DIGITS
            own.english = frequency[token.word] / 10 * (token.block > 0)


def taggers(view: View) -> Table:
    if view.tagging is None:
        return Table((), np.empty((len(view.spans), 0), np.float32))
    return Table(FEATURES, view.tagging.features(view.spans.heads))
