"""A word's shape: X for a capital, x for a small letter and 9 for a digit, with long runs cut short."""

import numpy as np

from ontofilter.arrays import Array
from ontofilter.machine import Int, compiled
from ontofilter.text.hashing import BASE, HASH, LINE_END, WEIGHT, Key, code_points
from ontofilter.text.vocabulary import GREEK, LETTERS, Words, word_shape

SMALL, ANY_GREEK = ord("x"), ord("α")
SIGNS = np.array(
    [ord("X" if c.isupper() else "x" if c.islower() else "9" if c.isdigit() else c) for c in map(chr, range(128))]
)


def brief_shape(words: Words) -> Array:
    return _shape_form(words, 1)


def long_shape(words: Words) -> Array:
    return _shape_form(words, 4)


def _shape_form(words: Words, longest_run: int) -> Array:
    form = np.empty((words.count, 2), np.uint64)
    _hash_shapes(form, code_points(words.lines), words[word_shape], longest_run)
    return form


@compiled
def _hash_shapes(form: Array, codes: Array, shapes: Array, longest_run: int) -> None:
    key, weight, word, previous, run = Key(0), Key(1), 0, 0, 0
    for code in codes:
        if code == LINE_END:
            form[word, HASH], form[word, WEIGHT] = key, weight
            key, weight, word, previous = Key(0), Key(1), word + 1, 0
            continue
        sign = SIGNS[code] if code < len(SIGNS) else SMALL if shapes[word].kind == LETTERS else Int(code)
        sign = ANY_GREEK if shapes[word].kind == GREEK else sign
        previous, run = sign, run + 1 if sign == previous else 1
        if run <= (1 if sign == ANY_GREEK else longest_run):
            key, weight = key * BASE + Key(sign), weight * BASE
