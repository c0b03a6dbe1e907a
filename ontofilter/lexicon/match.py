"""Find every name of an index in a batch of tokens."""

import numpy as np

from ontofilter.arrays import Array, compiled, expand
from ontofilter.lexicon.index import Index
from ontofilter.lexicon.phrases import NO_MATCH, compare, describe
from ontofilter.text.hashing import HASH, WEIGHT, locate
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import DIGITS, GREEK, LETTERS, PUNCTUATION, SIGN, class_form, stem_form, word_kind

OPENING, CLOSING = tuple(map(ord, "([{")), tuple(map(ord, ")]}"))
MOST_MARKS = 3  # punctuation between two words of a name
MOST_UNKNOWN = 2  # words of TNF-α or NF-kappa B that are tried although no name has the words so far


def match_names(index: Index, tokens: Tokens) -> tuple[Array, Array, Array, Array]:
    """First token, last token, entry and level of the best entry for each span and concept."""
    rows = index.arrays["rows"]
    first, last, row = _walk_tokens(tokens, tokens.vocabulary.column(stem_form), index.arrays["slots"], rows)
    hit, entry, level = _verify(describe(tokens, first, last), rows[row] >> 1, rows[row + 1] >> 1, index.entries)
    return first[hit], last[hit], entry, level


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
    """From each word, extend the phrase while some name begins with it. Fill `hits` as far as it goes; count all."""
    count = 0
    for first in range(len(word)):
        inside_word = attached[first] and PUNCTUATION < kind[first - 1] < SIGN and kind[first] < SIGN
        if kind[first] == PUNCTUATION or inside_word:
            continue
        key, last, unknown, depth, lowest = np.uint64(0), first, 0, 0, 0
        while True:
            key = key * form[word[last], WEIGHT] + form[word[last], HASH]
            row = locate(slots, key)[1]
            following = last + 1
            cuts_word = attached[following] and PUNCTUATION < kind[following] < SIGN and kind[last] < SIGN
            if cuts_word and kind[last] == DIGITS and kind[following] == LETTERS and length[following] > 1:
                cuts_word = False  # an allele's superscript, as in Bmp4lacZ
            if row >= 0 and rows[row + 1] >> 1 > rows[row] >> 1 and not cuts_word:
                # Take in the brackets that the ends of (R)-x and poly(A) lack.
                opened = lowest == -1 and attached[first] and initial[first - 1] in OPENING
                closed = depth + opened == 1 and attached[following] and initial[following] in CLOSING
                if lowest + opened == 0 and depth + opened - closed == 0:
                    if count < hits.shape[1]:
                        hits[0, count], hits[1, count], hits[2, count] = first - opened, last + closed, row
                    count += 1
            spaced = not attached[following]
            while following < len(word) and kind[following] == PUNCTUATION and following - last <= MOST_MARKS:
                depth += int(initial[following] in OPENING) - int(initial[following] in CLOSING)
                lowest = min(lowest, depth)
                following += 1
                spaced |= not attached[following]
            if following == len(word) or kind[following] == PUNCTUATION or block[following] != block[first]:
                break
            if row >= 0 and rows[row] & 1:
                unknown = 0
            elif unknown < MOST_UNKNOWN and (not spaced or kind[last] == GREEK or kind[following] == GREEK):
                unknown += 1
            else:
                break
            last = following
    return count


@compiled
def _verify(phrases: Array, begin: Array, end: Array, entries: Array) -> tuple[Array, Array, Array]:
    size = 0
    for hit in range(len(phrases)):
        size += end[hit] - begin[hit]
    hits, found, levels = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.int64)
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
            hits[count - 1], found[count - 1], levels[count - 1] = hit, entry, level
    return hits[:count], found[:count], levels[:count]
