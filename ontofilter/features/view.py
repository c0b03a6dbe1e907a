"""A batch of spans with everything that features are computed from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ontofilter.arrays import Array, record
from ontofilter.features.affixes import Affixes
from ontofilter.features.counts import Counts
from ontofilter.features.spans import Spans
from ontofilter.features.species import Species, hint_keys
from ontofilter.features.table import Table
from ontofilter.lexicon.candidates import LONGEST_CUT
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.phrases import describe
from ontofilter.lexicon.propose import Proposal
from ontofilter.machine import compiled
from ontofilter.taggers import Tagging
from ontofilter.text.hashing import HASH, hash_names, hash_phrase, mix
from ontofilter.text.numbering import empty_slots, enter, numbered
from ontofilter.text.short_forms import definition_of
from ontofilter.text.stems import stem_form
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Words, base_form, spelled_form

NO_VALUES = np.empty(0)
SPAN_KEYS = record(
    uint64="type stem spelled term",  # none depends on the lexicon; a term is a stem and type in one document
    int32="document definition",  # of the short form that the span is, or -1
)


@dataclass(eq=False)
class Knowledge:
    """What training has left for the features."""

    types: tuple[str, ...]
    counts: Counts
    affixes: Affixes

    def species_hints(self, words: Words) -> Array:
        """How much each word raises the log odds that a document's genes are those of each model organism."""
        counts = self.counts.look_up(hint_keys(words[base_form][:, HASH])).values
        hints: Array = (self._usual_odds - counts[:, 1::2]) * np.expm1(counts[:, ::2] / -4)
        return hints

    @cached_property
    def _usual_odds(self) -> Array:
        return self.counts.look_up(hint_keys(np.zeros(1, np.uint64))).values[:, 1::2]


@dataclass(eq=False)
class View:
    proposal: Proposal
    lexicon: Lexicon
    knowledge: Knowledge
    spans: Spans
    tagging: Tagging | None = None
    foreign: Array | None = None  # in training: spans that were labelled by other conventions than the model's
    blocks: dict[str, Table] = field(default_factory=dict)  # the features that are known already

    def __post_init__(self) -> None:
        self.tokens: Tokens = self.proposal.tokens
        self.phrases, self.keys = describe(self.tokens, self.spans.heads), np.empty(len(self.spans), SPAN_KEYS)
        column = self.tokens.vocabulary.column
        forms = column(stem_form), column(spelled_form), hash_names(*self.lexicon.types)
        _keys(self.keys, self.spans.heads, self.tokens.table, *forms, self.proposal.short_forms.uses)
        self.first_score: Array = NO_VALUES  # from the gate
        self.choice: Array = NO_VALUES  # from the linker: each span's best row
        self.link_score: Array = NO_VALUES  # and its score for every row

    def narrowed(self, kept: Array, spans: Spans, first_score: Array) -> "View":
        """The view of `spans`, which are those at the positions `kept`."""
        blocks = {block: Table(names, values.take(kept, axis=0)) for block, (names, values) in self.blocks.items()}
        foreign = None if self.foreign is None else self.foreign[kept]
        view = View(self.proposal, self.lexicon, self.knowledge, spans, self.tagging, foreign, blocks)
        view.first_score = first_score[kept]
        return view

    def table(self, fill: Callable[..., None], fields: np.dtype[Any], *arguments: Any) -> Table:
        """A row for each span, from `fill(records, heads, tokens, *arguments)`."""
        return Table.filled(fill, fields, len(self.spans.heads), self.spans.heads, self.tokens.table, *arguments)

    @cached_property
    def chosen(self) -> Array:
        return self.spans.rows.take(self.choice)

    @cached_property
    def term(self) -> Array:
        """A number shared by the spans of one document that have the same stem and type."""
        return numbered(self.keys["term"])[0]

    @cached_property
    def facts(self) -> Array:
        """Of each row's concept."""
        return self.lexicon.facts(self.spans.rows)

    @cached_property
    def support(self) -> Array:
        """For each row, under how many stems its document has the concept."""
        rows = self.spans.rows
        support, concept = np.zeros(len(rows), np.int64), np.empty(len(rows), np.int64)
        _support(support, concept, rows, self.spans.bounds, self.keys, empty_slots(2 * len(rows)))
        return support.take(concept)

    @cached_property
    def species(self) -> Species:
        return Species(self.proposal, self.lexicon, self.tokens.vocabulary.column(self.knowledge.species_hints))


Block = Callable[[View], Table]


@compiled
def _keys(keys: Array, spans: Array, tokens: Array, stems: Array, spelled: Array, types: Array, uses: Array) -> None:
    for number in range(len(spans)):
        key, span = keys[number], spans[number]
        key.stem = mix(hash_phrase(stems, tokens, span.first, span.last), span.gap_last)
        key.spelled = mix(hash_phrase(spelled, tokens, span.first, span.last), span.gap_last << 16 | span.cut)
        if span.cut:  # the concept stands in for the stem: "natal" is the same after any prefix
            key.stem = mix(span.id, 1 + (span.cut > LONGEST_CUT))
        if span.gap_first:
            before = hash_phrase(stems, tokens, span.first, span.first + span.gap_first - 1)
            key.stem = mix(before, hash_phrase(stems, tokens, span.first + span.gap_last + 1, span.last))
        key.type = types[span.type]
        key.document = tokens[span.first].document
        key.definition = definition_of(uses, span)
        key.term = mix(mix(key.stem, key.document), span.type)


@compiled
def _support(support: Array, concept: Array, rows: Array, bounds: Array, keys: Array, slots: Array) -> None:
    for span in range(len(keys)):
        for row in range(bounds[span], bounds[span + 1]):
            concept[row], in_document = row, mix(rows[row].id, keys[span].document)
            if rows[row].id:
                concept[row] = enter(slots, in_document, row)
                support[concept[row]] += enter(slots, mix(in_document, keys[span].stem), row) == row
