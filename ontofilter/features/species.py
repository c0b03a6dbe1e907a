"""Which species a document speaks of, and where: the evidence for choosing among a gene's namesakes.

A species is its NCBI Taxonomy number if the lexicon has genes of it, and otherwise some negative number.
"""

import math
from functools import lru_cache

import numpy as np

from ontofilter.arrays import Array, Record, record
from ontofilter.features.table import Table
from ontofilter.lexicon.candidates import GENUS, LEARNED
from ontofilter.lexicon.concept import Scope
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.phrases import FOLDED, IDENTICAL, INFLECTED
from ontofilter.lexicon.propose import GENE, Proposal
from ontofilter.lexicon.rephrased import ORGANISM
from ontofilter.machine import Int, compiled, helper
from ontofilter.text.hashing import Key, hash_strings, mix
from ontofilter.text.key_table import KeyTable, row_of
from ontofilter.text.numbering import empty_slots, enter, number_of
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import one_of

MODEL_ORGANISMS = {"human": 9606, "mouse": 10090, "fly": 7227}
HUMAN, MOUSE, FLY = TAXA = tuple(MODEL_ORGANISMS.values())
PREFERRED = int(Scope.PREFERRED)
PEOPLE = one_of("patient patients women men children volunteers participants subjects families individuals")
AROUND = record(int32="species previous next")  # of a token: what it names, and the nearest tokens that name one
DOCUMENT = record(int32="first focus focus_mentions mentions symbols")  # the first and the most mentioned species
EVIDENCE = record(
    float32="human mouse fly no_species share mentioned is_focus is_first symbol_style"
    " document_hint sentence_hint nearby_hint"
)
SIDE = record(float32="agrees near against agrees_in_sentence against_in_sentence")
SIDES = tuple(f"{side}_{name}" for side in ("previous", "next") for name in SIDE.names or ())
NEARBY = 4  # tokens


def hint_keys(base_forms: Array) -> Table:
    """The empty word, which punctuation has too, stands for any document."""
    return Table(tuple(MODEL_ORGANISMS), (base_forms[:, None] + Key(1)).repeat(len(TAXA), axis=1))


@lru_cache(maxsize=4)
def _with_genes(lexicon: Lexicon) -> tuple[KeyTable, Array]:
    table, order = KeyTable.sorting(hash_strings([f"NCBITaxon:{taxon}" for taxon in lexicon.taxa]))
    return table, np.array(lexicon.taxa, np.int64)[order]


class Species:
    """The plain mentions of species in a batch. A word such as "patients" counts as one of humans."""

    def __init__(self, proposal: Proposal, lexicon: Lexicon, hints: Array) -> None:
        tokens = self._tokens = proposal.tokens
        self._hints, self._around = hints, np.zeros(len(tokens.table), AROUND)
        people = tokens.vocabulary.column(PEOPLE)
        count = _mentions(self._around, proposal.candidates, tokens.table, people, *_with_genes(lexicon))
        self.documents, self._counted = np.zeros(len(tokens.documents), DOCUMENT), _counter(count)
        _tally(self.documents, self._around, tokens.table, *self._counted)

    def evidence(self, rows: Array, facts: Array) -> Table:
        """Whether the context speaks of each gene's species. An unlinked row stands for any that the lexicon lacks."""
        tokens, documents, sides = self._tokens, self.documents.copy(), np.zeros((len(rows), 2), SIDE)
        _sides(sides, rows, facts, tokens.table, tokens.sentence, self._around)
        arguments = rows, facts, tokens.table, documents, *self._counted, *_counter(len(rows))
        table = Table.filled(_evidence, EVIDENCE, len(rows), *arguments)
        _hints(
            table.values.view(EVIDENCE)[:, 0], rows, facts, tokens.table, tokens.sentence, *_sums(tokens, self._hints)
        )
        return Table.beside(table, Table(SIDES, sides.view(np.float32)))


def _counter(keys: int) -> tuple[Array, Array]:
    """Slots, and a count for each; the last is for unknown keys."""
    return empty_slots(keys), np.zeros(keys + 1, np.int64)


def _sums(tokens: Tokens, hints: Array) -> tuple[Array, Array, Array]:
    """Of the words, and their sums for each sentence and document, with the number of tokens as the last column."""
    sentences, documents = (
        np.zeros((size, len(TAXA) + 1)) for size in (len(tokens.sentence_bounds), len(tokens.documents))
    )
    _add_hints(sentences, documents, tokens.table, tokens.sentence, hints)
    return hints, sentences, documents


@compiled
def _mentions(around: Array, rows: Array, tokens: Array, people: Array, table: KeyTable, taxa: Array) -> int:
    for number in range(len(rows)):
        row = rows[number]
        if row.type == ORGANISM and row.id and around[row.last].species <= 0:
            known, learned = row_of(table, row.id), row.routes & (LEARNED | GENUS)
            if known >= 0 and (learned or row.level <= INFLECTED):
                around[row.last].species = taxa[known]
            elif (learned or (row.level <= FOLDED and row.last > row.first)) and not around[row.last].species:
                around[row.last].species = -1 - Int(row.id >> Key(34))
    count, previous, following = 0, -1, -1
    for token in range(len(tokens) - 1):
        around[token].species = HUMAN if people[tokens[token].word] else around[token].species
        around[token].previous = previous
        count, previous = (count + 1, token) if around[token].species else (count, previous)
    for token in range(len(tokens) - 2, -1, -1):
        around[token].next = following = token if around[token].species else following
    return count


@compiled
def _tally(documents: Array, around: Array, tokens: Array, slots: Array, counts: Array) -> None:
    seen = 0
    for token in range(len(tokens) - 1):
        species, owner = around[token].species, tokens[token].document
        if species:
            document, number = documents[owner], enter(slots, mix(species, owner), seen)
            counts[number], seen, document.mentions = counts[number] + 1, seen + 1, document.mentions + 1
            document.first = document.first or species
            if counts[number] > document.focus_mentions:
                document.focus, document.focus_mentions = species, counts[number]


@helper
def _agrees(species: int, row: Record, fact: Record) -> bool:
    return bool(species < 0 if row.id == 0 else species != 0 and species == fact.taxon)


@compiled
def _sides(out: Array, rows: Array, facts: Array, tokens: Array, sentence: Array, around: Array) -> None:
    for number in range(len(rows)):
        row = rows[number]
        for side, (edge, mention) in enumerate(
            ((row.first, around[row.first].previous), (row.last, around[row.first].next))
        ):
            if row.type == GENE and tokens[mention].document == tokens[edge].document:
                own, agrees = out[number, side], _agrees(around[mention].species, row, facts[number])
                nearness, in_sentence = 1 / math.sqrt(max(abs(mention - edge), 1)), sentence[mention] == sentence[edge]
                own.agrees, own.near, own.against = agrees, agrees * nearness, (not agrees) * nearness
                own.agrees_in_sentence, own.against_in_sentence = agrees and in_sentence, in_sentence and not agrees


@compiled
def _evidence(
    out: Array,
    rows: Array,
    facts: Array,
    tokens: Array,
    documents: Array,
    mentioned: Array,
    mentions: Array,
    written: Array,
    symbols: Array,
) -> None:
    # A document that writes its other genes as Trp53 and not as TP53 is about mice.
    for number in range(len(rows)):
        row, document = rows[number], tokens[rows[number].first].document
        if facts[number].taxon and row.level == IDENTICAL and row.scope == PREFERRED:
            symbols[enter(written, mix(facts[number].taxon, document), number)] += 1
            documents[document].symbols += 1
    for number in range(len(rows)):
        own, row, fact = out[number], rows[number], facts[number]
        if row.type == GENE:
            document, key = documents[tokens[row.first].document], mix(fact.taxon, tokens[row.first].document)
            own.human, own.mouse, own.fly = fact.taxon == HUMAN, fact.taxon == MOUSE, fact.taxon == FLY
            own.share = mentions[number_of(mentioned, key)] / max(document.mentions, 1)
            own.no_species, own.mentioned = document.mentions == 0, own.share > 0
            own.is_focus, own.is_first = _agrees(document.focus, row, fact), _agrees(document.first, row, fact)
            own.symbol_style = symbols[number_of(written, key)] / (document.symbols + 1)


@compiled
def _add_hints(sentences: Array, documents: Array, tokens: Array, sentence: Array, hints: Array) -> None:
    for token in range(len(tokens) - 1):
        for column in range(len(TAXA) + 1):
            hint = hints[tokens[token].word, column] if column < len(TAXA) else 1
            sentences[sentence[token], column] += hint
            documents[tokens[token].document, column] += hint


@compiled
def _hints(
    out: Array,
    rows: Array,
    facts: Array,
    tokens: Array,
    sentence: Array,
    hints: Array,
    sentences: Array,
    documents: Array,
) -> None:
    """What the words of a gene's document, sentence and neighbourhood say for its species."""
    for number in range(len(rows)):
        own, first, last = out[number], rows[number].first, rows[number].last
        for column in range(len(TAXA)):
            if facts[number].taxon == TAXA[column]:
                document, unit = documents[tokens[first].document], sentences[sentence[first]]
                own.document_hint = 20 * document[column] / (document[-1] + 20)
                own.sentence_hint = 20 * unit[column] / (unit[-1] + 20)
                for token in range(max(first - NEARBY, 0), min(last + NEARBY + 1, len(tokens))):
                    own.nearby_hint += hints[tokens[token].word, column] * (sentence[token] == sentence[first])
