"""Find again the names that hold in one document only, such as its short forms."""

from collections import defaultdict
from collections.abc import Sequence

import ahocorasick
import numpy as np

from ontofilter.arrays import Array
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import PUNCTUATION, SIGN, word_kind


def occurrences(tokens: Tokens, names: Sequence[str], documents: Array) -> tuple[Array, Array, Array]:
    """First token, last token and number of each name, wherever it stands as whole words in its own document.

    Of equal names in one document, the first is reported.
    """
    numbers: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for number, (name, document) in enumerate(zip(names, documents.tolist(), strict=True)):
        numbers[document].setdefault(name, number)
    hits: list[tuple[int, int]] = []
    for document, own in numbers.items():
        automaton = ahocorasick.Automaton(ahocorasick.STORE_INTS)
        for name, number in own.items():
            automaton.add_word(name, number)
        automaton.make_automaton()
        hits += automaton.iter(tokens.documents[document].text)
    final, found = np.array(hits, np.int64).reshape(-1, 2).T
    end = final + 1 + tokens.offsets[documents[found]]
    first, last, exact = tokens.spanning(end - np.array([len(name) for name in names], np.int64)[found], end)
    first, last, found = first[exact], last[exact], found[exact]
    whole = ~_inside_word(tokens, first) & ~_inside_word(tokens, last + 1) & (tokens.block[first] == tokens.block[last])
    return first[whole], last[whole], found[whole]


def _inside_word(tokens: Tokens, token: Array) -> Array:
    """Whether the gap before each token lies within a word such as IL6."""
    kind = tokens.vocabulary.column(word_kind)
    inside: Array = tokens.attached[token]
    for neighbour in (token - 1, np.minimum(token, len(tokens) - 1)):
        inside &= (kind[tokens.word[neighbour]] > PUNCTUATION) & (kind[tokens.word[neighbour]] < SIGN)
    return inside
