"""Features of a span's rival concepts, for the linker, and of the chosen one, for the filter."""

import numpy as np

from ontofilter.arrays import Array, record
from ontofilter.document import TYPES
from ontofilter.features.evidence import PREFERRED, log_count
from ontofilter.features.experience import word_key
from ontofilter.features.table import Table
from ontofilter.features.view import View
from ontofilter.lexicon.candidates import (
    DICTIONARY,
    GENUS,
    HEAD,
    LEARNED,
    LONG_FORM,
    MOST,
    NAMESAKE,
    NEAR,
    OPENING,
    REWORDED,
    SHORT_FORM,
)
from ontofilter.lexicon.concept import Scope
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.phrases import CAPITAL, CODED, FOLDED, IDENTICAL, INFLECTED
from ontofilter.machine import compiled
from ontofilter.text.hashing import hash_names, mix
from ontofilter.text.vocabulary import MIXED, UPPER, lower_key

GENE, CHEMICAL, DISEASE, ORGANISM = map(TYPES.index, ("gene", "chemical", "disease", "organism"))
EXACT = int(Scope.EXACT)
SHORT = 3  # characters; an element fares differently under its symbol and under its name
# Counted where the span is right, and as right where the concept is too.
LINK_KEYS = record(
    uint64="link_concept link_stem link_spelling link_source link_focus link_before link_after link_case"
)
CONCEPT_KEYS = record(uint64="concept source kind")  # counted as right where the span is
COMPARED = record(float32="exactness closeness in_long_form support names xrefs early_id")
LINK = record(
    float32="unlinked identical other_case preferred listed learned namesake reworded long_form opening head most"
    " only_near reworded_rival rivals coded gene chemical disease organism"
)
CONCEPT = record(float32="linked near link_score support names xrefs digits")


def link_keys(view: View, rows: Array) -> Table:
    spans, sources = view.spans, hash_names(*view.lexicon.sources)
    context = view.tokens.table, view.tokens.vocabulary.column(lower_key), view.species.documents, view.phrases
    return Table.filled(
        _link_keys, LINK_KEYS, len(rows), rows, spans.rows, spans.owner, view.facts, view.keys, sources, *context
    )


@compiled
def _link_keys(
    out: Array,
    chosen: Array,
    rows: Array,
    owner: Array,
    facts: Array,
    keys: Array,
    sources: Array,
    tokens: Array,
    words: Array,
    documents: Array,
    phrases: Array,
) -> None:
    for position, number in enumerate(chosen):
        own, row, key, first = out[position], rows[number], keys[owner[number]], tokens[rows[number].first]
        own.link_concept = mix(row.id, 1)
        own.link_stem = mix(row.id, key.stem)
        own.link_spelling = mix(row.id, key.spelled)
        own.link_source = mix(mix(key.type, sources[row.source]), row.scope)
        if row.type == GENE:
            species = mix(facts[number].taxon, 1 + (row.id != 0))
            own.link_focus = mix(species, documents[key.document].focus)
            own.link_before = mix(species, word_key(words, tokens, row.first, -1))
            own.link_after = mix(species, word_key(words, tokens, row.last, 1))
            prefix = first.initial * (
                first.case == MIXED and not phrases[owner[number]].flags & CAPITAL
            )  # hTERT, mPer1
            own.link_case = mix(
                mix(species, prefix), (phrases[owner[number]].flags & (CAPITAL | CODED)) << 1 | (first.case == UPPER)
            )


def link_features(view: View, rows: Array) -> Table:
    """For the given rows, which are all the rows of their spans."""
    spans, counts = view.spans, view.knowledge.counts.look_up(link_keys(view, rows))
    found, facts, owner = spans.rows.take(rows), view.facts.take(rows), spans.owner.take(rows)
    compared = Table.beside(
        Table.filled(_compared, COMPARED, len(rows), found, facts, view.support.take(rows)),
        Table(counts.names[1::2], counts.values[:, 1::2]),
    )
    behind = np.zeros(compared.values.shape, np.float32)
    _behind(behind, compared.values, found, owner)
    return Table.beside(
        compared,
        Table(tuple([f"{name}_behind" for name in compared.names]), behind),
        Table(counts.names[::2], counts.values[:, ::2]),
        Table.filled(_link, LINK, len(rows), found, owner, spans.heads, spans.sizes, view.phrases),
        view.species.evidence(found, facts),
    )


@compiled
def _compared(out: Array, rows: Array, facts: Array, support: Array) -> None:
    for number in range(len(rows)):
        own, row, fact = out[number], rows[number], facts[number]
        own.exactness = -np.float32(row.level)
        own.closeness = -np.float32(row.scope)
        own.early_id = -np.float32(fact.digits)
        own.in_long_form, own.support = row.routes & (SHORT_FORM | GENUS) > 0, log_count(support[number])
        own.names, own.xrefs = log_count(fact.names), log_count(fact.xrefs)


@compiled
def _behind(out: Array, values: Array, rows: Array, owner: Array) -> None:
    """How far each linked row is behind the best of its span."""
    end = 0
    while end < len(rows):
        begin = end
        while end < len(rows) and owner[end] == owner[begin]:
            end += 1
        for column in range(values.shape[1]):
            best = np.float32(-99)
            for row in range(begin, end):
                best = max(best, values[row, column]) if rows[row].id else best
            for row in range(begin, end):
                out[row, column] = best - values[row, column] if rows[row].id else 0


@compiled
def _link(out: Array, rows: Array, owner: Array, heads: Array, sizes: Array, phrases: Array) -> None:
    for number in range(len(rows)):
        own, row, span, routes = out[number], rows[number], owner[number], rows[number].routes
        own.unlinked, own.other_case = row.id == 0, row.level == FOLDED
        own.identical, own.preferred = row.level == IDENTICAL and row.id != 0, row.scope == PREFERRED and row.id != 0
        own.listed = routes & DICTIONARY > 0
        own.learned = routes & LEARNED > 0
        own.namesake = routes & NAMESAKE > 0
        own.reworded, own.long_form = routes & REWORDED > 0, routes & LONG_FORM > 0
        own.opening, own.head, own.most = routes & OPENING > 0, routes & HEAD > 0, routes & MOST > 0
        own.only_near = heads[span].routes & NEAR > 0
        own.reworded_rival = heads[span].routes & (REWORDED | LONG_FORM) > 0
        own.rivals, own.coded = log_count(sizes[span] - 1), phrases[span].flags & CODED > 0
        own.gene, own.chemical, own.disease = row.type == GENE, row.type == CHEMICAL, row.type == DISEASE
        own.organism = row.type == ORGANISM


def concept_keys(lexicon: Lexicon, rows: Array, facts: Array, phrases: Array) -> Table:
    names = hash_names(*lexicon.types), hash_names(*lexicon.sources)
    return Table.filled(_concept_keys, CONCEPT_KEYS, len(rows), rows, facts, phrases, *names)


@compiled
def _concept_keys(out: Array, rows: Array, facts: Array, phrases: Array, types: Array, sources: Array) -> None:
    for number in range(len(rows)):
        own, row, fact, type = out[number], rows[number], facts[number], types[rows[number].type]
        own.concept, type = mix(type, row.id), mix(type, phrases[number].length <= SHORT)
        own.source = mix(
            mix(mix(type, sources[row.source]), fact.taxon), row.scope << 4 | row.level << 1 | (fact.xrefs > 0)
        )
        own.kind = mix(mix(type, fact.ending), 2 * (row.level <= INFLECTED) + (row.scope <= EXACT))


def closest(view: View) -> Table:
    """How often the concept whose name matches best, and its kind, were right. This is known before the linker."""
    lexicon, heads = view.lexicon, view.spans.heads
    return view.knowledge.counts.look_up(concept_keys(lexicon, heads, lexicon.facts(heads), view.phrases))


def concept(view: View) -> Table:
    """The concept that the linker chose."""
    arguments = view.choice, view.spans.rows, view.facts, view.link_score, view.support
    return Table.beside(
        view.knowledge.counts.look_up(
            concept_keys(view.lexicon, view.chosen, view.facts.take(view.choice), view.phrases)
        ),
        Table.filled(_concept, CONCEPT, len(view.choice), *arguments),
    )


@compiled
def _concept(out: Array, chosen: Array, rows: Array, facts: Array, link_score: Array, support: Array) -> None:
    for span, row in enumerate(chosen):
        own, fact = out[span], facts[row]
        own.linked, own.near, own.link_score = rows[row].id != 0, rows[row].routes & NEAR > 0, link_score[row]
        own.support, own.names, own.xrefs = log_count(support[row]), log_count(fact.names), log_count(fact.xrefs)
        own.digits = fact.digits
