"""A batch of documents as a table of tokens.

A token is a run of letters, a run of digits, a Greek letter, a possessive 's, or any other single character.
"""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from operator import attrgetter

import numpy as np

from ontofilter.arrays import Array, bounds_of, collect, record
from ontofilter.document import Document
from ontofilter.machine import Unsigned, compiled, helper
from ontofilter.text.hashing import code_points, hash_phrase, hash_slice
from ontofilter.text.normal import MINUS, SPELLED
from ontofilter.text.sentences import sentence_starts
from ontofilter.text.vocabulary import PUNCTUATION, SIGN, Describe, Vocabulary, word_shape

UNSEEN, SPACE, LINE_END, SINGLE, DASH, APOSTROPHE, MARK, LETTER, DIGIT, RAISED_DIGIT = range(10)
HYPHEN, MINUS_SIGN, PRIME, SMALL_S = map(ord, f"-{MINUS}'s")
OPENING, CLOSING, AFTER_SIGN = (tuple(map(ord, marks)) for marks in ("([{", ")]}", ")],.;/"))
CHARACTER_CLASSES = np.zeros(0x110000, np.uint8)  # filled as characters are met
START = attrgetter("start")
TOKEN = record(
    int32="start end word block passage document",
    uint32="initial",  # its first code point, with dashes and apostrophes in their plain form
    uint8="kind case length",
    bool="attached",  # it follows the token before it without a space
)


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
CHARACTER_CLASSES[MINUS_SIGN] = DASH


class Tokens:
    """`start` and `end` count from the start of `text`, which holds all the documents, each followed by a line end.

    A block is a passage, or the part of one between blank lines. Nothing is found across two blocks. `table` ends with
    an empty token of block 0, so that every token has a neighbour on either side.
    """

    def __init__(self, documents: Sequence[Document], vocabulary: Vocabulary) -> None:
        offsets = [0, *accumulate(len(document.text) + 1 for document in documents)]
        passages = [
            (offsets[number] + start, offsets[number] + end, number, kind)
            for number, document in enumerate(documents)
            for start, end, kind in _passages(document)
        ]
        self.documents, self.offsets = documents, np.array(offsets)
        self.passage_kinds = [passage[3] for passage in passages]
        text = "".join([f"{document.text}\n" for document in documents])
        self._read(text, _codes(text), np.array([passage[:3] for passage in passages], np.int64), vocabulary)

    @classmethod
    def of_names(cls, names: Sequence[str], vocabulary: Vocabulary) -> "Tokens":
        """Each name as a passage. There are no documents."""
        tokens, text, passages = cls.__new__(cls), "\n".join(names) + "\n", np.zeros((len(names), 3), np.int64)
        bounds = bounds_of(np.fromiter(map(len, names), np.int64, len(names)) + 1)
        passages[:, 0], passages[:, 1] = bounds[:-1], bounds[1:] - 1
        tokens._read(text, _codes(text), passages, vocabulary)
        return tokens

    def pieces(self, passages: Array) -> "Tokens":
        """The same text, with these rows of start, end and document as its only passages."""
        tokens = Tokens.__new__(Tokens)
        tokens._read(self.text, self.codes.copy(), passages, self.vocabulary)
        return tokens

    def _read(self, text: str, codes: Array, passages: Array, vocabulary: Vocabulary) -> None:
        self.text, self.codes, self.vocabulary, passages = text, codes, vocabulary, passages.reshape(-1, 3)
        self.table = collect(_split, TOKEN, min(len(codes) // 3, 300_000), codes, CHARACTER_CLASSES, passages)
        keys = np.empty(len(self), np.uint64)
        _hash_words(keys, self.table, codes)
        numbers = vocabulary.number(keys, codes, self.table)
        _describe(self.table, numbers, vocabulary.column(word_shape))

    def __len__(self) -> int:
        return len(self.table) - 1

    def __getitem__(self, field: str) -> Array:
        return self.table[field][:-1]

    def each(self, describe: Describe) -> Array:
        """A vocabulary column's row for each token."""
        rows: Array = self.vocabulary.column(describe).take(self["word"], axis=0)
        return rows

    def keys(self, form: Describe, first: Array, last: Array) -> Array:
        """The hash of each span's words in one of their forms."""
        keys = np.empty(len(first), np.uint64)
        _hash_phrases(keys, self.vocabulary.column(form), self.table, first.astype(np.int64), last.astype(np.int64))
        return keys

    def strings(self, first: Array, last: Array) -> list[str]:
        return [self.text[a:b] for a, b in zip(self["start"][first].tolist(), self["end"][last].tolist(), strict=True)]

    def spanning(self, start: Array, end: Array) -> tuple[Array, Array, Array]:
        """The first and last token that each range of `text` touches, and whether it is exactly those tokens."""
        first, last = np.searchsorted(self["end"], start, "right"), np.searchsorted(self["start"], end, "left") - 1
        return first, last, (first <= last) & (self.table["start"][first] == start) & (self.table["end"][last] == end)

    @cached_property
    def sentence_bounds(self) -> Array:
        """The first token of each sentence, and then the number of tokens."""
        return self.sentence.searchsorted(np.arange(self.sentence[-1] + 1, dtype=np.int32))

    @cached_property
    def sentence(self) -> Array:
        """The number of each token's sentence, for the empty token too."""
        sentence = np.empty(len(self.table), np.int32)
        _number_sentences(sentence, self.table, np.array([*sentence_starts(self.text), len(self.text)]))
        return sentence

    @cached_property
    def document_bounds(self) -> Array:
        """The first token of each document, and then the number of tokens."""
        return self["start"].searchsorted(self.offsets)


@helper
def inside_word(tokens: Array, token: int) -> bool:
    """Whether the gap before a token lies within a word such as IL6."""
    before, after = tokens[token - 1], tokens[token]
    return bool(after.attached & (before.kind > PUNCTUATION) & (before.kind < SIGN)) & bool(
        (after.kind > PUNCTUATION) & (after.kind < SIGN)
    )


def _codes(text: str) -> Array:
    codes = code_points(text)
    if not text.isascii():
        for code in set(collect(_unseen, np.uint32, 100, codes, CHARACTER_CLASSES).tolist()):
            CHARACTER_CLASSES[code] = _character_class(chr(code))
    return codes


@compiled
def _unseen(unseen: Array, codes: Array, classes: Array) -> int:
    count = 0
    for code in codes:
        if code > 127 and classes[code] == UNSEEN:
            unseen[min(count, len(unseen) - 1)] = code
            count += 1
    return count


@compiled
def _split(tokens: Array, codes: Array, classes: Array, passages: Array) -> int:
    """Dashes and apostrophes in `codes` become one of each kind."""
    count = blocks = reached = 0
    for number in range(len(passages)):
        position, stop = passages[number, 0], passages[number, 1]
        line_ends = 2
        while position < stop:
            kind, after = classes[codes[Unsigned(position)]], position + 1
            if kind <= LINE_END:
                line_ends += kind == LINE_END
                position = after
                continue
            attached = line_ends < 2 and reached == position
            if kind >= LETTER:
                while after < stop and classes[codes[Unsigned(after)]] in (kind, np.uint8(MARK)):
                    after += 1
            elif kind == DASH:
                trailing = after == stop or classes[codes[after]] <= LINE_END or codes[after] in AFTER_SIGN
                wrapped = after < stop and codes[after] in (10, 13)
                codes[position] = MINUS_SIGN if attached and trailing and not wrapped else HYPHEN
            elif kind == APOSTROPHE:
                codes[position] = PRIME
                follows_word = classes[codes[position - 1]] == LETTER
                if follows_word and after < stop and codes[after] == SMALL_S and classes[codes[after + 1]] != LETTER:
                    after += 1
            blocks += line_ends >= 2
            token = tokens[min(count, len(tokens) - 1)]
            token.start, token.end, token.initial, token.attached = position, after, codes[position], attached
            token.block, token.passage, token.document = blocks, number, passages[number, 2]
            count, position, reached, line_ends = count + 1, after, after, 0
    empty = tokens[min(count, len(tokens) - 1)]
    empty.start = empty.end = len(codes) - 1
    empty.word = empty.block = empty.passage = empty.initial = empty.kind = empty.case = empty.length = 0
    empty.document, empty.attached = -1, False
    return count + 1


@compiled
def _hash_words(keys: Array, tokens: Array, codes: Array) -> None:
    for token in range(len(keys)):
        keys[token] = hash_slice(codes, tokens[token].start, tokens[token].end)


@compiled
def _describe(tokens: Array, numbers: Array, shapes: Array) -> None:
    for number in range(len(numbers)):
        token, shape = tokens[number], shapes[numbers[number]]
        token.word, token.kind, token.case, token.length = numbers[number], shape.kind, shape.case, shape.length


@compiled
def _hash_phrases(keys: Array, form: Array, tokens: Array, first: Array, last: Array) -> None:
    for row in range(len(keys)):
        keys[row] = hash_phrase(form, tokens, first[row], last[row])


@compiled
def _number_sentences(sentence: Array, tokens: Array, starts: Array) -> None:
    count = passed = 0
    for token in range(len(tokens)):
        opens = token == 0 or tokens[token].block != tokens[token - 1].block
        while starts[passed] <= tokens[token].start:
            opens, passed = True, passed + 1
        sentence[token], count = count + opens - 1, count + opens


def _passages(document: Document) -> list[tuple[int, int, str]]:
    """The passages in order, within the text and apart from each other, whatever a caller has put together."""
    spans, reached, size = [], 0, len(document.text)
    for passage in sorted(document.passages, key=START):
        start, end = max(passage.start, reached), min(passage.end, size)
        if start < end:
            spans.append((start, end, passage.kind))
            reached = end
    return spans or [(0, size, "paragraph")]
