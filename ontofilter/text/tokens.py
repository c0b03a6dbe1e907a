"""A batch of documents as columns of tokens.

A token is a run of letters, a run of digits, a Greek letter, a possessive 's, or any other single character.
"""

import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ontofilter.arrays import Array, bounds_of, compiled, run_starts
from ontofilter.document import Document
from ontofilter.text.hashing import HASH, code_points, hash_phrases
from ontofilter.text.normal import MINUS, SPELLED
from ontofilter.text.sentences import sentence_starts
from ontofilter.text.vocabulary import Describe, Vocabulary, word_kind

UNSEEN, SPACE, LINE_END, SINGLE, DASH, APOSTROPHE, MARK, LETTER, DIGIT, RAISED_DIGIT = range(10)
HYPHEN, SIGN, PRIME, SMALL_S = map(ord, f"-{MINUS}'s")
AFTER_SIGN = tuple(map(ord, ")],.;/"))
CHARACTER_CLASSES = np.zeros(0x110000, np.uint8)  # filled as characters are met


def _character_class(character: str) -> int:
    category = unicodedata.category(character)
    if character.isspace() or character in "\u200b\ufeff\0":
        return LINE_END if character in "\n\u2028\u2029" else SPACE
    if category == "Pd" or character in "−⁻₋":
        return DASH
    if character in "'’‘′ʼ´`":
        return APOSTROPHE
    if category in ("Mn", "Mc", "Cf"):
        return MARK
    if character.isdigit():
        return DIGIT if category == "Nd" else RAISED_DIGIT
    is_greek = len(unicodedata.normalize("NFKD", character)[0].translate(SPELLED)) > 1 and character not in "æœ"
    return LETTER if character.isalpha() and not is_greek else SINGLE


CHARACTER_CLASSES[:128] = [_character_class(chr(code)) for code in range(128)]


@compiled
def _split(codes: Array, classes: Array, passages: Array) -> tuple[Array, Array, Array, Array]:
    """Start, end, passage and block of each token. Dashes and apostrophes in `codes` become one of each kind."""
    start, end = np.empty(len(codes), np.int64), np.empty(len(codes), np.int64)
    passage, block = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    count = blocks = 0
    for number in range(len(passages)):
        position, stop = passages[number, 0], passages[number, 1]
        line_ends = 2
        while position < stop:
            kind, after = classes[codes[position]], position + 1
            if kind <= LINE_END:
                line_ends += kind == LINE_END
                position = after
                continue
            if kind >= LETTER:
                while after < stop and (classes[codes[after]] == kind or classes[codes[after]] == MARK):
                    after += 1
            elif kind == DASH:
                attached = line_ends < 2 and end[count - 1] == position
                trailing = after == stop or classes[codes[after]] <= LINE_END or codes[after] in AFTER_SIGN
                wrapped = after < stop and codes[after] in (10, 13)
                codes[position] = SIGN if attached and trailing and not wrapped else HYPHEN
            elif kind == APOSTROPHE:
                codes[position] = PRIME
                follows_word = classes[codes[position - 1]] == LETTER
                if follows_word and after < stop and codes[after] == SMALL_S and classes[codes[after + 1]] != LETTER:
                    after += 1
            blocks += line_ends >= 2
            start[count], end[count], passage[count], block[count] = position, after, number, blocks
            count += 1
            position, line_ends = after, 0
    return start[:count].copy(), end[:count].copy(), passage[:count].copy(), block[:count].copy()


class Tokens:
    """`start` and `end` count from the start of `text`, which holds all the documents, each followed by a line end.

    A block is a passage, or the part of one between blank lines. Nothing is found across two blocks.
    """

    def __init__(self, documents: Sequence[Document], vocabulary: Vocabulary) -> None:
        self.documents = documents
        self.offsets = bounds_of(np.array([len(document.text) + 1 for document in documents], np.int64))
        passages = [(number, *span) for number, document in enumerate(documents) for span in _passages(document)]
        owner, start, end = np.array([passage[:3] for passage in passages], np.int64).reshape(-1, 3).T
        self.passage_kinds = [passage[3] for passage in passages]
        text = "".join(f"{document.text}\n" for document in documents)
        self._read(text, np.stack([start, end], axis=1) + self.offsets[owner, None], vocabulary)
        self.document: Array = owner[self.passage]

    @classmethod
    def of_names(cls, names: Sequence[str], vocabulary: Vocabulary) -> "Tokens":
        """Each name as a passage. There are no documents."""
        tokens = cls.__new__(cls)
        bounds = bounds_of(np.fromiter(map(len, names), np.int64, len(names)) + 1)
        tokens._read("\n".join(names) + "\n", np.stack([bounds[:-1], bounds[1:] - 1], axis=1), vocabulary)
        return tokens

    def _read(self, text: str, passages: Array, vocabulary: Vocabulary) -> None:
        self.text, self.vocabulary, self.codes = text, vocabulary, code_points(text)
        if not text.isascii():
            rare = self.codes[self.codes > 127]
            for code in set(rare[CHARACTER_CLASSES[rare] == UNSEEN].tolist()):
                CHARACTER_CLASSES[code] = _character_class(chr(code))
        self.start, self.end, self.passage, self.block = _split(self.codes, CHARACTER_CLASSES, passages)
        self.word = vocabulary.number(self.codes, self.start, self.end)

    def __len__(self) -> int:
        return len(self.word)

    def each(self, describe: Describe) -> Array:
        """A vocabulary column's row for each token."""
        rows: Array = self.vocabulary.column(describe).take(self.word, axis=0)
        return rows

    def keys(self, form: Describe, first: Array, last: Array) -> Array:
        """The hash of each span's words in one of their forms."""
        return hash_phrases(self.vocabulary.column(form), self.word, first, last)[:, HASH].copy()

    def strings(self, first: Array, last: Array) -> list[str]:
        return [self.text[a:b] for a, b in zip(self.start[first].tolist(), self.end[last].tolist(), strict=True)]

    def spanning(self, start: Array, end: Array) -> tuple[Array, Array, Array]:
        """The first and last token that each range of `text` touches, and whether it is exactly those tokens."""
        first, last = np.searchsorted(self.end, start, "right"), np.searchsorted(self.start, end, "left") - 1
        exact = first <= last
        exact[exact] = (self.start[first[exact]] == start[exact]) & (self.end[last[exact]] == end[exact])
        return first, last, exact

    @cached_property
    def attached(self) -> Array:
        """Whether each token follows the one before it without a space. One more value, False, ends the column."""
        attached = np.zeros(len(self) + 1, bool)
        attached[1:-1] = (self.start[1:] == self.end[:-1]) & (self.block[1:] == self.block[:-1])
        return attached

    @cached_property
    def kind(self) -> Array:
        return self.each(word_kind)

    @cached_property
    def initial(self) -> Array:
        """Each token's first code point, with dashes and apostrophes in their plain form."""
        initial: Array = self.codes[self.start]
        return initial

    @cached_property
    def sentence_bounds(self) -> Array:
        """The first token of each sentence, and then the number of tokens."""
        opens = np.append(run_starts(self.block), True)
        opens[np.searchsorted(self.start, sentence_starts(self.text))] = True
        return np.flatnonzero(opens)


def _passages(document: Document) -> list[tuple[int, int, str]]:
    """The passages in order, within the text and apart from each other, whatever a caller has put together."""
    spans, reached = [], 0
    for passage in sorted(document.passages, key=lambda passage: passage.start):
        start, end = max(passage.start, reached), min(passage.end, len(document.text))
        if start < end:
            spans.append((start, end, passage.kind))
            reached = end
    return spans or [(0, len(document.text), "paragraph")]
