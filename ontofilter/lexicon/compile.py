"""Compile concepts into the arrays of an index."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from ontofilter.arrays import Array, bounds_of, expand, run_starts
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.phrases import ENTRY, PHRASE, describe
from ontofilter.text.hashing import HASH, hash_strings, index_keys
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import (
    DIGITS,
    GREEK,
    PUNCTUATION,
    Vocabulary,
    base_form,
    class_form,
    folded_form,
    stem_form,
)

VERSION = "5"  # of the normaliser and of these arrays; part of the cache's key
CONCEPTS_AT_ONCE, LARGEST_VOCABULARY = 50_000, 1_000_000
LONGEST_NAME, SHORT_NAME = 100, 14  # in tokens; in letters
LOOKUP_TOKENS, LOOKUP_CHARACTERS = 10, 80  # BioTagger-GM's limits
PROPER_TYPES = ("gene", "cell_line")
OWN_ID, RETIRED_ID, CROSS_REFERENCE = range(3)
BINOMIAL = re.compile(r"([A-Z])[a-z]+ ([a-z]{3,})")
JOINT = re.compile(r"(?<=[A-Za-z])[- ](?=[A-Za-z])")
CONCEPT = np.dtype(
    [
        ("id", np.uint64),  # hashed; 0 for a concept that only stands for its type
        ("type", np.int32),
        ("source", np.int32),
        ("taxon", np.int32),
        ("namesake", np.int32),  # the next gene with this symbol in another species, in a ring; or itself
        ("names", np.int32),
        ("xrefs", np.int32),
        ("ending", np.uint32),  # of the preferred name, hashed: "atom" and "drome" tell what kind of thing it is
        ("digits", np.int32),  # of the identifier's number: early ones are the better known
    ]
)


def compile_concepts(concepts: Iterable[Concept]) -> tuple[dict[str, Array], dict[str, Any]]:
    """The arrays that `Index` describes, the types and sources that they number, and the genes' species."""
    compiler, remaining = _Compiler(), iter(concepts)
    compiler.add(list(islice(remaining, CONCEPTS_AT_ONCE)))
    while chunk := list(islice(remaining, CONCEPTS_AT_ONCE)):
        compiler.add(chunk)
    arrays = compiler.finish()
    taxa = np.unique(arrays["concepts"]["taxon"])
    return arrays, {"types": list(compiler.types), "sources": list(compiler.sources), "taxa": taxa[taxa > 0].tolist()}


def _names(concept: Concept) -> Iterator[tuple[str, Scope]]:
    if concept.name:
        yield concept.name, Scope.PREFERRED
    yield from concept.synonyms
    # Only a species of some note is abbreviated without being named in full.
    if concept.type == "organism" and concept.synonyms and (species := BINOMIAL.fullmatch(concept.name)):
        yield f"{species[1]}. {species[2]}", Scope.RELATED


class _Growing:
    """An array that grows in place. Joining chunks at the end would hold everything twice."""

    def __init__(self) -> None:
        self.content = bytearray()

    def append(self, *chunks: Array) -> None:
        for chunk in chunks:
            self.content += chunk.tobytes()
            self.dtype, self.row_shape = chunk.dtype, chunk.shape[1:]

    def array(self) -> Array:
        return np.frombuffer(self.content, self.dtype).reshape(-1, *self.row_shape)


class _Compiler:
    def __init__(self) -> None:
        self.types: dict[str, int] = {}
        self.sources: dict[str, int] = {}
        self.parts: defaultdict[str, _Growing] = defaultdict(_Growing)
        self.vocabulary = Vocabulary()
        self.concept_count = self.name_count = 0

    def add(self, concepts: list[Concept]) -> None:
        if len(self.vocabulary) > LARGEST_VOCABULARY:
            self.vocabulary = Vocabulary()
        named = [(number, *name) for number, concept in enumerate(concepts) for name in _names(concept)]
        names = [name for _, name, _ in named]
        owner = np.array([number for number, _, _ in named], np.int64)
        facts = self._add_concepts(concepts, np.bincount(owner, minlength=len(concepts)))
        self._add_strings("name", names)

        tokens, usable, first, last = self._tokenise(names)
        entries = np.zeros(len(usable), ENTRY)
        entries[list(PHRASE.names or ())] = describe(tokens, first, last)
        entries["concept"], entries["name"] = owner[usable] + self.concept_count, usable + self.name_count
        entries["scope"] = np.array([scope for _, _, scope in named], np.uint8)[usable]
        types = facts["type"][owner[usable]]
        entries["proper"] = np.isin(types, [self.types.get(name, -1) for name in PROPER_TYPES])
        self._add_entries(tokens, first, last, entries, [names[number] for number in usable.tolist()])
        self._add_classes(tokens, first, last, types)
        self.concept_count += len(concepts)
        self.name_count += len(names)

    def _add_concepts(self, concepts: list[Concept], name_counts: Array) -> Array:
        facts = np.zeros(len(concepts), CONCEPT)
        facts["id"] = hash_strings([concept.id for concept in concepts])[:, HASH]
        facts["type"] = [self.types.setdefault(concept.type, len(self.types)) for concept in concepts]
        facts["source"] = [self.sources.setdefault(concept.source, len(self.sources)) for concept in concepts]
        facts["taxon"] = [concept.taxon for concept in concepts]
        facts["xrefs"] = [len(concept.xrefs) for concept in concepts]
        facts["digits"] = [len(concept.id.rpartition(":")[2].lstrip("0")) for concept in concepts]
        facts["ending"] = hash_strings([concept.name[-5:].lower() for concept in concepts])[:, HASH]
        facts["names"] = name_counts
        self.parts["concepts"].append(facts)
        self.parts["symbols"].append(hash_strings([c.name.lower() for c in concepts if c.taxon])[:, HASH])
        self._add_strings("label", ["\0".join((concept.id, concept.name, *concept.xrefs)) for concept in concepts])
        for kind, ids in (
            (OWN_ID, [[concept.id] for concept in concepts]),
            (RETIRED_ID, [concept.retired_ids for concept in concepts]),
            (CROSS_REFERENCE, [concept.xrefs for concept in concepts]),
        ):
            owner = np.repeat(np.arange(len(concepts)) + self.concept_count, [len(own) for own in ids])
            self.parts["ids"].append(hash_strings([id for own in ids for id in own])[:, HASH])
            self.parts["id_owners"].append(np.stack([owner, np.full(len(owner), kind)], axis=1).astype(np.int32))
        return facts

    def _add_strings(self, kind: str, strings: list[str]) -> None:
        encoded = [string.encode(errors="replace") for string in strings]
        self.parts[f"{kind}_bytes"].append(np.frombuffer(b"".join(encoded), np.uint8))
        self.parts[f"{kind}_sizes"].append(np.fromiter(map(len, encoded), np.int32, len(encoded)))

    def _tokenise(self, names: list[str]) -> tuple[Tokens, Array, Array, Array]:
        """The tokens, and the number, first and last token of each name that has more than punctuation."""
        tokens = Tokens.of_names(names, self.vocabulary)
        bounds = np.searchsorted(tokens.passage, np.arange(len(names) + 1))
        words = np.bincount(tokens.passage[tokens.kind != PUNCTUATION], minlength=len(names))
        usable = np.flatnonzero((words > 0) & (np.diff(bounds) <= LONGEST_NAME))
        return tokens, usable, bounds[usable], bounds[usable + 1] - 1

    def _add_entries(self, tokens: Tokens, first: Array, last: Array, entries: Array, names: list[str]) -> None:
        stem = tokens.keys(stem_form, first, last)
        self.parts["prefixes"].append(np.unique(tokens.keys(stem_form, *_prefixes(first, last))))
        # A stem depends on where words are split. These keys let VEGFA meet VEGF-A, whichever is the name.
        short = np.flatnonzero(entries["length"] <= SHORT_NAME)
        split = short[entries["joints"][short] > 0]
        joined, _, *span = self._tokenise([JOINT.sub("", names[number]) for number in split.tolist()])
        coded = short[entries["coded"][short] | entries["proper"][short]]
        rows = np.concatenate([coded, split])
        keys = np.concatenate([tokens.keys(folded_form, first[coded], last[coded]), joined.keys(stem_form, *span)])
        differs = keys != stem[rows]
        self.parts["keys"].append(stem, keys[differs])
        resplit = entries[rows[differs]]
        resplit["resplit"] = True
        self.parts["entries"].append(entries, resplit)

    def _add_classes(self, tokens: Tokens, first: Array, last: Array, types: Array) -> None:
        keys = tokens.keys(class_form, first, last)
        kind = tokens.kind
        words, classed = bounds_of(kind != PUNCTUATION), bounds_of((kind == DIGITS) | (kind == GREEK))
        size = words[last + 1] - words[first]
        kept = (keys != tokens.keys(base_form, first, last)) & (size > classed[last + 1] - classed[first])
        kept &= (size <= LOOKUP_TOKENS) & (tokens.end[last] - tokens.start[first] <= LOOKUP_CHARACTERS)
        self.parts["class_prefixes"].append(np.unique(tokens.keys(class_form, *_prefixes(first[kept], last[kept]))))
        self.parts["class_keys"].append(keys[kept])
        self.parts["class_types"].append(types[kept])

    def _take(self, name: str) -> Array:
        return self.parts.pop(name).array()

    def finish(self) -> dict[str, Array]:
        self.vocabulary = Vocabulary()  # frees the memory for the sorting
        arrays = {name: self._take(name) for name in ("concepts", "name_bytes", "label_bytes")}
        arrays |= {f"{kind}_bounds": bounds_of(self._take(f"{kind}_sizes")) for kind in ("name", "label")}
        _link_namesakes(arrays["concepts"], self._take("symbols"))
        ids = self._take("ids")
        order = np.argsort(ids, kind="stable")
        arrays |= {"ids": ids[order], "id_owners": self._take("id_owners")[order]}

        keys, entries = self._take("keys"), self._take("entries")
        order = np.lexsort((entries["scope"], entries["concept"], keys))
        arrays["entries"], keys = entries.take(order), keys[order]
        del entries, order, ids
        arrays["slots"], arrays["rows"] = _key_table(keys, self._take("prefixes"))

        keys, types = self._take("class_keys"), self._take("class_types")
        order = np.lexsort((types, keys))
        order = order[run_starts(keys[order], types[order])]
        arrays["class_types"] = types[order]
        arrays["class_slots"], arrays["class_rows"] = _key_table(keys[order], self._take("class_prefixes"))
        return arrays


def _link_namesakes(concepts: Array, symbols: Array) -> None:
    concepts["namesake"] = np.arange(len(concepts))
    order = np.argsort(symbols, kind="stable")
    genes, starts = np.flatnonzero(concepts["taxon"])[order], run_starts(symbols[order])
    following = np.roll(genes, -1)
    following[np.roll(starts, -1)] = genes[starts]
    concepts["namesake"][genes] = following


def _prefixes(first: Array, last: Array) -> tuple[Array, Array]:
    name, token = expand(first, last)
    return first[name], token


def _key_table(sorted_keys: Array, prefixes: Array) -> tuple[Array, Array]:
    """Slots for the keys and their prefixes, and for each row twice its first entry, plus 1 if a name goes on."""
    begin = np.flatnonzero(run_starts(sorted_keys))
    prefixes.sort()
    prefixes = prefixes[run_starts(prefixes)]
    slots, numbers = index_keys(np.concatenate([sorted_keys[begin], prefixes]))
    rows = np.full(numbers.max(initial=0) + 2, 2 * len(sorted_keys), np.int32)
    rows[: len(begin)] = 2 * begin
    rows[numbers[len(begin) :]] |= 1
    return slots, rows
