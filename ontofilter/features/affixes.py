"""Distiller's affix scores: how typical a beginning or an ending is of the names in each of six sources."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from ontofilter.arrays import Array
from ontofilter.lexicon.concept import Concept
from ontofilter.text.vocabulary import Words

SOURCES = ("cell_line", "chemical", "disease", "gene_symbol", "mesh", "protein_name")
KINDS = {"prefix2": slice(2), "prefix3": slice(3), "suffix2": slice(-2, None), "suffix3": slice(-3, None)}
NAMES = tuple(f"{kind}_{source}" for kind in KINDS for source in SOURCES)


class Affixes:
    """For each kind, each affix's frequency in each source, divided by that of the source's commonest affix."""

    def __init__(self, affixes: Array, scores: Array) -> None:
        self.arrays = {"affixes": affixes, "scores": scores}
        self._rows = {affix: row for row, affix in enumerate(affixes.tolist())}
        self._scores = np.concatenate([scores, np.zeros((1, *scores.shape[1:]))]).astype(np.float32)

    @classmethod
    def count(cls, concepts: Iterable[Concept]) -> "Affixes":
        names: dict[str, list[str]] = {source: [] for source in SOURCES}
        for concept in concepts:
            for name in (concept.name, *(synonym for synonym, _ in concept.synonyms)):
                if (source := _source(concept, name)) in names:
                    names[source].append(name.lower())
        tables = [[Counter(name[cut] for name in names[source]) for source in SOURCES] for cut in KINDS.values()]
        affixes = sorted({affix for row in tables for table in row for affix in table if affix.isalpha()})
        counts = np.array([[[table[affix] for table in row] for row in tables] for affix in affixes], np.float32)
        counts = counts.reshape(len(affixes), len(KINDS), len(SOURCES))
        return cls(np.array(affixes, "U3"), (counts / counts.max(axis=0, initial=1)).astype(np.float16))

    def of_words(self, words: Words) -> Array:
        """Each word's 24 scores, in the order of NAMES."""
        rows = [[self._rows.get(word[cut], -1) for word in words.folded] for cut in KINDS.values()]
        return np.hstack([self._scores[np.array(row, np.int64), kind] for kind, row in enumerate(rows)])


def _source(concept: Concept, name: str) -> str:
    if concept.id.startswith("MESH:"):
        return "mesh"
    if concept.type == "gene":
        return "protein_name" if " " in name else "gene_symbol"
    return concept.type
