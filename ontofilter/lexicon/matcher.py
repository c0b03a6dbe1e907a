"""One index as a part of a lexicon: its names as candidates, in the lexicon's numbering."""

from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, Growing, Record, collect
from ontofilter.lexicon.candidates import CANDIDATE, NAMESAKE, NEAR, add, candidates_of, move
from ontofilter.lexicon.concept import Scope
from ontofilter.lexicon.index import Index
from ontofilter.lexicon.phrases import NO_MATCH, RESPLIT, compare, describe_with_forms
from ontofilter.lexicon.walk import Walk
from ontofilter.machine import AHEAD, compiled, helper, prefetch
from ontofilter.text.hashing import hash_slice, mix
from ontofilter.text.key_table import KeyTable, find
from ontofilter.text.numbering import Numbering
from ontofilter.text.tokens import Tokens

CLASSED = NO_MATCH  # the level of what is a name if numbers and Greek letters count as classes
ANY_TYPE = -1
MOST_PHRASES = 150_000  # remembered for later batches


class Numbers(NamedTuple):
    """How the lexicon numbers an index's concepts, types and sources."""

    concepts: Array  # the index's own records
    first_concept: int
    first_source: int
    types: Array
    route: int
    stand_ins: Array  # if there are any: for each concept, the candidate that speaks for it, or concept -1


class _Remembered:
    """Most phrases recur, and each is compared with the entries under its key once."""

    def __init__(self) -> None:
        self.phrases = Numbering()
        self.senses, self.bounds = Growing(np.empty(0, CANDIDATE)), Growing(np.zeros(1, np.int64))


class Matcher:
    def __init__(self, index: Index, numbers: Numbers) -> None:
        self.index, self.numbers = index, numbers

    def match(self, walk: Walk) -> Array:
        """The best entry for each span and concept."""
        tokens, hits = walk.tokens, walk.hits(self.index.stems)
        known = tokens.vocabulary.memory.get(self)
        if known is None or known.phrases.size > MOST_PHRASES:
            known = tokens.vocabulary.memory[self] = _Remembered()
        keys = np.empty(len(hits), np.uint64)
        _phrase_keys(keys, hits, tokens.table, tokens.codes, tokens.vocabulary.numbering.keys)
        phrases, fresh = known.phrases(keys)
        if len(fresh):
            bounds, entries, levels = self.verify(tokens, hits.take(fresh))
            senses = np.empty(len(entries), CANDIDATE)
            _senses(senses, self.index.entries.take(entries), levels, self.numbers)
            known.bounds.append(bounds + len(known.senses.rows))
            known.senses.append(senses)
        return collect(_place, CANDIDATE, 3 * len(hits), hits, phrases, known.bounds.rows, known.senses.rows)

    def verify(self, tokens: Tokens, hits: Array) -> tuple[Array, Array, Array]:
        """The entries that match and their levels, after the end of each hit's share of them."""
        ranges = self.index.stems.entry_bounds.take(hits["row"][:, None] + (0, 1))
        phrases, ends = describe_with_forms(tokens, hits), np.empty(len(hits), np.int64)
        found = collect(_verify, (np.int64, 2), 3 * len(hits), ends, phrases, ranges, self.index.entries)
        return ends, found[:, 0], found[:, 1].copy()

    def match_probes(self, probes: Array) -> Array:
        """The names of phrases that were put together. A probe is a candidate whose `id` is the key to look for."""
        stems, room = self.index.stems, (np.empty(len(probes), np.uint64), np.empty(len(probes), np.int32))
        arguments = stems.table, stems.entry_bounds, self.index.entries, self.numbers
        return collect(_probe, CANDIDATE, len(probes) // 4, probes, *room, *arguments)

    def match_classes(self, walk: Walk) -> Array:
        """Spans and types alone, of what is a name if any number, and any Greek letter, counts as any other."""
        classes, hits = self.index.classes, walk.hits(self.index.classes)
        arguments = classes.entry_bounds, self.index.arrays["class_types"], self.numbers.types, _CLASSED
        return collect(_place_types, CANDIDATE, 2 * len(hits), hits, *arguments)

    def namesakes(self, rows: Array, unlinked: Array) -> Array:
        """For each gene of this index, its namesakes in two more species, and the `unlinked` row of its type."""
        return collect(_namesakes, CANDIDATE, len(rows), rows, unlinked, self.numbers)

    def candidates(self, concepts: Array) -> Array:
        """A row without a span for each of the index's own concepts."""
        entries, rows = np.zeros(len(concepts), self.index.entries.dtype), np.empty(len(concepts), CANDIDATE)
        entries["concept"] = concepts
        _senses(rows, entries, np.zeros(len(rows), np.int64), self.numbers)
        return rows


_CLASSED = candidates_of(np.zeros(1), np.zeros(1), level=CLASSED, scope=Scope.RELATED)


@compiled
def _phrase_keys(keys: Array, hits: Array, tokens: Array, codes: Array, word_keys: Array) -> None:
    for number in range(len(hits)):
        first, last = tokens[hits[number].first], tokens[hits[number].last]
        written = word_keys[first.word] if first.start == last.start else hash_slice(codes, first.start, last.end)
        keys[number] = mix(written, hits[number].row)


@compiled
def _verify(found: Array, ends: Array, phrases: Array, ranges: Array, entries: Array) -> int:
    count = 0
    for hit in range(len(phrases)):
        prefetch(entries, ranges[min(hit + AHEAD, len(phrases) - 1), 0])
        concept, best = -1, NO_MATCH  # a concept's entries are neighbours, the best scope first
        for entry in range(ranges[hit, 0], ranges[hit, 1]):
            level, is_new = compare(phrases[hit], entries[entry]), entries[entry].concept != concept
            if level < (NO_MATCH if is_new else best):
                concept, best, count = entries[entry].concept, level, count + is_new
                found[min(count, len(found)) - 1, 0], found[min(count, len(found)) - 1, 1] = entry, level
        ends[hit] = count
    return count


@helper
def _name_concept(row: Record, concept: int, numbers: Numbers) -> None:
    own = numbers.concepts[concept]
    row.id, row.concept, row.source = own.id, concept + numbers.first_concept, own.source + numbers.first_source
    row.type = numbers.types[own.type]
    if len(numbers.stand_ins):
        other = numbers.stand_ins[concept]
        row.id, row.concept, row.source = other.id, other.concept, other.source


@compiled
def _senses(rows: Array, entries: Array, levels: Array, numbers: Numbers) -> None:
    for number in range(len(rows)):
        prefetch(numbers.concepts, entries[min(number + AHEAD, len(rows) - 1)].concept)
        row = rows[number]
        _name_concept(row, entries[number].concept, numbers)
        row.routes, row.level, row.scope = numbers.route, levels[number], entries[number].scope
        row.first = row.last = row.cut = row.gap_first = row.gap_last = 0


@compiled
def _place(rows: Array, hits: Array, phrases: Array, bounds: Array, senses: Array) -> int:
    count = 0
    for hit in range(len(hits)):
        prefetch(senses, bounds[phrases[min(hit + AHEAD, len(hits) - 1)]])
        for sense in range(bounds[phrases[hit]], bounds[phrases[hit] + 1]):
            row = add(rows, count, senses[sense])
            row.first, row.last = hits[hit].first, hits[hit].last
            count += row.concept >= 0
    return count


@compiled
def _place_types(rows: Array, hits: Array, bounds: Array, types: Array, numbered: Array, like: Array) -> int:
    count = 0
    for hit in range(len(hits)):
        for entry in range(bounds[hits[hit].row], bounds[hits[hit].row + 1]):
            row, count = add(rows, count, like[0]), count + 1
            row.first, row.last, row.type = hits[hit].first, hits[hit].last, numbered[types[entry]]
    return count


@compiled
def _probe(
    rows: Array,
    probes: Array,
    keys: Array,
    found: Array,
    table: KeyTable,
    bounds: Array,
    entries: Array,
    numbers: Numbers,
) -> int:
    """A probe for any type must find a name of several words."""
    for probe in range(len(probes)):
        keys[probe] = probes[probe].id
    find(found, table, keys)
    count = 0
    for probe in range(len(probes)):
        if found[probe] < 0:
            continue
        type = probes[probe].type
        for entry in range(bounds[found[probe]], bounds[found[probe] + 1]):
            if not entries[entry].flags & RESPLIT and (entries[entry].gaps or type != ANY_TYPE):
                row = add(rows, count, probes[probe])
                _name_concept(row, entries[entry].concept, numbers)
                row.scope = entries[entry].scope
                count += row.concept >= 0 and type in (np.int16(ANY_TYPE), row.type)
    return count


@compiled
def _namesakes(found: Array, rows: Array, unlinked: Array, numbers: Numbers) -> int:
    count = 0
    for number in range(len(rows)):
        row, concept = rows[number], rows[number].concept - numbers.first_concept
        if unlinked[row.type].concept < 0 or not 0 <= concept < len(numbers.concepts):
            continue
        if numbers.concepts[concept].taxon:
            for _ in range(2):
                namesake, concept, count = add(found, count, row), numbers.concepts[concept].namesake, count + 1
                _name_concept(namesake, concept, numbers)
                namesake.type, namesake.routes = row.type, row.routes & NEAR | NAMESAKE
            move(add(found, count, unlinked[row.type]), row)
            count += 1
    return count
