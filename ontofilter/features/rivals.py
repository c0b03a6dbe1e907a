"""Features that compare a span with others: those that overlap it, repeat it, or define it."""

import math

import numpy as np

from ontofilter.arrays import Array, Record, record
from ontofilter.features.table import Table
from ontofilter.features.view import View
from ontofilter.lexicon.candidates import DICTIONARY, from_token
from ontofilter.lexicon.phrases import NO_MATCH
from ontofilter.machine import compiled, helper
from ontofilter.text.hashing import mix
from ontofilter.text.numbering import empty_slots, enter

RELATIONS = ("same", "longer_left", "longer_right", "shorter", "crossing", "adjacent")
SAME, LONGER_LEFT, LONGER_RIGHT, SHORTER, CROSSING, ADJACENT = range(len(RELATIONS))
STRONGEST = tuple(f"{whose}_{relation}" for whose in ("own", "other") for relation in RELATIONS)
REACH = 3  # tokens, within which two spans are adjacent, as in "A, and B"
ELSEWHERE = record(float32="gate term_mean term_best term_behind type_density")
DEFINED = record(float32="long_form_own long_form_other long_form_head short_form is_long_form")
GROUP = record(float64="total", float32="best", int32="size")


def strongest(view: View, strength: Array) -> Table:
    """The greatest strength among the spans in each relation to each span: of its own type, then of the others."""
    values = np.zeros((len(strength), len(STRONGEST)), np.float32)
    _strongest(values, view.spans.heads, view.tokens.table, strength.astype(np.float32))
    return Table(STRONGEST, values)


@helper
def _relation(one: Record, other: Record) -> int:
    """What `other` is to `one`."""
    if other.first > one.last or other.last < one.first:
        return ADJACENT
    if other.first >= one.first and other.last <= one.last:
        return SAME if other.first == one.first and other.last == one.last else SHORTER
    if other.first <= one.first and other.last >= one.last:
        return LONGER_LEFT if other.last == one.last else LONGER_RIGHT
    return CROSSING


@compiled
def _strongest(out: Array, spans: Array, tokens: Array, strength: Array) -> None:
    for one in range(len(spans)):
        span, other = spans[one], one + 1
        while other < len(spans) and spans[other].first <= span.last + REACH:
            if tokens[spans[other].first].block == tokens[span.first].block:
                whose = len(RELATIONS) * (span.type != spans[other].type)
                to_one, to_other = whose + _relation(span, spans[other]), whose + _relation(spans[other], span)
                out[one, to_one] = max(out[one, to_one], strength[other])
                out[other, to_other] = max(out[other, to_other], strength[one])
            other += 1


def nesting(view: View) -> Table:
    """The most exact dictionary match around or within the span."""
    heads = view.spans.heads
    return strongest(view, (NO_MATCH - heads["level"]) * (heads["routes"] & DICTIONARY) / np.float32(NO_MATCH))


def rivals(view: View) -> Table:
    """The gate's scores: of the span, of its rivals, and of the same words elsewhere in the document."""
    score, keys, size = view.first_score, view.keys, len(view.spans)
    room = empty_slots(3 * size), np.zeros(3 * size, GROUP), np.empty((size, 3), np.int64)
    return Table.beside(
        view.table(_elsewhere, ELSEWHERE, keys, score, view.tokens.document_bounds, *room),
        strongest(view, score),
        view.table(_defined, DEFINED, keys, score, view.proposal.short_forms.definitions),
    )


@compiled
def _elsewhere(
    out: Array,
    spans: Array,
    tokens: Array,
    keys: Array,
    score: Array,
    documents: Array,
    slots: Array,
    groups: Array,
    group_of: Array,
) -> None:
    count = 0
    for number in range(len(spans)):
        key = keys[number]
        for kind, shared in enumerate((key.term, mix(key.stem, key.document), mix(key.type, key.document))):
            group_of[number, kind] = enter(slots, shared, count)
            group, count = groups[group_of[number, kind]], count + (group_of[number, kind] == count)
            group.total = group.total + score[number]
            group.best = max(group.best, score[number])
            group.size = group.size + 1
    for number in range(len(spans)):
        own, document = out[number], keys[number].document
        term, words, type = groups[group_of[number, 0]], groups[group_of[number, 1]], groups[group_of[number, 2]]
        own.gate = math.log((score[number] + 1e-4) / (1 + 1e-4 - score[number]))
        own.term_mean, own.term_best, own.term_behind = term.total / term.size, term.best, words.best - term.best
        length = documents[document + 1] - documents[document]
        own.type_density = math.log(1 + 100 * max(type.total - score[number], 0) / (length + 20))


@compiled
def _defined(out: Array, spans: Array, tokens: Array, keys: Array, score: Array, definitions: Array) -> None:
    """For a short form, how its long form scores; for a long form, how its short form does."""
    for number in range(len(definitions)):
        first, last = definitions[number].long_first, definitions[number].long_last
        for long in range(from_token(spans, first), from_token(spans, first + 1)):
            out[long].is_long_form = spans[long].last == last
    for short in range(len(spans)):
        if keys[short].definition < 0:
            continue
        own, defined = out[short], definitions[keys[short].definition]
        for long in range(from_token(spans, defined.long_first - 2 * REACH), from_token(spans, defined.long_last + 1)):
            whole, alike = spans[long].first <= defined.long_first, spans[long].type == spans[short].type
            if spans[long].last == defined.long_last:
                own.long_form_own = max(own.long_form_own, score[long] * (alike and whole))
                own.long_form_other = max(own.long_form_other, score[long] * (whole and not alike))
                own.long_form_head = max(own.long_form_head, score[long] * (alike and not whole))
                out[long].short_form = max(out[long].short_form, score[short] * (alike and whole))
