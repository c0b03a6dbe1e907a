"""Count how often each key was right, so that any one fold can be left out."""

from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array
from ontofilter.features.counts import Counts, salted
from ontofilter.features.distiller import document_keys
from ontofilter.features.experience import name_keys, neighbour_keys
from ontofilter.features.linking import concept_keys, link_keys
from ontofilter.features.species import TAXA, hint_keys
from ontofilter.features.table import Table
from ontofilter.features.view import View
from ontofilter.filters.steps import contested_rows
from ontofilter.lexicon.propose import GENE
from ontofilter.text.hashing import HASH, combine
from ontofilter.text.numbering import numbered
from ontofilter.text.tokens import HYPHEN
from ontofilter.text.vocabulary import base_form
from ontofilter.training.gold import NATIVE, UNLABELLED, Gold

LARGEST_COUNT = 50_000  # fits a half-precision float


class Observed(NamedTuple):
    key: Array
    seen: Array
    right: Array
    worth: Array  # a key is kept once its worth adds up to 1
    fold: Array


class Counter:
    def __init__(self) -> None:
        self._observed: list[Observed] = []

    def add(self, view: View, gold: Gold, fold: int) -> None:
        labelling, right, owner = gold.labelling(view), gold.right(view), view.spans.owner
        native, document = labelling == NATIVE, view.keys["document"]

        def observe(keys: Table, where: Array, document: Array, right: Array, worth: float) -> None:
            for key in salted(keys).T:
                taken = where & (key != 0)
                self._observe(key[taken], document[taken], right[taken], worth, fold)

        # How a name fares within a longer one, or at the end of a compound, says little of it where it stands alone.
        tokens, first = view.tokens.table, view.spans.heads["first"]
        ends_compound = tokens["attached"][first] & (tokens["initial"][first - 1] == HYPHEN)
        (names, values) = name_keys(view)
        alone, inside = ~gold.nested(view) & ~ends_compound, gold.inside(view)
        observe(Table(names[:-1], values[:, :-1].copy()), native & alone, document, right, worth=1)
        observe(
            Table(names[-1:], values[:, -1:].copy()),
            (labelling != UNLABELLED) & (alone | inside),
            document,
            inside,
            worth=0.5,
        )
        observe(document_keys(view), native, document, right, worth=0.34)
        observe(neighbour_keys(view), native & (~gold.nested(view) | inside), document, right, worth=0.34)
        of_rows = concept_keys(view.lexicon, view.spans.rows, view.facts, view.phrases.take(owner))
        observe(of_rows, (native & alone)[owner], document[owner], right[owner], worth=0.5)
        rows, right_rows = contested_rows(view), gold.right_rows(view)
        decided = (native & view.spans.any(right_rows))[owner[rows]]
        observe(link_keys(view, rows), decided, document[owner[rows]], right_rows[rows], worth=1)
        self._observe_species(view, right_rows & native[owner], fold)

    def _observe_species(self, view: View, right_rows: Array, fold: int) -> None:
        """Each word of a document, with the share of the document's genes that each model organism has."""
        tokens, rows = view.tokens, np.flatnonzero(right_rows & (view.spans.rows["type"] == GENE))
        document, taxon = (view.keys["document"][view.spans.owner[rows]], view.facts["taxon"][rows])
        genes, word = np.bincount(document, minlength=len(tokens.documents)), tokens.each(base_form)[:, HASH]
        once = np.unique(combine(word, tokens["document"]), return_index=True)[1]
        once = once[genes[tokens["document"][once]] > 0]
        for species, key in zip(TAXA, salted(hint_keys(word[once])).T, strict=True):
            share = np.bincount(document, taxon == species, len(genes)) / genes.clip(1)
            self._observe(key, tokens["document"][once], share[tokens["document"][once]], 0.25, fold)

    def _observe(self, key: Array, document: Array, right: Array, worth: float, fold: int) -> None:
        """A document's n uses of a key weigh as the root of n: they tend to be right or wrong together."""
        group, first = numbered(combine(key, document))
        uses, distinct = np.bincount(group), key[first]
        seen = np.sqrt(uses).astype(np.float32)
        share = (np.bincount(group, right) / uses).astype(np.float32)
        constant = np.ones(len(uses), np.float32)
        self._observed.append(Observed(distinct, seen, seen * share, constant * worth, np.full(len(uses), fold, "i1")))

    def tables(self, folds: int) -> tuple[Counts, list[Counts]]:
        """The counts of everything, and those without each fold."""
        observed = Observed(*map(np.concatenate, zip(*self._observed, strict=True)))
        keys, number = np.unique(observed.key, return_inverse=True)
        values = observed.seen, observed.right, observed.worth
        totals = np.array([np.bincount(number, column) for column in values])

        def without(fold: int) -> Counts:
            own = np.flatnonzero(observed.fold == fold)
            seen, right, worth = totals - [np.bincount(number[own], column[own], len(keys)) for column in values]
            kept = worth > 0.99
            scale = np.minimum(1, LARGEST_COUNT / seen[kept])
            return Counts(keys[kept], seen[kept] * scale, right[kept].clip(0, seen[kept]) * scale)

        return without(-1), [without(fold) for fold in range(folds)]
