"""Names that the text puts in another order, or shares out over a coordination."""

from itertools import product

import numpy as np

from ontofilter.arrays import Array, expand, run_starts
from ontofilter.lexicon.candidates import Candidates, Route
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.phrases import INFLECTED
from ontofilter.text.hashing import HASH, WEIGHT, hash_phrases
from ontofilter.text.normal import MINUS
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Describe, one_of, stem_form, word_kind

OF, ARTICLE, CONJUNCTION = one_of("of"), one_of("the", "a", "an"), one_of("and", "or", "/")
LOOSE_END = one_of(",", "-", MINUS)


def reordered(tokens: Tokens, lexicon: Lexicon) -> Candidates:
    """ "development of the heart" for "heart development", with the article and as two parts without it."""
    of = np.flatnonzero(tokens.each(OF))
    begin = of + 1 + _is(tokens, ARTICLE, of + 1)
    sizes = np.array(list(product((1, 2), (1, 2, 3))))
    first, last = (of[:, None] - sizes[:, 0]).ravel(), (begin[:, None] + sizes[:, 1] - 1).ravel()
    of, begin = np.repeat(of, len(sizes)), np.repeat(begin, len(sizes))
    usable = _is_phrase(tokens, first, last) & _is_word(tokens, of - 1) & _is_word(tokens, begin)
    first, of, begin, last = first[usable], of[usable], begin[usable], last[usable]
    found = lexicon.match_keys(_joined_keys(tokens, begin, last, first, of - 1), several_words=True)
    probe = found.first
    whole = found.moved(first[probe], last[probe], Route.REORDERED)
    parts = whole.replace(gap_first=of[probe] + 1, gap_last=of[probe] + 1).take(begin[probe] > of[probe] + 1)
    return Candidates.concatenate([whole, parts])


def coordinated(tokens: Tokens, lexicon: Lexicon, matches: Candidates) -> Candidates:
    """ "T … cells" from "T and B cells", and "cyclin … B" from "cyclin A and B": the matched name has a sibling."""
    names = matches.take((matches.last > matches.first) & (matches.level <= INFLECTED))
    names = names.take(run_starts(names.first, names.last, names.type))
    probes = []
    second = names.take(_is(tokens, CONJUNCTION, names.first - 1))
    name, shared = expand(second.first + 1, second.last + 1)
    end = second.first[name] - 2
    end -= _is(tokens, LOOSE_END, end)
    probes += [(end - size, end, shared, second.last[name], second.type[name]) for size in range(3)]
    leading = names.take(_is(tokens, CONJUNCTION, names.last + 1))
    name, shared = expand(leading.first, leading.last)
    begin = leading.last[name] + 2
    begin += _is(tokens, LOOSE_END, begin)
    probes += [(leading.first[name], shared, begin, begin + size, leading.type[name]) for size in range(2)]

    columns = np.concatenate([np.stack(probe) for probe in probes], axis=1)
    first, end, begin, last, _ = columns
    usable = _is_phrase(tokens, first, last) & _is_word(tokens, end) & _is_word(tokens, begin)
    first, end, begin, last, type = np.ascontiguousarray(columns[:, usable])
    found = lexicon.match_keys(_joined_keys(tokens, first, end, begin, last))
    found = found.take(found.type == type[found.first])
    probe = found.first
    return found.moved(
        first[probe], last[probe], Route.COORDINATED, gap_first=end[probe] + 1, gap_last=begin[probe] - 1
    )


def _is(tokens: Tokens, wanted: Describe, token: Array) -> Array:
    values = tokens.vocabulary.column(wanted)[tokens.word.take(token, mode="clip")]
    within: Array = (values != 0) & (token >= 0) & (token < len(tokens))
    return within


def _is_word(tokens: Tokens, token: Array) -> Array:
    return _is(tokens, word_kind, token)  # punctuation is kind 0


def _is_phrase(tokens: Tokens, first: Array, last: Array) -> Array:
    """Whether the span lies in one block, and begins and ends with whole words."""
    whole = _is_word(tokens, first) & _is_word(tokens, last)
    whole &= tokens.block.take(first, mode="clip") == tokens.block.take(last, mode="clip")
    whole &= ~(tokens.attached.take(first, mode="clip") & _is_word(tokens, first - 1))
    whole &= ~(tokens.attached.take(last + 1, mode="clip") & _is_word(tokens, last + 1))
    return whole


def _joined_keys(tokens: Tokens, first: Array, last: Array, next_first: Array, next_last: Array) -> Array:
    form = tokens.vocabulary.column(stem_form)
    left, right = hash_phrases(form, tokens.word, first, last), hash_phrases(form, tokens.word, next_first, next_last)
    keys: Array = left[:, HASH] * right[:, WEIGHT] + right[:, HASH]
    return keys
