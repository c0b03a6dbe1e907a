"""Attributes that depend on where a token stands: its neighbours, dictionary matches and short forms."""

import numpy as np

from ontofilter.arrays import Array, Record, collect
from ontofilter.lexicon.candidates import from_token
from ontofilter.lexicon.lookup import Lookup
from ontofilter.machine import Int, compiled, helper
from ontofilter.taggers.attributes import (
    AROUND_COMPOUND,
    ATTRIBUTE,
    BIGRAM,
    COMPOUND,
    DEFINED,
    DEFINED_MATCH,
    ELSEWHERE,
    LONG_FORM_WORD,
    MATCH,
    MATCH_DETAIL,
    RUN,
    SPACING,
    TAGS,
    emit,
    token_form,
)
from ontofilter.taggers.rows import Rows
from ontofilter.text.english import zipf
from ontofilter.text.hashing import HASH, Key, hash_names, hash_phrase, mix
from ontofilter.text.numbering import empty_slots, enter
from ontofilter.text.shapes import brief_shape
from ontofilter.text.short_forms import ShortForms
from ontofilter.text.tokens import HYPHEN, Tokens
from ontofilter.text.vocabulary import CAPITALISED, LETTERS, PUNCTUATION, folded_form

RARE = 45  # ten times the Zipf frequency
CLOSENESS = np.array([0, 0, 1, 1, 2, 3])  # by level of match


def token_attributes(tokens: Tokens, rows: Rows, tags: Array | None, lookup: Lookup, short: ShortForms) -> list[Array]:
    table, size, column = tokens.table, len(tokens), tokens.vocabulary.column
    form, types, matches = column(token_form), hash_names(*lookup.types), lookup.rows
    return [
        spacing(tokens, rows),
        collect(_bigrams, ATTRIBUTE, size, table, rows.of_token, form),
        collect(_compounds, ATTRIBUTE, 2 * size, table, rows.of_token, column(folded_form), form, column(brief_shape)),
        collect(_matches, ATTRIBUTE, 6 * len(matches), table, form, matches, types, np.zeros(size, np.int32)),
        collect(_short_forms, ATTRIBUTE, size, table, form, matches, types, short.definitions, short.uses),
        collect(_elsewhere, ATTRIBUTE, 3 * size, table, rows.of_token, form, column(zipf), *_room(size)),
        *([] if tags is None else [collect(_tags, ATTRIBUTE, size, tags, rows.of_token)]),
    ]


def spacing(tokens: Tokens, rows: Rows) -> Array:
    """The shapes of each token and its two neighbours, and the spaces between them: table 1's sub-word flag."""
    return collect(_spacing, ATTRIBUTE, len(tokens), tokens.table, rows.of_token, tokens.vocabulary.column(brief_shape))


@helper
def _beside(form: Array, tokens: Array, rows: Array, token: int, step: int) -> Key:
    """The next word to one side, or 0 at the edge of a sentence."""
    return Key(form[tokens[token + step].word, HASH]) * Key(rows[token + step] == rows[token] + step)


@helper
def _position(token: int, first: int, last: int) -> int:
    return 2 * (token == first) + (token == last)


@compiled
def _spacing(out: Array, tokens: Array, rows: Array, shape: Array) -> int:
    for token in range(len(tokens) - 1):
        before, after = _beside(shape, tokens, rows, token, -1), _beside(shape, tokens, rows, token, 1)
        further = (
            tokens[token - 1].attached & (before != 0),
            tokens[min(token + 2, len(tokens) - 1)].attached & (after != 0),
        )
        spaces = further[0] + 2 * tokens[token].attached + 4 * tokens[token + 1].attached + 8 * further[1]
        emit(out, token, token, SPACING, mix(mix(mix(before, shape[tokens[token].word, HASH]), after), spaces))
    return len(tokens) - 1


@compiled
def _bigrams(out: Array, tokens: Array, rows: Array, form: Array) -> int:
    for token in range(len(tokens) - 1):
        emit(out, token, token, BIGRAM, mix(form[tokens[token].word, HASH], _beside(form, tokens, rows, token, 1)))
    return len(tokens) - 1


@compiled
def _tags(out: Array, tags: Array, rows: Array) -> int:
    for token in range(len(tags)):
        before = tags[token - 1] + 1 if rows[token - 1] == rows[token] - 1 else 0
        after = tags[token + 1] + 1 if rows[token + 1] == rows[token] + 1 else 0
        emit(out, token, token, TAGS, before << 16 | tags[token] << 8 | after)
    return len(tags)


def _room(tokens: int) -> tuple[Array, Array]:
    return empty_slots(tokens), np.empty((tokens, 2), np.int64)


@compiled
def _elsewhere(out: Array, tokens: Array, rows: Array, form: Array, frequency: Array, slots: Array, uses: Array) -> int:
    """A rare word or a symbol also has the neighbours of its two nearest uses before and after, in its document."""
    count: int = Int(0)
    for token in range(len(tokens) - 1):
        own = tokens[token]
        if (own.kind == LETTERS) & ((own.case > CAPITALISED) | (frequency[own.word] < RARE)):
            word = enter(slots, mix(own.word, own.document), token)
            earlier = (uses[word, 0], uses[word, 1]) if word < token else (-1, -1)
            uses[word, 0], uses[word, 1] = token, earlier[0]
            for other in earlier:
                if other < 0:
                    break
                for step in (-1, 1):
                    count = emit(out, count, token, ELSEWHERE, mix(_beside(form, tokens, rows, other, step), step))
                    count = emit(out, count, other, ELSEWHERE, mix(_beside(form, tokens, rows, token, step), step))
    return count


@helper
def _joins(token: Record, template: int) -> bool:
    return bool((token.kind != PUNCTUATION) | ((template == COMPOUND) & (token.initial == HYPHEN)))


@compiled
def _compounds(out: Array, tokens: Array, rows: Array, folded: Array, form: Array, shape: Array) -> int:
    """The tokeniser splits p53 and IL-2-induced. Each part also learns of the whole, and of the words around it."""
    count: int = Int(0)
    for template in (RUN, COMPOUND):
        first = Int(0)
        for last in range(len(tokens) - 1):
            if tokens[last + 1].attached & _joins(tokens[last], template) & _joins(tokens[last + 1], template):
                continue
            if last > first:
                words = hash_phrase(folded, tokens, first, last), hash_phrase(form, tokens, first, last)
                wholes = words[0], ~words[1], hash_phrase(shape, tokens, first, last) + Key(1 << 63)
                around = _beside(form, tokens, rows, first, -1), ~_beside(form, tokens, rows, last, 1)
                for token in range(first, last + 1):
                    for whole in wholes:
                        count = emit(out, count, token, template, mix(whole, _position(token, first, last)))
                    for side in range(2 * (template == COMPOUND)):
                        count = emit(
                            out, count, token, AROUND_COMPOUND, mix(around[side], _position(token, first, last))
                        )
            first = last + 1
    return count


@compiled
def _matches(out: Array, tokens: Array, form: Array, matches: Array, types: Array, longest: Array) -> int:
    """The paper's B and I labels for all overlapping matches, told apart further by ends and by closeness."""
    for number in range(len(matches)):
        for token in range(matches[number].first, matches[number].last + 1):
            longest[token] = max(longest[token], matches[number].last - matches[number].first)
    count: int = Int(0)
    for number in range(len(matches)):
        match, first, last = matches[number], matches[number].first, matches[number].last
        outermost, alone = (longest[first] == last - first) & (longest[last] == last - first), True
        for other in (number - 1, number + 1):
            alone &= not (0 <= other < len(matches) and matches[other].first == first and matches[other].last == last)
        size = tokens[last].end - tokens[first].start
        letters = (size > 2) + (size > 3) + (size > 4) + (size > 7)
        quality = (((match.level << 3 | match.scope) << 3 | letters) << 1 | alone) << 1 | outermost
        for token in range(first, last + 1):
            label = mix(types[match.type], _position(token, first, last))
            count = emit(out, count, token, MATCH, mix(label, CLOSENESS[match.level] << 1 | outermost))
            count = emit(out, count, token, MATCH_DETAIL, mix(label, quality))
            count = emit(out, count, token, MATCH_DETAIL, mix(~label, form[tokens[token].word, HASH]))
    return count


@compiled
def _short_forms(
    out: Array, tokens: Array, form: Array, matches: Array, types: Array, definitions: Array, uses: Array
) -> int:
    """Wherever a short form stands, it is described by its long form. The long form learns where its ends are."""
    count: int = Int(0)
    for number in range(len(definitions)):
        defined = definitions[number]
        short = range(from_token(matches, defined.short_first), from_token(matches, defined.short_first + 1))
        for token in range(defined.long_first, defined.long_last + 1):
            position = 4 + _position(token, defined.long_first, defined.long_last)
            count = emit(out, count, token, DEFINED, position)
            for match in short:
                if matches[match].last == defined.short_last:
                    count = emit(out, count, token, DEFINED_MATCH, mix(types[matches[match].type], position))
    for first in range(len(uses)):
        if uses[first].definition < 0:
            continue
        defined = definitions[uses[first].definition]
        long = range(from_token(matches, defined.long_first), from_token(matches, defined.long_last + 1))
        for token in range(first, uses[first].last + 1):
            position = _position(token, first, uses[first].last)
            count = emit(out, count, token, DEFINED, position)
            count = emit(out, count, token, LONG_FORM_WORD, mix(~form[tokens[defined.long_last].word, HASH], position))
            for word in range(defined.long_first, defined.long_last + 1):
                count = emit(out, count, token, LONG_FORM_WORD, mix(form[tokens[word].word, HASH], position))
            for match in long:
                fit = 2 * (matches[match].first == defined.long_first) + (matches[match].last >= defined.long_last)
                count = emit(out, count, token, DEFINED_MATCH, mix(mix(types[matches[match].type], fit), position))
    return count
