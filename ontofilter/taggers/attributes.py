"""Attributes: hashed facts about a word or a token, each of which weighs on the labels in a window around it."""

import re
import zlib
from collections.abc import Iterator
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, bounds_of, compiled
from ontofilter.taggers.plan import Family
from ontofilter.text.english import zipf
from ontofilter.text.hashing import BASE, HASH, code_points, combine, hash_slices, hash_strings
from ontofilter.text.vocabulary import GREEK_NAMES, Words

REACH = 2  # of the widest window, to either side
HERE, NEAR, WIDE = (0, 0), (-1, 1), (-REACH, REACH)
LONGEST_GRAM, MOST_CHARACTERS = 5, 48
EDGE = 0x110000  # no character: the start or end of a string
SHAPES = str.maketrans(ascii_uppercase + ascii_lowercase + digits, "X" * 26 + "x" * 26 + "9" * 10)
LONG_RUN, RUN = re.compile(r"(?<=xxx)x+|(?<=XXXX)X+|(?<=9999)9+"), re.compile(r"(?<=x)x+|(?<=X)X+|(?<=9)9+")


class Attributes(NamedTuple):
    """The values of one template."""

    owner: Array  # a word or a token
    key: Array
    window: tuple[int, int]
    family: Family

    @classmethod
    def of(
        cls,
        name: str,
        values: Array,
        owner: Array | None = None,
        window: tuple[int, int] = HERE,
        family: Family = Family.SPELLING,
    ) -> "Attributes":
        """Without `owner`, there is a value for every word or token."""
        return cls(np.arange(len(values)) if owner is None else owner, keys_of(name, values), window, family)


def keys_of(name: str, values: Array) -> Array:
    """32 bits that stand for a template's name and value. Saved models hold these."""
    keys = values.astype(np.uint64) + np.uint64(zlib.crc32(name.encode()) * int(BASE) % 2**64)
    keys ^= keys >> np.uint64(31)
    keys *= BASE
    keys >>= np.uint64(32)
    return keys


def word_attributes(words: Words) -> Iterator[Attributes]:
    """Table 1's token, shape and suffix, and the character n-grams."""
    codes, start, end = characters(words)
    yield gram_attributes(codes, start, end)
    yield Attributes.of("text", hash_slices(codes, start, end)[:, HASH], window=NEAR)
    yield Attributes.of("token", token_form(words)[:, HASH], window=WIDE)
    yield Attributes.of("shape", hash_strings(_shapes(words, LONG_RUN))[:, HASH], window=WIDE)
    yield Attributes.of("length", np.minimum(end - start, 14))
    long = np.flatnonzero(end - start > 4)
    for size in (2, 3, 4):
        yield Attributes.of("suffix", hash_slices(codes, end[long] - size, end[long])[:, HASH], long, NEAR)
    english = combine(brief_shape(words)[:, HASH], zipf(words) * 2)
    yield Attributes.of("english", english, window=NEAR, family=Family.CONTEXT)


def characters(words: Words) -> tuple[Array, Array, Array]:
    """The words' code points, and where each word starts and ends. A first capital is left to the shape."""
    texts = [word.lower() if word.istitle() and len(word) > 2 else word for word in words.text]
    bounds = bounds_of(np.fromiter(map(len, texts), np.int64, len(texts)))
    return code_points("".join(texts)), bounds[:-1], bounds[1:]


def gram_attributes(codes: Array, start: Array, end: Array) -> Attributes:
    owner, grams = character_grams(codes, start, end)
    present = np.flatnonzero(grams)
    return Attributes.of("gram", grams.ravel()[present], owner[present // LONGEST_GRAM])


@compiled
def character_grams(codes: Array, start: Array, end: Array) -> tuple[Array, Array]:
    """A row for each character of each string and for its two edges: the string's number, and the hashes of the
    1 to 5 characters that end there (0 where there are too few). Of a long string, the end is read."""
    size = 0
    for string in range(len(start)):
        size += min(end[string] - start[string], MOST_CHARACTERS) + 2
    owner, grams = np.empty(size, np.int64), np.empty((size, LONGEST_GRAM), np.uint64)
    row = 0
    for string in range(len(start)):
        opening = max(start[string], end[string] - MOST_CHARACTERS) - 1
        for position in range(opening, end[string] + 1):
            code = np.uint64(EDGE + 1 if position == opening else EDGE if position == end[string] else codes[position])
            owner[row], grams[row, 0] = string, code + np.uint64(1)
            for n in range(1, LONGEST_GRAM):
                grams[row, n] = grams[row - 1, n - 1] * BASE + code if position - n >= opening else np.uint64(0)
            row += 1
    return owner, grams


def token_form(words: Words) -> Array:
    """The base form, with any number as 9 and any Greek letter as G. Punctuation stands for itself."""
    pairs = zip(words.base, words.text, strict=True)
    return hash_strings(["9" if b[:1] == "#" else "G" if b in GREEK_NAMES else b or text for b, text in pairs])


def brief_shape(words: Words) -> Array:
    return hash_strings(_shapes(words, RUN))


def _shapes(words: Words, surplus: re.Pattern[str]) -> list[str]:
    pairs = zip(words.spelled, words.text, strict=True)
    lines = "\n".join("α" if word in GREEK_NAMES else word.lstrip("#") or text for word, text in pairs)
    return surplus.sub("", lines.translate(SHAPES)).split("\n")[: len(words.text)]
