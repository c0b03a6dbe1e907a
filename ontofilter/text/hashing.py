"""Strings as 64-bit numbers.

A string's hash is a polynomial in its code points. With its weight (the base to the power of its length) the hash
of a phrase follows from those of its words, wherever the words were split: "TNF" "alpha" equals "TNFalpha".
"""

import codecs
from collections.abc import Sequence
from functools import cache

import numpy as np

from ontofilter.arrays import Array, bounds_of
from ontofilter.machine import Int, Unsigned, compiled, helper

BASE = np.uint64(0x9E3779B97F4A7C15)
HASH, WEIGHT = 0, 1  # the columns of a form
LINE_END = ord("\n")
Key = np.uint64


def code_points(text: str) -> Array:
    return np.frombuffer(bytearray(codecs.utf_32_le_encode(text, "surrogatepass")[0]), np.uint32)


def text_of(codes: Array) -> str:
    return codecs.utf_32_le_decode(codes.data, "surrogatepass")[0]


def hash_strings(strings: Sequence[str]) -> Array:
    bounds = bounds_of(np.fromiter(map(len, strings), np.int64, len(strings)))
    return hash_slices(code_points("".join(strings)), bounds[:-1], bounds[1:])


@cache
def hash_names(*names: str) -> Array:
    """The hashes of a few names that recur, such as those of the types."""
    return hash_strings(names)


def hash_slices(codes: Array, start: Array, end: Array) -> Array:
    keys = np.empty(len(start), np.uint64)
    _hash_slices(keys, codes, np.ascontiguousarray(start, np.int64), np.ascontiguousarray(end, np.int64))
    return keys


@compiled
def _hash_slices(keys: Array, codes: Array, start: Array, end: Array) -> None:
    for row in range(len(keys)):
        keys[row] = hash_slice(codes, start[row], end[row])


@helper
def hash_slice(codes: Array, start: int, end: int) -> Key:
    key = Key(0)
    for position in range(Unsigned(start), Unsigned(end)):
        key = key * BASE + Key(codes[position])
    return key


def hash_lines(lines: str, count: int) -> Array:
    """A form: hash and weight of each of `count` lines."""
    form = np.empty((count, 2), np.uint64)
    _hash_lines(form, code_points(lines))
    return form


@compiled
def _hash_lines(form: Array, codes: Array) -> None:
    key, weight, line = Key(0), Key(1), 0
    for code in codes:
        form[line, HASH], form[line, WEIGHT] = key, weight
        ends = code == LINE_END
        key, weight, line = Key(0) if ends else key * BASE + Key(code), Key(1) if ends else weight * BASE, line + ends


@helper
def extend(key: Key, form: Array, tokens: Array, first: int, last: int) -> Key:
    """The hash of a phrase that goes on with these tokens, in one of their forms."""
    for token in range(first, last + 1):
        word = Unsigned(tokens[token].word)
        key = key * form[word, WEIGHT] + form[word, HASH]
    return key


@helper
def hash_phrase(form: Array, tokens: Array, first: int, last: int) -> Key:
    return extend(Key(0), form, tokens, Int(first), Int(last))


@helper
def scramble(key: Key) -> Key:
    """Spread a key's bits (the SplitMix64 finaliser)."""
    key = (key ^ (key >> Key(30))) * Key(0xBF58476D1CE4E5B9)
    key = (key ^ (key >> Key(27))) * Key(0x94D049BB133111EB)
    return key ^ (key >> Key(31))


@helper
def mix(left: Key | int, right: Key | int) -> Key:
    """One key for a pair of keys or small numbers."""
    return (Key(left) ^ (Key(left) >> Key(29))) * Key(0xBF58476D1CE4E5B9) + Key(right)


def combine(left: Array, right: Array) -> Array:
    """`mix` for two columns."""
    keys = left.astype(np.uint64)
    _combine(keys, right.astype(np.uint64))
    return keys


@compiled
def _combine(keys: Array, right: Array) -> None:
    for row in range(len(keys)):
        keys[row] = mix(keys[row], right[row])
