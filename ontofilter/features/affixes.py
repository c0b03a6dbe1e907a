"""Distiller's affix scores: how typical a beginning or an ending is of the names in each of six sources."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from ontofilter.arrays import Array
from ontofilter.lexicon.concept import Concept
from ontofilter.machine import compiled
from ontofilter.text.hashing import LINE_END, code_points, hash_slice, hash_strings
from ontofilter.text.key_table import KeyTable
from ontofilter.text.vocabulary import Words

SOURCES = ("cell_line", "chemical", "disease", "gene_symbol", "mesh", "protein_name")
KINDS = {"prefix2": slice(2), "prefix3": slice(3), "suffix2": slice(-2, None), "suffix3": slice(-3, None)}
NAMES = tuple(f"{kind}_{source}" for kind in KINDS for source in SOURCES)
EACH_KIND = np.arange(len(KINDS))
SUFFIX4 = len(KINDS)


def affix_keys(words: Words) -> Array:
    """The hashes of each word's affixes, in the order of KINDS, and of its last four letters."""
    keys = np.empty((words.count, SUFFIX4 + 1), np.uint64)
    _hash_affixes(keys, code_points(words.folded))
    return keys


@compiled
def _hash_affixes(keys: Array, codes: Array) -> None:
    start = end = 0
    for word in range(len(keys)):
        while codes[end] != LINE_END:
            end += 1
        for size in (2, 3):
            keys[word, size - 2] = hash_slice(codes, start, min(start + size, end))
        for size in (2, 3, 4):
            keys[word, size] = hash_slice(codes, max(end - size, start), end)
        start = end = end + 1


class Affixes:
    """For each kind, each affix's frequency in each source, divided by that of the source's commonest affix."""

    def __init__(self, affixes: Array, scores: Array) -> None:
        self.arrays = {"affixes": affixes, "scores": scores}
        self._table, order = KeyTable.sorting(hash_strings(affixes.tolist()))
        self._scores = np.concatenate([scores[order], np.zeros((1, *scores.shape[1:]))]).astype(np.float32)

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

    def scores(self, keys: Array) -> Array:
        """For each row of `affix_keys`, the 24 scores in the order of NAMES."""
        rows = self._table.find(keys[:, :SUFFIX4]) * len(KINDS) + EACH_KIND
        scores: Array = self._scores.reshape(-1, len(SOURCES)).take(rows, axis=0)
        return scores.reshape(len(keys), len(NAMES))


def _source(concept: Concept, name: str) -> str:
    if concept.id.startswith("MESH:"):
        return "mesh"
    if concept.type == "gene":
        return "protein_name" if " " in name else "gene_symbol"
    return concept.type
