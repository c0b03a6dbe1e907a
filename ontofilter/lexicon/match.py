"""Find every name of an index in a batch of tokens."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ontofilter.arrays import Array, compiled, expand, first_occurrences
from ontofilter.lexicon.index import Index
from ontofilter.lexicon.phrases import NO_MATCH, compare, describe
from ontofilter.text.hashing import HASH, WEIGHT, find, hash_slices, index_keys
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import DIGITS, GREEK, LETTERS, PUNCTUATION, SIGN, class_form, stem_form

OPENING, CLOSING = tuple(map(ord, "([{")), tuple(map(ord, ")]}"))
MOST_MARKS = 3  # punctuation between two words of a name
MOST_UNKNOWN = 2  # words of TNF-α or NF-kappa B that are tried although no name has the words so far
STEP = np.dtype(
    [
        ("opens", np.bool_),  # a name may begin with this word
        ("closes", np.bool_),  # or end with it
        ("bracket_before", np.bool_),
        ("bracket_after", np.bool_),
        ("distance", np.int8),  # to the next word; 0 if no name can go on to it
        ("joined", np.bool_),  # the two could be one word in a name
        ("depth", np.int8),  # how the nesting of brackets changes on the way there, and its lowest point
        ("lowest", np.int8),
    ]
)
_steps_of: WeakKeyDictionary[Tokens, Array] = WeakKeyDictionary()  # every index walks the same steps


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
    if (steps := _steps_of.get(tokens)) is None:
        steps = _steps_of[tokens] = np.zeros(len(tokens), STEP)
        _plan_steps(steps, tokens.kind, tokens.initial, tokens.attached, tokens.block, tokens.end - tokens.start)
    hits = np.empty((3, len(tokens) + 1), np.int64)
    while (count := _walk(hits, steps, tokens.word, form, slots, rows)) >= hits.shape[1]:
        hits = np.empty((3, count + 1), np.int64)
    return hits[:, :count]


@compiled
def _plan_steps(steps: Array, kind: Array, initial: Array, attached: Array, block: Array, length: Array) -> None:
    for token in range(len(kind)):
        if kind[token] == PUNCTUATION:
            continue
        step, following = steps[token], token + 1
        step["opens"] = not (attached[token] and PUNCTUATION < kind[token - 1] < SIGN and kind[token] < SIGN)
        step["closes"] = not (attached[following] and PUNCTUATION < kind[following] < SIGN and kind[token] < SIGN)
        if not step["closes"] and kind[token] == DIGITS and kind[following] == LETTERS and length[following] > 1:
            step["closes"] = True  # before an allele's superscript, as in Bmp4lacZ
        step["bracket_before"] = attached[token] and initial[token - 1] in OPENING
        step["bracket_after"] = attached[following] and initial[following] in CLOSING
        spaced = not attached[following]
        while following < len(kind) and kind[following] == PUNCTUATION and following - token <= MOST_MARKS:
            step["depth"] += int(initial[following] in OPENING) - int(initial[following] in CLOSING)
            step["lowest"] = min(step["lowest"], step["depth"])
            following += 1
            spaced |= not attached[following]
        if following < len(kind) and kind[following] != PUNCTUATION and block[following] == block[token]:
            step["distance"] = following - token
            step["joined"] = not spaced or kind[token] == GREEK or kind[following] == GREEK


@compiled
def _walk(hits: Array, steps: Array, word: Array, form: Array, slots: Array, rows: Array) -> int:
    """Extend all phrases a word at a time while some name begins with them. Fill `hits` as far as it goes; count all.

    Each round writes every result and counts only the wanted ones: a branch would be mispredicted half the time.
    """
    keys, phrases = np.empty(len(word), np.uint64), np.zeros((len(word), 5), np.int32)
    count = growing = 0
    for first in range(len(word)):
        keys[growing], phrases[growing, 0], phrases[growing, 1] = form[word[first], HASH], first, first
        growing += steps[first]["opens"]
    while growing:
        found, growing = find(slots, keys[:growing]), 0
        for phrase in range(len(found)):
            first, last, unknown = phrases[phrase, 0], phrases[phrase, 1], phrases[phrase, 2]
            depth, lowest, step = phrases[phrase, 3], phrases[phrase, 4], steps[last]
            known, here, after = found[phrase] >= 0, rows[max(found[phrase], 0)], rows[max(found[phrase], 0) + 1]
            # Take in the brackets that the ends of (R)-x and poly(A) lack.
            opened = (lowest == -1) & steps[first]["bracket_before"]
            closed = (depth + opened == 1) & step["bracket_after"]
            hit = min(count, hits.shape[1] - 1)
            hits[0, hit], hits[1, hit], hits[2, hit] = first - opened, last + closed, found[phrase]
            balanced = (lowest + opened == 0) & (depth + opened - closed == 0)
            count += known & (after >> 1 > here >> 1) & step["closes"] & balanced

            following, unknown = last + step["distance"], (unknown + 1) * (1 - (known & here & 1))
            keys[growing] = keys[phrase] * form[word[following], WEIGHT] + form[word[following], HASH]
            phrases[growing, 0], phrases[growing, 1], phrases[growing, 2] = first, following, unknown
            phrases[growing, 3], phrases[growing, 4] = depth + step["depth"], min(lowest, depth + step["lowest"])
            growing += (following > last) & (unknown <= MOST_UNKNOWN * step["joined"])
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
