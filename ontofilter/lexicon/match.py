"""Find every name of an index in a batch of tokens."""

from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, compiled, expand, first_occurrences
from ontofilter.lexicon.index import Index
from ontofilter.lexicon.phrases import NO_MATCH, compare, describe
from ontofilter.text.hashing import HASH, WEIGHT, find, hash_slices, index_keys
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import DIGITS, GREEK, LETTERS, PUNCTUATION, SIGN, class_form, stem_form, word_kind

OPENING, CLOSING = tuple(map(ord, "([{")), tuple(map(ord, ")]}"))
IS_NAME, GOES_ON = 1, 2
MOST_MARKS = 3  # punctuation between two words of a name
MOST_UNKNOWN = 2  # words of TNF-α or NF-kappa B that are tried although no name has the words so far


class Matches(NamedTuple):
    """For each span and concept: its first and last token, and the number of its row in `entries` and `level`."""

    first: Array
    last: Array
    row: Array
    entries: Array
    level: Array


def match_names(index: Index, tokens: Tokens) -> Matches:
    """The best entry for each span and concept."""
    rows = index.arrays["rows"]
    first, last, row = _walk_tokens(tokens, tokens.vocabulary.column(stem_form), index.arrays["slots"], rows)
    # Most phrases recur, and each is compared with its entries once.
    _, phrase = index_keys(hash_slices(tokens.codes, tokens.start[first], tokens.end[last])[:, HASH])
    new = np.flatnonzero(first_occurrences(phrase))
    phrases, begin, end = describe(tokens, first[new], last[new]), rows[row[new]] >> 1, rows[row[new] + 1] >> 1
    bounds, entry, level = _verify(phrases, begin, end, index.entries)
    hit, match = expand(bounds[phrase], bounds[phrase + 1])
    return Matches(first[hit], last[hit], match, index.entries.take(entry), level)


def match_classes(index: Index, tokens: Tokens) -> tuple[Array, Array, Array]:
    """First token, last token and type of what is a name if any number, and any Greek letter, counts as any other."""
    rows = index.arrays["class_rows"]
    first, last, row = _walk_tokens(tokens, tokens.vocabulary.column(class_form), index.arrays["class_slots"], rows)
    hit, entry = expand(rows[row] >> 1, rows[row + 1] >> 1)
    return first[hit], last[hit], index.arrays["class_types"][entry]


def _walk_tokens(tokens: Tokens, form: Array, slots: Array, rows: Array) -> Array:
    columns = tokens.word, tokens.each(word_kind), tokens.initial, tokens.attached, tokens.block
    hits = np.empty((3, len(tokens) + 1), np.int64)
    while (count := _walk(hits, *columns, tokens.end - tokens.start, form, slots, rows)) > hits.shape[1]:
        hits = np.empty((3, count), np.int64)
    return hits[:, :count]


@compiled
def _walk(
    hits: Array,
    word: Array,
    kind: Array,
    initial: Array,
    attached: Array,
    block: Array,
    length: Array,
    form: Array,
    slots: Array,
    rows: Array,
) -> int:
    """Extend all phrases a word at a time while some name begins with them. Fill `hits` as far as it goes; count all.

    Looking up a whole round's keys in one loop lets the processor wait for many of them at once.
    """
    keys, phrases = np.empty(len(word), np.uint64), np.zeros((len(word), 5), np.int32)
    count = growing = 0
    for first in range(len(word)):
        inside_word = attached[first] & (kind[first - 1] != PUNCTUATION) & (max(kind[first - 1], kind[first]) < SIGN)
        keys[growing], phrases[growing, 0], phrases[growing, 1] = form[word[first], HASH], first, first
        growing += (kind[first] != PUNCTUATION) & ~inside_word
    while growing:
        found, growing = find(slots, keys[:growing]), 0
        states = np.empty(len(found), np.uint8)
        for phrase in range(len(found)):
            here, after = rows[max(found[phrase], 0)], rows[max(found[phrase], 0) + 1]
            states[phrase] = (found[phrase] >= 0) * ((after >> 1 > here >> 1) * IS_NAME + (here & 1) * GOES_ON)
        for phrase in range(len(found)):
            first, last, unknown = phrases[phrase, 0], phrases[phrase, 1], phrases[phrase, 2]
            depth, lowest, following = phrases[phrase, 3], phrases[phrase, 4], last + 1  # of brackets
            if states[phrase] & IS_NAME:
                cuts_word = attached[following] and PUNCTUATION < kind[following] < SIGN and kind[last] < SIGN
                if cuts_word and kind[last] == DIGITS and kind[following] == LETTERS and length[following] > 1:
                    cuts_word = False  # an allele's superscript, as in Bmp4lacZ
                # Take in the brackets that the ends of (R)-x and poly(A) lack.
                opened = lowest == -1 and attached[first] and initial[first - 1] in OPENING
                closed = depth + opened == 1 and attached[following] and initial[following] in CLOSING
                if not cuts_word and lowest + opened == 0 and depth + opened - closed == 0:
                    if count < hits.shape[1]:
                        hits[0, count], hits[1, count], hits[2, count] = first - opened, last + closed, found[phrase]
                    count += 1
            spaced = not attached[following]
            while following < len(word) and kind[following] == PUNCTUATION and following - last <= MOST_MARKS:
                depth += int(initial[following] in OPENING) - int(initial[following] in CLOSING)
                lowest = min(lowest, depth)
                following += 1
                spaced |= not attached[following]
            if following == len(word) or kind[following] == PUNCTUATION or block[following] != block[first]:
                continue
            unknown = 0 if states[phrase] & GOES_ON else unknown + 1
            joined = (not spaced) | (kind[last] == GREEK) | (kind[following] == GREEK)
            keys[growing] = keys[phrase] * form[word[following], WEIGHT] + form[word[following], HASH]
            phrases[growing, 0], phrases[growing, 1], phrases[growing, 2] = first, following, unknown
            phrases[growing, 3], phrases[growing, 4] = depth, lowest
            growing += (unknown == 0) | (joined & (unknown <= MOST_UNKNOWN))
    return count


@compiled
def _verify(phrases: Array, begin: Array, end: Array, entries: Array) -> tuple[Array, Array, Array]:
    """The entries that match and their levels, after the bounds of each phrase's share of them."""
    size = 0
    for hit in range(len(phrases)):
        size += end[hit] - begin[hit]
    bounds, found, levels = np.zeros(len(phrases) + 1, np.int64), np.empty(size, np.int64), np.empty(size, np.int64)
    count = 0
    for hit in range(len(phrases)):
        concept = -1  # a concept's entries are neighbours, the best scope first
        for entry in range(begin[hit], end[hit]):
            level = compare(phrases[hit], entries[entry])
            if level == NO_MATCH:
                continue
            if entries[entry]["concept"] != concept:
                concept = entries[entry]["concept"]
                count += 1
            elif level >= levels[count - 1]:
                continue
            found[count - 1], levels[count - 1] = entry, level
        bounds[hit + 1] = count
    return bounds, found[:count], levels[:count]
