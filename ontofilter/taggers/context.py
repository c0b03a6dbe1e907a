"""Attributes that depend on where a token stands: its neighbours, dictionary matches and short forms."""

from collections.abc import Iterator

import numpy as np

from ontofilter.arrays import Array, expand, join, run_starts
from ontofilter.lexicon.candidates import span_order
from ontofilter.lexicon.lookup import Lookup
from ontofilter.taggers.attributes import HERE, NEAR, Attributes, brief_shape, token_form
from ontofilter.taggers.plan import Family
from ontofilter.taggers.rows import Rows
from ontofilter.text.hashing import HASH, combine, hash_strings
from ontofilter.text.occurrences import occurrences
from ontofilter.text.short_forms import Definitions
from ontofilter.text.tokens import HYPHEN, Tokens
from ontofilter.text.vocabulary import PUNCTUATION, folded_form

CLOSENESS = np.array([0, 0, 1, 1, 2, 3])  # by level of match


def token_attributes(
    tokens: Tokens, rows: Rows, tags: Array, lookup: Lookup, definitions: Definitions
) -> Iterator[Attributes]:
    form = tokens.vocabulary.column(token_form)[:, HASH][tokens.word]
    yield spacing(tokens, rows)
    yield Attributes.of("bigram", combine(form, rows.neighbours(form)[1]), window=(-1, 2), family=Family.CONTEXT)
    yield from _compounds(tokens, rows, form)
    tag_before, tag_after = rows.neighbours(tags + 1)
    yield Attributes.of("tags", tag_before << 16 | tags << 8 | tag_after, family=Family.PART_OF_SPEECH)
    types = hash_strings(lookup.types)[:, HASH][lookup.type]
    yield from _matches(tokens, lookup, types, form)
    yield from _short_forms(tokens, definitions, lookup, types, form)


def spacing(tokens: Tokens, rows: Rows) -> Attributes:
    """The shapes of each token and its two neighbours, and the spaces between them: table 1's sub-word flag."""
    shape = tokens.vocabulary.column(brief_shape)[:, HASH][tokens.word]
    spaced = shape + (2 * tokens.attached[:-1] + tokens.attached[1:]).astype(np.uint64)
    before, after = rows.neighbours(spaced)
    return Attributes.of("shapes", combine(combine(before, spaced), after))


def _compounds(tokens: Tokens, rows: Rows, form: Array) -> Iterator[Attributes]:
    """The tokeniser splits p53 and IL-2-induced. Each part also learns of the whole, and of the words around it."""
    is_word = tokens.kind != PUNCTUATION
    for name, member in (("run", is_word), ("compound", is_word | (tokens.initial == HYPHEN))):
        joined = np.append(tokens.attached[:-1] & member & rows.neighbours(member)[0], False)
        first, last = np.flatnonzero(~joined[:-1] & joined[1:]), np.flatnonzero(joined[:-1] & ~joined[1:])
        whole, token, position = _members(first, last)
        for describe in (folded_form, token_form, brief_shape):
            keys = combine(tokens.keys(describe, first, last)[whole], position)
            yield Attributes.of(f"{name} {describe.__name__}", keys, token)
    before, after = rows.neighbours(form)
    for name, outside in (("before", before[first]), ("after", after[last])):
        yield Attributes.of(name, combine(outside[whole], position), token, family=Family.CONTEXT)


def _matches(tokens: Tokens, lookup: Lookup, types: Array, form: Array) -> Iterator[Attributes]:
    """The paper's B and I labels for all overlapping matches, told apart further by ends and by closeness."""
    first, last = lookup.first, lookup.last
    match, token, position = _members(first, last)
    span = np.cumsum(run_starts(first, last)) - 1
    size = last - first
    longest = np.zeros(len(tokens), np.int64)
    np.maximum.at(longest, token, size[match])
    outermost = (longest[first] == size) & (longest[last] == size)
    alone = np.bincount(span)[span] == 1
    letters = np.searchsorted([2, 3, 4, 7], tokens.end[last] - tokens.start[first])
    label = combine(types[match], position)
    closeness = CLOSENESS[lookup.level] << 1 | outermost
    quality = (((lookup.level << 3 | lookup.scope) << 3 | letters) << 1 | alone) << 1 | outermost
    for name, values, window in (
        ("match", closeness[match], NEAR),
        ("match quality", quality[match], HERE),
        ("match token", form[token], HERE),
    ):
        yield Attributes.of(name, combine(label, values), token, window, Family.DICTIONARY)


def _short_forms(
    tokens: Tokens, definitions: Definitions, lookup: Lookup, types: Array, form: Array
) -> Iterator[Attributes]:
    """Wherever a short form stands, it is described by its long form. The long form learns where its ends are."""
    short_first, short_last, long_first, long_last = definitions
    first, last, defined = occurrences(tokens, tokens.strings(short_first, short_last), tokens.document[short_first])
    use, token, position = _members(first, last)
    owner, long_token, long_position = _members(long_first, long_last)
    yield Attributes.of("long form", long_position, long_token, NEAR, Family.CONTEXT)
    yield Attributes.of("short form", position, token, NEAR, Family.CONTEXT)

    def of_uses(name: str, definition: Array, values: Array, family: Family) -> Attributes:
        member, value = join(defined[use], definition)
        return Attributes.of(name, combine(values[value], position[member]), token[member], family=family)

    numbers = np.arange(len(long_last))
    ending = tokens.keys(token_form, long_last, long_last)
    yield of_uses("long form's head", numbers, ending, Family.CONTEXT)
    yield of_uses("long form's word", owner, form[long_token], Family.CONTEXT)
    definition, match = expand(*np.searchsorted(lookup.first, [long_first, long_last + 1]))
    fit = 2 * (lookup.first[match] == long_first[definition]) + (lookup.last[match] >= long_last[definition])
    yield of_uses("long form's match", definition, combine(types[match], fit), Family.DICTIONARY)

    definition, match = join(span_order(short_first, short_last), span_order(lookup.first, lookup.last))
    member, value = join(owner, definition)
    keys = combine(types[match[value]], long_position[member])
    yield Attributes.of("short form's match", keys, long_token[member], family=Family.DICTIONARY)


def _members(first: Array, last: Array) -> tuple[Array, Array, Array]:
    """For each token of each span: the span, the token, and two bits for whether it opens and closes the span."""
    span, token = expand(first, last + 1)
    return span, token, 2 * (token == first[span]) + (token == last[span])
