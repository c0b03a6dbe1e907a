"""What is compared when a phrase in the text has the key of a name, and which differences a name allows."""

import numpy as np

from ontofilter.arrays import Array, compiled
from ontofilter.text.english import zipf
from ontofilter.text.hashing import HASH, hash_slices
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import (
    CAPITALISED,
    DIGITS,
    LETTERS,
    LOWER,
    PUNCTUATION,
    UPPER,
    Words,
    base_form,
    folded_form,
    spelled_form,
    word_case,
    word_kind,
)

# Levels of a match: what had to be ignored to make the text equal the name.
IDENTICAL, PUNCTUATED, FOLDED, INFLECTED, DERIVED, NO_MATCH = range(6)
LEVEL_NAMES = ("identical", "punctuation differs", "case differs", "number or spelling differs", "derived form")
COMMON = 40  # ten times the Zipf frequency from which a word belongs to general English
MARKS = {",": 1, ".": 2, "(": 4, ")": 4, "[": 4, "]": 4, "/": 8, ":": 16, "_": 32, "-": 0, "'": 0, "'s": 0}
OTHER_MARK = 64

PHRASE = np.dtype(
    [
        ("forms", np.uint32, DERIVED),  # a hash for each level but the last, which is the key
        ("length", np.uint8),  # without punctuation and spaces
        ("joints", np.uint8),  # places where one word of letters follows another
        ("gaps", np.uint8),  # those of them that have a space
        ("marks", np.uint8),  # kinds of punctuation
        ("breaks", np.uint8),  # those of them that end a phrase in prose
        ("zipf", np.uint8),  # of the rarest word, times ten
        ("case", np.uint8),
        ("coded", np.bool_),  # has an attached number, or a capital after the first letter
        ("ends_small", np.bool_),  # its last word is not in capitals: ERs is a plural, ERS is not
    ]
)


def _word_facts(words: Words) -> Array:
    lengths = np.minimum(np.fromiter(map(len, words.spelled), np.int64) - (words.kinds == DIGITS), 255)
    marks = [MARKS.get(word, OTHER_MARK) for word in words.text]
    return np.stack([word_kind(words), word_case(words), lengths, marks, zipf(words) * 10], axis=1).astype(np.uint8)


def describe(tokens: Tokens, first: Array, last: Array) -> Array:
    phrases = np.zeros(len(first), PHRASE)
    forms = phrases["forms"]
    forms[:, IDENTICAL] = hash_slices(tokens.codes, tokens.start[first], tokens.end[last])[:, HASH]
    for level, form in ((PUNCTUATED, spelled_form), (FOLDED, folded_form), (INFLECTED, base_form)):
        forms[:, level] = tokens.keys(form, first, last)
    _describe(phrases, tokens.vocabulary.column(_word_facts), tokens.word, tokens.attached, first, last)
    return phrases


@compiled
def _describe(phrases: Array, facts: Array, word: Array, attached: Array, first: Array, last: Array) -> None:
    for row in range(len(first)):
        phrase = phrases[row]
        length, rarest, previous, spaced = 0, 255, PUNCTUATION, False
        for token in range(first[row], last[row] + 1):
            kind, case, mark = facts[word[token], 0], facts[word[token], 1], facts[word[token], 3]
            space_before = token > first[row] and not attached[token]
            spaced |= space_before
            if kind == PUNCTUATION:
                phrase["marks"] |= mark
                if space_before or mark == OTHER_MARK or (token < last[row] and not attached[token + 1]):
                    phrase["breaks"] |= mark
                continue
            if kind == LETTERS and previous == LETTERS:
                phrase["joints"] += 1
                phrase["gaps"] += spaced
            if kind != DIGITS:
                rarest = min(rarest, facts[word[token], 4])
            if length == 0:
                phrase["case"] = case
            phrase["coded"] |= case > CAPITALISED or (length > 0 and not spaced and (kind == DIGITS or case != LOWER))
            phrase["ends_small"] = case != UPPER
            length += facts[word[token], 2]
            previous, spaced = kind, False
        phrase["length"], phrase["zipf"] = min(length, 255), rarest


ENTRY = np.dtype(
    [
        *PHRASE.descr,
        ("concept", np.int32),
        ("name", np.int32),
        ("scope", np.uint8),
        ("proper", np.bool_),  # names a gene or a cell line
        ("resplit", np.bool_),  # stands under the key of its words joined or split elsewhere
    ]
)


@compiled
def compare(text: np.void, name: np.void) -> int:
    """The level at which a phrase matches an entry that has its key."""
    level = IDENTICAL
    while level < DERIVED and text["forms"][level] != name["forms"][level]:
        level += 1
    if level == IDENTICAL:
        return level
    if text["breaks"] & ~name["marks"] or text["gaps"] > name["joints"] + (text["zipf"] < COMMON):
        return NO_MATCH  # "stem. Cell", or "in a" for the gene INA
    if level == PUNCTUATED:
        return level
    if min(text["length"], name["length"]) <= 2 and not (level == INFLECTED and text["length"] > 2):
        return NO_MATCH  # Cd is not CD
    one_word = name["gaps"] == 0
    if one_word and (name["coded"] or (name["case"] != LOWER and (name["proper"] or name["length"] <= 2))):
        if text["zipf"] >= COMMON and not text["coded"]:
            return NO_MATCH  # "was" is not WAS
        is_plural = level == INFLECTED and text["length"] > name["length"] and text["ends_small"]
        return level if level == FOLDED or is_plural else NO_MATCH
    if level > FOLDED and text["coded"] and text["length"] <= 5:
        return NO_MATCH  # AIDS is not a form of "aid"
    if level == DERIVED and name["resplit"]:
        return NO_MATCH  # "vitamin" has the stem of "vitaminA"
    if level == DERIVED and one_word and (name["proper"] or (name["case"] != LOWER and name["length"] <= 4)):
        return NO_MATCH  # "Barré" is not Barr
    if level > FOLDED and one_word and text["zipf"] > max(name["zipf"] + 20, 25):
        return NO_MATCH  # nor is "signal" the genus Signa
    return level
