"""Count how often each key was right, so that any one fold can be left out."""

from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array
from ontofilter.features.counts import Counts
from ontofilter.features.distiller import document_keys
from ontofilter.features.evidence import name_keys, overlap_keys, phrase_keys, word_keys
from ontofilter.features.linking import concept_keys, link_keys
from ontofilter.features.view import View
from ontofilter.filters.steps import contested_rows
from ontofilter.text.hashing import combine, index_keys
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
        native, document = labelling == NATIVE, view.document

        def observe(keys: dict[str, Array], where: Array, document: Array, right: Array, worth: float) -> None:
            for key in keys.values():
                self._observe(key[where], document[where], right[where], worth, fold)

        observe(name_keys(view), native, document, right, worth=1)
        observe(overlap_keys(view), labelling != UNLABELLED, document, gold.inside(view), worth=0.5)
        observe(document_keys(view), native, document, right, worth=0.34)
        observe(phrase_keys(view) | word_keys(view), native, document, right, worth=0.34)
        rows = np.arange(len(owner))
        observe(concept_keys(view, rows), native[owner], document[owner], right[owner], worth=0.5)
        rows, right_rows = contested_rows(view), gold.right_rows(view)
        decided = (native & view.spans.any(right_rows))[owner[rows]]
        observe(link_keys(view, rows), decided, document[owner[rows]], right_rows[rows], worth=1)

    def _observe(self, key: Array, document: Array, right: Array, worth: float, fold: int) -> None:
        """A document's n uses of a key weigh as the root of n: they tend to be right or wrong together."""
        group = index_keys(combine(key, document))[1]
        uses = np.bincount(group)
        distinct = np.empty(len(uses), np.uint64)
        distinct[group] = key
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
