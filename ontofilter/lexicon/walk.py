"""Find the phrases of a batch that have the key of a name."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from ontofilter.arrays import Array, Growing, collect, record
from ontofilter.machine import Int, Unsigned, compiled, helper
from ontofilter.text.hashing import HASH, WEIGHT, hash_lines
from ontofilter.text.key_table import FLAGS, KeyTable, find
from ontofilter.text.tokens import CLOSING, OPENING, Tokens, inside_word
from ontofilter.text.vocabulary import DIGITS, GREEK, LETTERS, PUNCTUATION, Describe, Vocabulary

IS_NAME, GOES_ON = 1, 2  # the flags of a key
MOST_MARKS = 3  # punctuation between two words of a name
MOST_UNKNOWN = 2  # words of TNF-α or NF-kappa B that are tried although no name has the words so far
HIT = record(int32="first last row")
STEP = record(
    int32="word",
    # To the next word, 0 if no name can go on to it; how the nesting of brackets changes, and its lowest point.
    int8="distance depth lowest",
    # A name may begin or end with this word; this word and the next could be one word in a name.
    bool="opens closes joined bracket_before bracket_after",
)
PARTIAL = record(int32="first last", int16="depth lowest unknown")


class Keys:
    """The keys of an index's names in one form, and of their beginnings."""

    def __init__(self, arrays: Mapping[str, Array], name: str, form: Describe) -> None:
        self.table = KeyTable(arrays[f"{name}_buckets"], arrays[f"{name}_fingerprints"])
        self.entry_bounds, self.form = arrays[f"{name}_entries"], form

    def of_words(self, vocabulary: Vocabulary, then: str = "") -> Array:
        """The row of each word, followed by what `then` is in this form, times 4 plus its flags; or less than 0."""
        form, known = vocabulary.column(self.form), vocabulary.memory.get((self, then))
        if known is None:
            known = vocabulary.memory[self, then] = Growing(np.empty(0, np.int32))
        if len(known.rows) < len(form):
            new = form[len(known.rows) :]
            found = np.empty(len(new), np.int32)
            _find_words(found, self.table, new, _form_of(then), np.empty(len(new), np.uint64))
            known.append(found)
        rows: Array = known.rows
        return rows


class Walk:
    """Extends all phrases a word at a time while some name begins with them."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens, self._steps = tokens, np.empty(len(tokens), STEP)
        _plan_steps(self._steps, tokens.table)
        self._room = np.empty(len(tokens), np.uint64), np.empty(len(tokens), np.int32), np.empty(len(tokens), PARTIAL)

    def hits(self, keys: Keys) -> Array:
        form, of_words = self.tokens.vocabulary.column(keys.form), keys.of_words(self.tokens.vocabulary)
        return collect(_walk, HIT, len(self.tokens), self._steps, form, of_words, keys.table, *self._room)


@cache
def _form_of(text: str) -> Array:
    return hash_lines(f"{text}\n", 1)


@compiled
def _find_words(found: Array, table: KeyTable, form: Array, then: Array, keys: Array) -> None:
    for word in range(len(form)):
        keys[word] = form[word, HASH] * then[0, WEIGHT] + then[0, HASH]
    _find_flagged(found, table, keys)


@helper
def _find_flagged(found: Array, table: KeyTable, keys: Array) -> None:
    find(found, table, keys)
    for number in range(len(keys)):
        found[number] = found[number] << 2 | table.fingerprints[found[number]] & FLAGS


@compiled
def _plan_steps(steps: Array, tokens: Array) -> None:
    for number in range(len(steps)):
        step, token, after, following = steps[number], tokens[number], tokens[number + 1], number + 1
        # An allele's superscript may follow a number, as in Bmp4lacZ.
        superscript = (token.kind == DIGITS) & (after.kind == LETTERS) & (after.end - after.start > 1)
        step.opens = (token.kind != PUNCTUATION) & ~inside_word(tokens, number)
        step.word, step.closes = token.word, superscript | ~inside_word(tokens, following)
        step.bracket_before = token.attached and tokens[number - 1].initial in OPENING
        step.bracket_after = after.attached and after.initial in CLOSING
        spaced, depth, lowest = not after.attached, 0, 0
        while after.kind == PUNCTUATION and following < len(steps) and following - number <= MOST_MARKS:
            depth += int(after.initial in OPENING) - int(after.initial in CLOSING)
            lowest, following, after = min(lowest, depth), following + 1, tokens[following + 1]
            spaced |= not after.attached
        step.distance = (following - number) * ((after.kind != PUNCTUATION) & (after.block == token.block))
        step.depth, step.lowest, step.joined = depth, lowest, ~spaced | (token.kind == GREEK) | (after.kind == GREEK)


@compiled
def _walk(
    hits: Array, steps: Array, form: Array, of_words: Array, table: KeyTable, keys: Array, found: Array, phrases: Array
) -> int:
    """`found` holds rows times 4 plus their flags, as `of_words` does for single words.

    Each round writes every result and counts only the wanted ones: a branch would be mispredicted half the time.
    """
    count = growing = 0
    for token in range(len(steps)):
        word, phrase = np.uint32(steps[token].word), phrases[Unsigned(growing)]
        keys[Unsigned(growing)], found[Unsigned(growing)] = form[word, HASH], of_words[word]
        phrase.first, phrase.last, phrase.depth, phrase.lowest, phrase.unknown = token, token, 0, 0, 0
        growing += steps[token].opens & ((of_words[word] >= 0) | steps[token].joined)
    while growing:
        tried, growing = growing, 0
        for number in range(tried):
            phrase, flags = phrases[number], found[number] & FLAGS
            first, last, depth, lowest = np.uint32(phrase.first), np.uint32(phrase.last), phrase.depth, phrase.lowest
            step, hit = steps[last], hits[Unsigned(min(count, len(hits) - 1))]
            # Take in the brackets that the ends of (R)-x and poly(A) lack.
            opened = Int((lowest == -1) & steps[first].bracket_before)
            closed = Int((depth + opened == 1) & step.bracket_after)
            hit.first, hit.last, hit.row = Int(first) - opened, Int(last) + closed, found[number] >> 2
            count += (flags & IS_NAME > 0) & step.closes & (lowest + opened == 0) & (depth + opened == closed)

            following, unknown = np.uint32(last + step.distance), (phrase.unknown + 1) * (flags & GOES_ON == 0)
            word, longer = np.uint32(steps[following].word), phrases[Unsigned(growing)]
            keys[Unsigned(growing)] = keys[number] * form[word, WEIGHT] + form[word, HASH]
            longer.first, longer.last, longer.unknown = first, following, unknown
            longer.depth, longer.lowest = depth + step.depth, min(lowest, depth + step.lowest)
            growing += (step.distance > 0) & (unknown <= MOST_UNKNOWN * step.joined)
        _find_flagged(found, table, keys[:growing])
    return count
