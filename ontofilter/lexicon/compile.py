"""Compile concepts into the arrays of an index."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from ontofilter.arrays import Array, bounds_of, expand, record, run_starts
from ontofilter.errors import UsageError
from ontofilter.lexicon.candidates import candidates_of
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.phrases import CODED, PROPER, RESPLIT, describe_with_forms
from ontofilter.lexicon.walk import GOES_ON, IS_NAME
from ontofilter.text.hashing import hash_strings
from ontofilter.text.key_table import KeyTable, scrambled
from ontofilter.text.stems import stem_form
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import (
    DIGITS,
    GREEK,
    PUNCTUATION,
    Vocabulary,
    base_form,
    class_form,
    folded_form,
)

VERSION = "7"  # of the normaliser and of these arrays; part of the cache's key
CONCEPTS_AT_ONCE, LARGEST_VOCABULARY = 50_000, 1_000_000
LONGEST_NAME, SHORT_NAME = 100, 14  # in tokens; in letters
LOOKUP_TOKENS, LOOKUP_CHARACTERS = 10, 80  # BioTagger-GM's limits
MOST_TYPES = 5_000  # and sources
PROPER_TYPES = ("gene", "cell_line")
OWN_ID, RETIRED_ID, CROSS_REFERENCE = range(3)
BINOMIAL = re.compile(r"([A-Z])[a-z]+ ([a-z]{3,})")
JOINT = re.compile(r"(?<=[A-Za-z])[- ](?=[A-Za-z])")
CONCEPT = record(
    uint64="id",  # hashed; 0 for a concept that only stands for its type
    int32="taxon namesake",  # the next gene with this symbol in another species, in a ring; or itself
    int16="type source",
    uint16="ending",  # of the preferred name, hashed: "atom" and "drome" tell what kind of thing it is
    uint8="names xrefs digits",  # of the identifier's number: early ones are the better known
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
        for name, _ in concept.synonyms:  # under an earlier genus, as S. faecalis is
            if name.endswith(species[2]) and name[0] != species[1] and BINOMIAL.fullmatch(name):
                yield f"{name[0]}. {species[2]}", Scope.RELATED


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
        entries = describe_with_forms(tokens, candidates_of(first, last))
        entries["concept"] = owner[usable] + self.concept_count
        entries["scope"] = np.array([scope for _, _, scope in named], np.uint8)[usable]
        types = facts["type"][owner[usable]]
        entries["flags"][np.isin(types, [self.types.get(name, -1) for name in PROPER_TYPES])] |= PROPER
        rows = self._add_entries(tokens, first, last, entries, [names[number] for number in usable.tolist()])
        self.parts["entry_names"].append((usable[rows] + self.name_count).astype(np.int32))
        self._add_classes(tokens, first, last, types)
        self.concept_count += len(concepts)
        self.name_count += len(names)

    def _add_concepts(self, concepts: list[Concept], name_counts: Array) -> Array:
        facts = np.zeros(len(concepts), CONCEPT)
        facts["id"] = hash_strings([concept.id for concept in concepts])
        facts["type"] = _numbers(self.types, [concept.type for concept in concepts], "types")
        facts["source"] = _numbers(self.sources, [concept.source for concept in concepts], "sources")
        facts["taxon"] = [concept.taxon for concept in concepts]
        facts["xrefs"] = np.minimum([len(concept.xrefs) for concept in concepts], 255)
        facts["digits"] = np.minimum([len(concept.id.rpartition(":")[2].lstrip("0")) for concept in concepts], 255)
        facts["ending"] = scrambled(hash_strings([concept.name[-5:].lower() for concept in concepts]))
        facts["names"] = np.minimum(name_counts, 255)
        self.parts["concepts"].append(facts)
        self.parts["symbols"].append(hash_strings([c.name.lower() for c in concepts if c.taxon]))
        self._add_strings("label", ["\0".join((concept.id, concept.name, *concept.xrefs)) for concept in concepts])
        for kind, ids in (
            (OWN_ID, [[concept.id] for concept in concepts]),
            (RETIRED_ID, [concept.retired_ids for concept in concepts]),
            (CROSS_REFERENCE, [concept.xrefs for concept in concepts]),
        ):
            owner = np.repeat(np.arange(len(concepts)) + self.concept_count, [len(own) for own in ids])
            self.parts["ids"].append(hash_strings([id for own in ids for id in own]))
            self.parts["id_owners"].append(np.stack([owner, np.full(len(owner), kind)], axis=1).astype(np.int32))
        return facts

    def _add_strings(self, kind: str, strings: list[str]) -> None:
        encoded = [string.encode(errors="replace") for string in strings]
        self.parts[f"{kind}_bytes"].append(np.frombuffer(b"".join(encoded), np.uint8))
        self.parts[f"{kind}_sizes"].append(np.fromiter(map(len, encoded), np.int32, len(encoded)))

    def _tokenise(self, names: list[str]) -> tuple[Tokens, Array, Array, Array]:
        """The tokens, and the number, first and last token of each name that has more than punctuation."""
        tokens = Tokens.of_names(names, self.vocabulary)
        bounds = np.searchsorted(tokens["passage"], np.arange(len(names) + 1))
        words = np.bincount(tokens["passage"][tokens["kind"] != PUNCTUATION], minlength=len(names))
        usable = np.flatnonzero((words > 0) & (np.diff(bounds) <= LONGEST_NAME))
        return tokens, usable, bounds[usable], bounds[usable + 1] - 1

    def _add_entries(self, tokens: Tokens, first: Array, last: Array, entries: Array, names: list[str]) -> Array:
        """Returns the name of each entry that is added, since some get two."""
        stem = tokens.keys(stem_form, first, last)
        self.parts["prefixes"].append(np.unique(tokens.keys(stem_form, *_prefixes(first, last))))
        # A stem depends on where words are split. These keys let VEGFA meet VEGF-A, whichever is the name.
        short = np.flatnonzero(entries["length"] <= SHORT_NAME)
        split = short[entries["joints"][short] > 0]
        joined, _, *span = self._tokenise([JOINT.sub("", names[number]) for number in split.tolist()])
        coded = short[entries["flags"][short] & (CODED | PROPER) > 0]
        rows = np.concatenate([coded, split])
        keys = np.concatenate([tokens.keys(folded_form, first[coded], last[coded]), joined.keys(stem_form, *span)])
        differs = keys != stem[rows]
        self.parts["keys"].append(stem, keys[differs])
        resplit = entries[rows[differs]]
        resplit["flags"] |= RESPLIT
        self.parts["entries"].append(entries, resplit)
        return np.append(np.arange(len(entries)), rows[differs])

    def _add_classes(self, tokens: Tokens, first: Array, last: Array, types: Array) -> None:
        keys = tokens.keys(class_form, first, last)
        kind = tokens["kind"]
        words, classed = bounds_of(kind != PUNCTUATION), bounds_of((kind == DIGITS) | (kind == GREEK))
        size = words[last + 1] - words[first]
        kept = (keys != tokens.keys(base_form, first, last)) & (size > classed[last + 1] - classed[first])
        kept &= (size <= LOOKUP_TOKENS) & (tokens["end"][last] - tokens["start"][first] <= LOOKUP_CHARACTERS)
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

        keys, entries = scrambled(self._take("keys")), self._take("entries")
        order = np.lexsort((entries["scope"], entries["concept"], keys))
        arrays["entries"], keys = entries.take(order), keys[order]
        arrays["entry_names"] = self._take("entry_names")[order]
        del entries, order, ids
        arrays |= _key_table("stem", keys, scrambled(self._take("prefixes")))

        keys, types = scrambled(self._take("class_keys")), self._take("class_types")
        order = np.lexsort((types, keys))
        order = order[run_starts(keys[order], types[order])]
        arrays["class_types"] = types[order]
        return arrays | _key_table("class", keys[order], scrambled(self._take("class_prefixes")))


def _numbers(known: dict[str, int], names: list[str], what: str) -> list[int]:
    numbers = [known.setdefault(name, len(known)) for name in names]
    if len(known) > MOST_TYPES:
        raise UsageError(f"the names have more than {MOST_TYPES:,} {what}, such as {names[-1]!r}; check their columns")
    return numbers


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


def _key_table(name: str, keys: Array, prefixes: Array) -> dict[str, Array]:
    """A table of the entries' sorted keys and of their prefixes, and where each row's entries begin."""
    rows = np.concatenate([keys, prefixes])
    rows.sort()
    rows = rows[run_starts(rows)]
    begin = np.append(keys.searchsorted(rows), len(keys)).astype(np.int32)
    flags = (begin[1:] > begin[:-1]) * np.uint8(IS_NAME)
    prefixes.sort()
    flags[rows.searchsorted(prefixes)] |= GOES_ON
    buckets, fingerprints = KeyTable.of(rows, flags)
    return {f"{name}_buckets": buckets, f"{name}_fingerprints": fingerprints, f"{name}_entries": begin}
