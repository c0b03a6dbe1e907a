"""Distinct words. Whatever is worked out about a word is worked out once, and kept as a row of a column."""

from collections.abc import Callable, Hashable, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from ontofilter.arrays import Array, Growing, collect, record
from ontofilter.machine import compiled
from ontofilter.text import normal
from ontofilter.text.hashing import HASH, LINE_END, code_points, hash_lines, text_of
from ontofilter.text.numbering import Numbering

PUNCTUATION, LETTERS, DIGITS, GREEK, SIGN = range(5)  # kinds of word
LOWER, CAPITALISED, UPPER, MIXED = range(4)  # cases; what has no letters is LOWER
NUMBER_MARK, PLUS, MINUS = map(ord, "#+" + normal.MINUS)
SHAPE = record(uint8="kind case length")  # the length is that of the spelling, up to 255


class Words:
    """Some distinct words and their normal forms, each as one string in which a line break ends every word."""

    def __init__(self, lines: str) -> None:
        self.lines, self.count, self.spelled = lines, lines.count("\n"), normal.spellings(lines)
        self.folded = self.spelled.lower()
        self.base = normal.base_forms(self.folded)
        self.lower = lines.lower().split("\n")[:-1]  # with their accents, and punctuation too
        self._described: dict[Describe, Array] = {}

    @classmethod
    def of(cls, words: Sequence[str]) -> "Words":
        return cls("".join(f"{word}\n" for word in words))

    def __getitem__(self, describe: "Describe") -> Array:
        """What `describe` gives, worked out once for all who ask."""
        if describe not in self._described:
            self._described[describe] = describe(self)
        return self._described[describe]


def word_shape(words: Words) -> Array:
    shapes, greek = np.empty(words.count, SHAPE), map(normal.GREEK_CLASS.__contains__, words.folded.split("\n"))
    _shape(shapes, code_points(words.spelled), code_points(words.folded), np.fromiter(greek, bool))
    return shapes


@compiled
def _shape(shapes: Array, spelled: Array, folded: Array, is_greek: Array) -> None:
    start = 0
    for word in range(len(shapes)):
        end, capitals, initial, shape = start, 0, spelled[start], shapes[word]
        while spelled[end] != LINE_END:
            capitals += spelled[end] != folded[end]
            end += 1
        shape.kind = GREEK if is_greek[word] else DIGITS if initial == NUMBER_MARK else LETTERS
        shape.kind = PUNCTUATION if end == start else SIGN if initial in (PLUS, MINUS) else shape.kind
        opening = CAPITALISED if capitals == 1 and initial != folded[start] else MIXED
        shape.case = LOWER if not capitals else UPPER if capitals == end - start else opening
        shape.length, start = min(end - start - (initial == NUMBER_MARK), 255), end + 1


Describe = Callable[[Words], Array]


class Vocabulary:
    """Numbers words as they are met. One thread uses it; the owner starts a new one when it has grown too large."""

    def __init__(self) -> None:
        self.numbering = Numbering()
        self.memory: dict[Hashable, Any] = {}  # what others remember for as long, each under a key of its own
        self._lines: list[tuple[int, str]] = []  # the words as they came, after the number of the first
        self._recent: dict[int, Words] = {}  # the words from some numbers on, so that columns share their forms
        self._columns: dict[Describe, Growing] = {}

    def __len__(self) -> int:
        return self.numbering.size

    def number(self, keys: Array, codes: Array, tokens: Array) -> Array:
        """The number of each token's word, from the hash of its slice of `codes`."""
        known = self.numbering.size
        numbers, fresh = self.numbering(keys)
        if len(fresh):
            self._lines.append((known, text_of(collect(_copy_lines, np.uint32, 12 * len(fresh), codes, tokens, fresh))))
            self._recent = {}
        return numbers

    def column(self, describe: Describe) -> Array:
        """The row that `describe` gives for each word, by word number. It is asked about new words only."""
        if (column := self._columns.get(describe)) is None:
            column = self._columns[describe] = Growing(self.words()[describe])
        elif len(column.rows) < self.numbering.size:
            column.append(self.words(len(column.rows))[describe])
        return column.rows

    def words(self, since: int = 0) -> Words:
        if since not in self._recent:
            begin = len(self._lines)
            while begin and self._lines[begin - 1][0] >= since:
                begin -= 1
            self._recent[since] = Words("".join([lines for _, lines in self._lines[begin:]]))
        return self._recent[since]


@compiled
def _copy_lines(lines: Array, codes: Array, tokens: Array, chosen: Array) -> int:
    size = 0
    for token in chosen:
        for position in range(tokens[token].start, tokens[token].end + 1):
            lines[min(size, len(lines) - 1)] = codes[position] if position < tokens[token].end else LINE_END
            size += 1
    return size


def spelled_form(words: Words) -> Array:
    return hash_lines(words.spelled, words.count)


def folded_form(words: Words) -> Array:
    return hash_lines(words.folded, words.count)


def base_form(words: Words) -> Array:
    return hash_lines(words.base, words.count)


def class_form(words: Words) -> Array:
    return hash_lines(normal.classes(words.base), words.count)


def lower_key(words: Words) -> Array:
    """The hash of each word in lower case, with its accents and as punctuation too."""
    return hash_lines(words.lines.lower(), words.count)[:, HASH]


def one_of(*lists: str) -> Describe:
    """A column that says which list has a word, in any case, counting from 1; else 0. Make it once, at module level."""
    numbers = {word: number for number, words in enumerate(lists, 1) for word in words.split()}
    return lambda words: np.fromiter(map(numbers.get, words.lower, repeat(0)), np.uint8, words.count)
