"""Features from training: how often a name, and spans beside the same words, were right. The keys are counted there."""

from ontofilter.arrays import Array, record
from ontofilter.features.affixes import SUFFIX4, affix_keys
from ontofilter.features.evidence import beside
from ontofilter.features.table import Table
from ontofilter.features.view import View
from ontofilter.lexicon.candidates import DICTIONARY, LEARNED, WITHIN_WORD
from ontofilter.machine import Unsigned, compiled, helper
from ontofilter.text.hashing import Key, hash_phrase, mix
from ontofilter.text.shapes import long_shape
from ontofilter.text.vocabulary import DIGITS, lower_key

# A span that taggers alone propose has no key for its name: that there is a count would give its label away.
NAMED = DICTIONARY | LEARNED | WITHIN_WORD
# `inside` counts as right where the span lies in a mention, so that corpora with other boundaries can contribute.
NAME_KEYS = record(uint64="spelling stem inside")
NEIGHBOUR_KEYS = record(uint64="with_previous with_next previous next previous_two next_two first last ending shape")


def name_keys(view: View) -> Table:
    return view.table(_name_keys, NAME_KEYS, view.keys)


def neighbour_keys(view: View) -> Table:
    column = view.tokens.vocabulary.column
    return view.table(
        _neighbour_keys, NEIGHBOUR_KEYS, view.keys, column(lower_key), column(affix_keys), column(long_shape)
    )


def name(view: View) -> Table:
    return view.knowledge.counts.look_up(name_keys(view))


def neighbours(view: View) -> Table:
    return view.knowledge.counts.look_up(neighbour_keys(view))


@compiled
def _name_keys(out: Array, spans: Array, tokens: Array, keys: Array) -> None:
    for number in range(len(spans)):
        if spans[number].routes & NAMED or spans[number].gap_first:
            own, key = out[number], keys[number]
            own.spelling = own.inside = mix(key.type, key.spelled)
            own.stem = mix(key.type, key.stem)


@helper
def word_key(words: Array, tokens: Array, edge: int, distance: int) -> Key:
    """Any number is the same, and so is whatever lies beyond the block."""
    token = tokens[beside(tokens, edge, distance)]
    return Key(9) if token.kind == DIGITS else Key(words[token.word]) * Unsigned(token.block > 0)


@compiled
def _neighbour_keys(
    out: Array, spans: Array, tokens: Array, keys: Array, words: Array, affixes: Array, shapes: Array
) -> None:
    for number in range(len(spans)):
        own, type, first, last = out[number], keys[number].type, spans[number].first, spans[number].last
        own.previous = mix(type, word_key(words, tokens, first, -1))
        own.next = mix(type, word_key(words, tokens, last, 1))
        own.previous_two = mix(own.previous, word_key(words, tokens, first, -2))
        own.next_two = mix(own.next, word_key(words, tokens, last, 2))
        own.first = mix(mix(type, last > first), word_key(words, tokens, first, 0))
        own.last = mix(mix(type, last > first), word_key(words, tokens, last, 0))
        own.ending = mix(type, affixes[tokens[last].word, SUFFIX4])
        own.shape = mix(type, hash_phrase(shapes, tokens, first, last))
        if spans[number].routes & NAMED:
            own.with_previous, own.with_next = mix(own.previous, keys[number].stem), mix(own.next, keys[number].stem)
