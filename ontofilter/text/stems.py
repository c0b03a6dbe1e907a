"""The loosest form of a word, which is the key of a dictionary."""

import re

import numpy as np

from ontofilter.arrays import Array
from ontofilter.machine import Int, compiled, helper
from ontofilter.text import normal
from ontofilter.text.hashing import BASE, HASH, LINE_END, WEIGHT, Key, code_points
from ontofilter.text.vocabulary import Words

# Latin and adjectival endings that the stemmer leaves: nucleus, nuclei and nuclear share a key.
ENDINGS = np.array([[*map(ord, ending.rjust(3, "\0"))] for ending in "ous ian us um on is ar al ic a e i o".split()])
MOST_ENDINGS, SHORTEST_STEM, FORGIVEN_FROM = 3, 4, 6
# NFkappaB is a symbol, and keeps the key of NF-kappa B. The mark keeps the stemmer off it.
SYMBOL, MARK = re.compile(rf"(?:{normal.LONG_GREEK})\w{{0,3}}$", re.MULTILINE), "!"
P, H, F, Y, SMALL_I, SYMBOL_END = map(ord, "phfyi" + MARK)
IS_CONSONANT = np.array([chr(code) in "bcdfghjklmnpqrstvwxyz" for code in range(128)])


def stem_form(words: Words) -> Array:
    form = np.empty((words.count, 2), np.uint64)
    _hash_stems(form, code_points(normal.stems(SYMBOL.sub(lambda found: found[0] + MARK, words.base))))
    return form


@compiled
def _hash_stems(form: Array, codes: Array) -> None:
    """Without endings, and long ones also without the commonest slips of spelling: y, ph and doubled consonants."""
    start = 0
    for word in range(len(form)):
        line_end = start
        while codes[line_end] != LINE_END:
            line_end += 1
        is_symbol = line_end > start and codes[line_end - 1] == SYMBOL_END
        end = line_end - 1 if is_symbol else _without_endings(codes, start, line_end)
        forgiving = not is_symbol and end - start >= FORGIVEN_FROM
        key, weight, previous = Key(0), Key(1), 0
        while start < end:
            code, start = Int(codes[start]), start + 1
            if forgiving and code == P and start < end and codes[start] == H:
                code, start = F, start + 1
            code = SMALL_I if forgiving and code == Y else code
            if not (forgiving and code == previous and IS_CONSONANT[min(code, 127)]):
                key, weight = key * BASE + Key(code), weight * BASE
            previous = code
        form[word, HASH], form[word, WEIGHT], start = key, weight, line_end + 1


@helper
def _without_endings(codes: Array, start: int, end: int) -> int:
    for _ in range(MOST_ENDINGS):
        for ending in range(len(ENDINGS)):
            size = 0
            while (
                size < 3 and end - size > start + SHORTEST_STEM and codes[end - size - 1] == ENDINGS[ending, 2 - size]
            ):
                size += 1
            if size == 3 or not ENDINGS[ending, 2 - size]:
                end -= size
                break
        else:
            break
    return end
