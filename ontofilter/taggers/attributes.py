"""Attributes: hashed facts about a word or a token, each of which weighs on the labels in a window around it."""

from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, collect, record
from ontofilter.machine import Int, Unsigned, compiled, helper
from ontofilter.taggers.plan import Family
from ontofilter.text.english import zipf
from ontofilter.text.hashing import (
    BASE,
    HASH,
    LINE_END,
    WEIGHT,
    Key,
    code_points,
    hash_lines,
    hash_slice,
    mix,
    scramble,
)
from ontofilter.text.shapes import brief_shape, long_shape
from ontofilter.text.vocabulary import (
    CAPITALISED,
    DIGITS,
    GREEK,
    PUNCTUATION,
    Words,
    base_form,
    word_shape,
)

REACH = 2  # of the widest window, to either side
HERE, NEAR, WIDE = (0, 0), (-1, 1), (-REACH, REACH)
LONGEST_GRAM, MOST_CHARACTERS = 5, 48
EDGE = 0x110000  # no character: the start or end of a string
ATTRIBUTE = record(int32="owner", uint32="key")  # a word or a token; and a template's number above a hashed value
VALUE_BITS = 27
CAPITAL_A, CAPITAL_Z, TO_LOWER = ord("A"), ord("Z"), ord("a") - ord("A")
ANY_NUMBER, ANY_GREEK = ord("9"), ord("G")


class Template(NamedTuple):
    window: tuple[int, int]
    family: Family


TEMPLATES: list[Template] = []


def template(window: tuple[int, int] = HERE, family: Family = Family.SPELLING) -> int:
    """Saved models hold these numbers, so a new template goes last."""
    TEMPLATES.append(Template(window, family))
    return len(TEMPLATES) - 1


# Of words: table 1's token, shape and suffix, and the character n-grams.
GRAM, LENGTH, TEXT, SUFFIX, TOKEN, SHAPE = map(template, (HERE, HERE, NEAR, NEAR, WIDE, WIDE))
ENGLISH = template(NEAR, Family.CONTEXT)
# Of tokens; see `context`.
SPACING, RUN, COMPOUND = template(), template(), template()
BIGRAM, AROUND_COMPOUND = template((-1, 2), Family.CONTEXT), template(HERE, Family.CONTEXT)
DEFINED, LONG_FORM_WORD = template(NEAR, Family.CONTEXT), template(HERE, Family.CONTEXT)
MATCH, MATCH_DETAIL, DEFINED_MATCH = (template(window, Family.DICTIONARY) for window in (NEAR, HERE, HERE))
ELSEWHERE = template(HERE, Family.CONTEXT)
TAGS = template(HERE, Family.PART_OF_SPEECH)


@helper
def emit(attributes: Array, count: int, owner: int, template: int, value: Key | int) -> int:
    attribute = attributes[Unsigned(min(count, len(attributes) - 1))]
    attribute.owner = owner
    attribute.key = Key(template) << Key(VALUE_BITS) | scramble(Key(value)) >> Key(64 - VALUE_BITS)
    return count + 1


def word_attributes(words: Words) -> Array:
    forms = words[token_form], words[long_shape], words[brief_shape], words[zipf]
    return collect(_of_words, ATTRIBUTE, 64 * words.count, *characters(words), *forms)


@compiled
def _of_words(
    out: Array, codes: Array, start: Array, end: Array, token: Array, shape: Array, brief: Array, frequency: Array
) -> int:
    count: int = Int(0)
    for word in range(len(start)):
        count = emit_grams(out, count, word, codes, start[word], end[word])
        count = emit(out, count, word, TEXT, hash_slice(codes, start[word], end[word]))
        count = emit(out, count, word, TOKEN, token[word, HASH])
        count = emit(out, count, word, SHAPE, shape[word, HASH])
        count = emit(out, count, word, LENGTH, min(end[word] - start[word], 14))
        count = emit(out, count, word, ENGLISH, mix(brief[word, HASH], frequency[word] // 5))
        for size in range(2, 5 * (end[word] - start[word] > 4)):
            count = emit(out, count, word, SUFFIX, hash_slice(codes, end[word] - size, end[word]))
    return count


def characters(words: Words) -> tuple[Array, Array, Array]:
    """The words' code points, and where each word starts and ends. A first capital is left to the shape."""
    codes, (start, end) = code_points(words.lines), np.empty((2, words.count), np.int64)
    _decapitalise(codes, start, end, words[word_shape])
    return codes, start, end


@compiled
def _decapitalise(codes: Array, start: Array, end: Array, shapes: Array) -> None:
    for word in range(len(start)):
        start[word] = end[word] = end[word - 1] + 1 if word else 0
        while codes[end[word]] != LINE_END:
            end[word] += 1
        if (
            shapes[word].case == CAPITALISED
            and shapes[word].length > 2
            and CAPITAL_A <= codes[start[word]] <= CAPITAL_Z
        ):
            codes[start[word]] += TO_LOWER


def gram_attributes(codes: Array, start: Array, end: Array) -> Array:
    return collect(_of_strings, ATTRIBUTE, 80 * len(start), codes, start.astype(np.int64), end.astype(np.int64))


@compiled
def _of_strings(out: Array, codes: Array, start: Array, end: Array) -> int:
    count: int = Int(0)
    for string in range(len(start)):
        count = emit_grams(out, count, string, codes, start[string], end[string])
    return count


@helper
def emit_grams(out: Array, count: int, owner: int, codes: Array, start: int, end: int) -> int:
    """For each character and the two edges, the 1 to 5 characters that end there. Of a long string, the end is read."""
    opening, one, two, three, four = max(start, end - MOST_CHARACTERS) - 1, Key(0), Key(0), Key(0), Key(0)
    for position in range(opening, end + 1):
        code = Key(EDGE + 1 if position == opening else EDGE if position == end else codes[position]) + Key(1)
        grams = code, one * BASE + code, two * BASE + code, three * BASE + code, four * BASE + code
        for shorter in range(min(LONGEST_GRAM, position - opening + 1)):
            count = emit(out, count, owner, GRAM, grams[shorter])
        one, two, three, four, _ = grams
    return count


def token_form(words: Words) -> Array:
    """The base form, with any number as 9 and any Greek letter as G. Punctuation stands for itself."""
    form = words[base_form].copy()
    _classify(form, hash_lines(words.lines, words.count), words[word_shape])
    return form


@compiled
def _classify(form: Array, written: Array, shapes: Array) -> None:
    for word in range(len(form)):
        if shapes[word].kind == PUNCTUATION:
            form[word, HASH], form[word, WEIGHT] = written[word, HASH], written[word, WEIGHT]
        elif shapes[word].kind in (DIGITS, GREEK):
            form[word, HASH], form[word, WEIGHT] = ANY_NUMBER if shapes[word].kind == DIGITS else ANY_GREEK, BASE
