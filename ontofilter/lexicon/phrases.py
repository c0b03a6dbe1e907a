"""What is compared when a phrase in the text has the key of a name, and which differences a name allows."""

import numpy as np

from ontofilter.arrays import Array, Record, record
from ontofilter.lexicon.concept import Scope
from ontofilter.machine import compiled, helper
from ontofilter.text.english import zipf
from ontofilter.text.hashing import Key, hash_phrase, hash_slice, scramble
from ontofilter.text.tokens import HYPHEN, PRIME, Tokens
from ontofilter.text.vocabulary import (
    CAPITALISED,
    DIGITS,
    LETTERS,
    LOWER,
    PUNCTUATION,
    UPPER,
    base_form,
    folded_form,
    spelled_form,
)

# Levels of a match: what had to be ignored to make the text equal the name.
IDENTICAL, PUNCTUATED, FOLDED, INFLECTED, DERIVED, NO_MATCH = range(6)
LEVEL_NAMES = ("identical", "punctuation differs", "case differs", "number or spelling differs", "derived form")
COMMON = 40  # ten times the Zipf frequency from which a word belongs to general English
EXACT = int(Scope.EXACT)
PERIOD, OTHER_MARK = 2, 64
MARKS = np.full(129, OTHER_MARK, np.uint8)  # a bit for each kind of punctuation
MARKS[[*map(ord, ",.()[]/:_"), HYPHEN, PRIME]] = 1, PERIOD, 4, 4, 4, 4, 8, 16, 32, 0, 0

CAPITAL = 1  # its first word has one
CODED = 2  # has an attached number, or a capital after the first letter
ENDS_SMALL = 4  # its last word is not in capitals: ERs is a plural, ERS is not
PROPER = 8  # names a gene or a cell line
RESPLIT = 16  # stands under the key of its words joined or split elsewhere
PHRASE = record(
    int32="concept",  # this and the scope are for the entries of an index
    uint16="written spelled folded base",  # short hashes, which only tell apart the few names under one key
    uint8="length joints gaps marks breaks zipf flags scope",
)


def describe(tokens: Tokens, spans: Array) -> Array:
    """For each span: its `length` without punctuation and spaces; its `joints`, where one word of letters follows
    another, and the `gaps` among them; its kinds of punctuation (`marks`), and those that end a phrase in prose
    (`breaks`); and the frequency of its rarest word."""
    phrases = np.zeros(len(spans), PHRASE)
    _describe(phrases, spans, tokens.table, tokens.vocabulary.column(zipf))
    return phrases


def describe_with_forms(tokens: Tokens, spans: Array) -> Array:
    phrases, column = describe(tokens, spans), tokens.vocabulary.column
    forms = column(spelled_form), column(folded_form), column(base_form)
    _hash_forms(phrases, spans, tokens.table, tokens.codes, *forms)
    return phrases


@compiled
def _hash_forms(
    phrases: Array, spans: Array, tokens: Array, codes: Array, spelled: Array, folded: Array, base: Array
) -> None:
    for row in range(len(spans)):
        phrase, first, last = phrases[row], spans[row].first, spans[row].last
        phrase.written = scramble(hash_slice(codes, tokens[first].start, tokens[last].end)) >> Key(48)
        phrase.spelled = scramble(hash_phrase(spelled, tokens, first, last)) >> Key(48)
        phrase.folded = scramble(hash_phrase(folded, tokens, first, last)) >> Key(48)
        phrase.base = scramble(hash_phrase(base, tokens, first, last)) >> Key(48)


@compiled
def _describe(phrases: Array, spans: Array, tokens: Array, frequency: Array) -> None:
    for row in range(len(spans)):
        phrase, first, last = phrases[row], spans[row].first, spans[row].last
        length, rarest, previous, spaced = 0, 255, PUNCTUATION, False
        for number in range(first, last + 1):
            token = tokens[number]
            space_before = number > first and not token.attached
            spaced |= space_before
            if token.kind == PUNCTUATION:
                mark = MARKS[min(token.initial, 128)]
                phrase.marks |= mark
                is_decimal = mark == PERIOD and tokens[number - 1].kind == DIGITS == tokens[number + 1].kind
                if (
                    space_before
                    or is_decimal
                    or mark == OTHER_MARK
                    or (number < last and not tokens[number + 1].attached)
                ):
                    phrase.breaks |= mark
                continue
            if token.kind == LETTERS and previous == LETTERS:
                phrase.joints += 1
                phrase.gaps += spaced
            if token.kind != DIGITS:
                rarest = min(rarest, frequency[token.word])
            goes_on = length > 0 and not spaced and (token.kind == DIGITS or token.case != LOWER)
            phrase.flags |= CODED * (token.case > CAPITALISED or goes_on) | CAPITAL * (
                not length and token.case != LOWER
            )
            phrase.flags = phrase.flags & ~ENDS_SMALL | ENDS_SMALL * (token.case != UPPER)
            length, previous, spaced = length + token.length, token.kind, False
        phrase.length, phrase.zipf = min(length, 255), rarest


@helper
def compare(text: Record, name: Record) -> int:
    """The level at which a phrase matches an entry that has its key."""
    if text.written == name.written:
        return IDENTICAL
    level = FOLDED if text.folded == name.folded else INFLECTED if text.base == name.base else DERIVED
    level = PUNCTUATED if text.spelled == name.spelled else level
    if text.breaks & ~name.marks or text.gaps > name.joints + (text.zipf < COMMON):
        return NO_MATCH  # "stem. Cell", "OR 1.8" for OR1-8, or "in a" for the gene INA
    if level == PUNCTUATED:
        return level
    if min(text.length, name.length) <= 2 and not (level == INFLECTED and text.length > 2):
        return NO_MATCH  # Cd is not CD
    one_word, capitalised = name.gaps == 0, name.flags & CAPITAL > 0
    if one_word and (name.flags & CODED or (capitalised and (name.flags & PROPER or name.length <= 2))):
        if text.zipf >= COMMON and not text.flags & CODED:
            return NO_MATCH  # "was" is not WAS
        is_plural = level == INFLECTED and text.length > name.length and text.flags & ENDS_SMALL
        return level if level == FOLDED or is_plural else NO_MATCH
    if level > FOLDED and text.flags & CODED and text.length <= 5:
        return NO_MATCH  # AIDS is not a form of "aid"
    if level == DERIVED and name.flags & RESPLIT:
        return NO_MATCH  # "vitamin" has the stem of "vitaminA"
    if level == DERIVED and one_word and (name.flags & PROPER or (capitalised and name.length <= 4)):
        return NO_MATCH  # "Barré" is not Barr
    if level > FOLDED and one_word and text.zipf > max(name.zipf + 20, 25 * (level == INFLECTED or not capitalised)):
        return NO_MATCH  # nor is "signal" the genus Signa
    far_fetched = name.flags & PROPER or (level == DERIVED and name.scope > EXACT)
    if level > FOLDED and one_word and text.zipf >= COMMON and far_fetched:
        return NO_MATCH  # "minutes" is not the fly's gene minute
    if capitalised and name.marks & ~text.marks & PERIOD and not text.flags & CAPITAL:
        return NO_MATCH  # "a major" is not A. major
    return level
