"""Distinct words. Whatever is worked out about a word is worked out once, and kept as a row of a column."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from ontofilter.arrays import Array, among, first_occurrences
from ontofilter.text import normal
from ontofilter.text.hashing import HASH, empty_slots, hash_slices, hash_strings, number_keys

PUNCTUATION, LETTERS, DIGITS, GREEK, SIGN = range(5)  # kinds of word
LOWER, CAPITALISED, UPPER, MIXED = range(4)  # cases; what has no letters is LOWER
GREEK_NAMES = frozenset(normal.GREEK_NAMES)


class Words:
    """Some distinct words, and their normal forms as strings."""

    def __init__(self, text: list[str]) -> None:
        self.text = text

    @cached_property
    def spelled(self) -> list[str]:
        return [word if word.isascii() and word.isalpha() else normal.spelling(word) for word in self.text]

    @cached_property
    def folded(self) -> list[str]:
        return [word.lower() for word in self.spelled]

    @cached_property
    def folded_hashes(self) -> Array:
        return hash_strings(self.folded)

    @cached_property
    def lower_keys(self) -> Array:
        """The hash of each word in lower case, with its accents and as punctuation too."""
        return hash_strings([word.lower() for word in self.text])[:, HASH].copy()

    @cached_property
    def kinds(self) -> Array:
        by_initial = {"": PUNCTUATION, "#": DIGITS, "+": SIGN, normal.MINUS: SIGN}
        return np.array([GREEK if w in GREEK_NAMES else by_initial.get(w[:1], LETTERS) for w in self.folded], np.uint8)

    @cached_property
    def cases(self) -> Array:
        cases = [
            LOWER if word == folded else UPPER if word.isupper() else CAPITALISED if word.istitle() else MIXED
            for word, folded in zip(self.spelled, self.folded, strict=True)
        ]
        return np.array(cases, np.uint8)

    @cached_property
    def base(self) -> list[str]:
        return normal.base_forms(self.folded)


Describe = Callable[[Words], Array]


class Vocabulary:
    """Numbers words as they are met. One thread uses it; the owner starts a new one when it has grown too large."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._keys = [np.empty(0, np.uint64)]
        self._slots = empty_slots(0)
        self._recent: dict[int, Words] = {}  # the words from some numbers on, so that columns share their forms
        self._columns: dict[Describe, tuple[Array, int]] = {}

    def __len__(self) -> int:
        return len(self.words)

    def number(self, codes: Array, start: Array, end: Array) -> Array:
        """The number of the word in each slice of `codes`."""
        keys, known = hash_slices(codes, start, end)[:, HASH].copy(), len(self)
        if (known + len(keys)) * 5 > len(self._slots) * 4:
            self._slots = empty_slots(known + len(keys))
            number_keys(self._slots, np.concatenate(self._keys), 0)
        numbers = number_keys(self._slots, keys, known)
        unknown = np.flatnonzero(numbers >= known)
        if len(new := unknown[first_occurrences(numbers[unknown])]):
            text = str(codes.data, "utf-32-le", "surrogatepass")
            self.words += [text[a:b] for a, b in zip(start[new].tolist(), end[new].tolist(), strict=True)]
            self._keys.append(keys[new])
            self._recent = {}
        return numbers

    def column(self, describe: Describe) -> Array:
        """The row that `describe` gives for each word, by word number. It is asked about new words only."""
        size = len(self.words)
        if describe not in self._columns:
            self._columns[describe] = np.ascontiguousarray(describe(self._since(0))), size
        rows, filled = self._columns[describe]
        if filled < size:
            if len(rows) < size:
                earlier, rows = rows, np.empty((2 * size, *rows.shape[1:]), rows.dtype)
                rows[:filled] = earlier[:filled]
            rows[filled:size] = describe(self._since(filled))
            self._columns[describe] = rows, size
        return rows[:size]

    def _since(self, number: int) -> Words:
        return self._recent.get(number) or self._recent.setdefault(number, Words(self.words[number:]))


def spelled_form(words: Words) -> Array:
    return hash_strings(words.spelled)


def folded_form(words: Words) -> Array:
    return words.folded_hashes


def base_form(words: Words) -> Array:
    return hash_strings(words.base)


def stem_form(words: Words) -> Array:
    return hash_strings(normal.stems(words.base))


def class_form(words: Words) -> Array:
    return hash_strings(normal.classes(words.base))


def word_kind(words: Words) -> Array:
    return words.kinds


def word_case(words: Words) -> Array:
    return words.cases


def one_of(*choices: str) -> Describe:
    """A column that says whether a word, in any case, is among `choices`. Make it once, at module level."""
    chosen = cache(lambda: np.sort(Words(list(choices)).lower_keys))  # not now: importing must compile nothing
    return lambda words: among(words.lower_keys, chosen())
