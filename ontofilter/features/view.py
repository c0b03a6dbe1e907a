"""A batch of spans with everything that features are computed from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ontofilter.arrays import Array
from ontofilter.features.affixes import Affixes
from ontofilter.features.counts import Counts, salted
from ontofilter.features.spans import Spans
from ontofilter.features.species import Species
from ontofilter.lexicon.candidates import LONGEST_CUT, Candidates
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.phrases import describe
from ontofilter.lexicon.propose import Proposal
from ontofilter.taggers import Tagging
from ontofilter.text.hashing import HASH, combine, hash_names, hash_strings, index_keys
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Describe, Words, spelled_form, stem_form

Features = dict[str, Array]
MODEL_ORGANISMS = {"human": 9606, "mouse": 10090, "fly": 7227}


def hint_keys(base_forms: Array) -> dict[str, Array]:
    """The empty word, which punctuation has too, stands for any document."""
    return {name: salted(name, base_forms) for name in MODEL_ORGANISMS}


@dataclass(eq=False)
class Knowledge:
    """What training has left for the features."""

    types: tuple[str, ...]
    counts: Counts
    affixes: Affixes

    def species_hints(self, words: Words) -> Array:
        """How much each word raises the log odds that a document's genes are those of each model organism."""
        counts = self.counts.look_up(hint_keys(hash_strings(["", *words.base])[:, HASH]))
        odds, seen = (np.array([counts[f"{name}_{x}"] for name in MODEL_ORGANISMS]).T for x in ("odds", "seen"))
        hints: Array = (odds[1:] - odds[0]) * -np.expm1(-seen[1:] / 4)
        return hints


@dataclass(eq=False)
class View:
    proposal: Proposal
    lexicon: Lexicon
    knowledge: Knowledge
    spans: Spans
    tagging: Tagging | None = None
    foreign: Array | None = None  # in training: spans that were labelled by other conventions than the model's
    first_score: Array = field(default_factory=lambda: np.empty(0))  # from the gate
    choice: Array = field(default_factory=lambda: np.empty(0))  # from the linker: each span's best row
    link_score: Array = field(default_factory=lambda: np.empty(0))  # and its score for every row
    blocks: dict[str, tuple[Sequence[str], Array]] = field(default_factory=dict)  # names, and a row for each

    def narrowed(self, kept: Array, spans: Spans, first_score: Array) -> "View":
        """The view of `spans`, which are those `kept`, with the features that are known already."""
        rows = np.flatnonzero(kept)
        return replace(
            self,
            spans=spans,
            foreign=None if self.foreign is None else self.foreign[rows],
            first_score=first_score[rows],
            blocks={block: (names, values.take(rows, axis=1)) for block, (names, values) in self.blocks.items()},
        )

    @property
    def tokens(self) -> Tokens:
        return self.proposal.tokens

    @cached_property
    def chosen(self) -> Candidates:
        return self.spans.rows.take(self.choice)

    @cached_property
    def document(self) -> Array:
        document: Array = self.tokens.document[self.spans.first]
        return document

    @cached_property
    def phrases(self) -> Array:
        return describe(self.tokens, self.spans.first, self.spans.last)

    @cached_property
    def type_key(self) -> Array:
        """The type as a number that does not depend on the lexicon."""
        keys: Array = hash_names(*self.lexicon.types)[self.spans.type]
        return keys

    @cached_property
    def stem_key(self) -> Array:
        """For a name within a word, its concept stands in: "natal" is the same after any prefix."""
        key, inner = self._key(stem_form), np.flatnonzero(self.spans.heads.cut)
        key[inner] = combine(
            self.lexicon.ids(self.spans.heads.concept[inner]), self.spans.heads.cut[inner] > LONGEST_CUT
        )
        return key

    @cached_property
    def spelled_key(self) -> Array:
        return self._key(spelled_form)

    @cached_property
    def term(self) -> Array:
        """A number shared by the spans of one document that have the same key and type."""
        return index_keys(combine(combine(self.stem_key, self.document), self.spans.type))[1]

    @cached_property
    def definition(self) -> Array:
        """The definition of the short form that each span is, or -1."""
        definition = self.proposal.short_forms.definition_at(self.spans.first, self.spans.last)
        return np.where(self.spans.heads.cut, -1, definition)

    @cached_property
    def row_ids(self) -> Array:
        return self.row_facts["id"].copy()

    def beside(self, describe: Describe, distance: int) -> Array:
        """A word's column for the token so far before (negative) or after each span; 0 beyond the block."""
        if distance not in self._neighbours:
            edge = self.spans.first if distance < 0 else self.spans.last
            token, block = edge + distance, self.tokens.block
            within = (token >= 0) & (token < len(block)) & (block.take(token, mode="clip") == block[edge])
            self._neighbours[distance] = self.tokens.word.take(token, mode="clip"), within
        word, within = self._neighbours[distance]
        values: Array = self.tokens.vocabulary.column(describe).take(word) * within
        return values

    @cached_property
    def _neighbours(self) -> dict[int, tuple[Array, Array]]:
        return {}

    @cached_property
    def row_facts(self) -> Array:
        return self.lexicon.facts(self.spans.rows.concept)

    @cached_property
    def species(self) -> Species:
        return Species(self.proposal, self.lexicon)

    def _key(self, form: Describe) -> Array:
        heads = self.spans.heads
        key = self.tokens.keys(form, heads.first, heads.last)
        split = np.flatnonzero(heads.gap_first | heads.cut)
        key[split] = combine(key[split], (heads.gap_last - heads.first)[split].clip(0) + heads.cut[split])
        return key


Block = Callable[[View], Features]
