"""All the names in use, from several indexes, with one numbering of concepts and types."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, bounds_of, joined
from ontofilter.columns import Label, StoredLabels
from ontofilter.document import TYPES, Document
from ontofilter.errors import InputError
from ontofilter.lexicon import name_table
from ontofilter.lexicon.candidates import CANDIDATE, DICTIONARY, LEARNED, in_order
from ontofilter.lexicon.compile import CONCEPT, CROSS_REFERENCE, OWN_ID
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.index import Index
from ontofilter.lexicon.matcher import Matcher, Numbers
from ontofilter.lexicon.phrases import LEVEL_NAMES, NO_MATCH
from ontofilter.lexicon.walk import Walk
from ontofilter.machine import compiled
from ontofilter.progress import track
from ontofilter.resources import data_folder
from ontofilter.storage import digest
from ontofilter.text.hashing import hash_strings
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import PUNCTUATION, Vocabulary

NOTHING = np.empty(0, CANDIDATE)
BORROWED = "borrowed"  # the source of learned names for a concept that a dictionary defines
MOST_LABELS = 60_000  # kept for later batches


class Role(IntEnum):
    """Where two indexes have the same identifier, the earlier role speaks for it."""

    TERMS = 0
    DICTIONARY = 1
    LEARNED = 2


class Entry(NamedTuple):
    """A name that matched."""

    name: str
    scope: Scope
    source: str
    label: Label
    match: str  # how the text differs from the name


def dictionary_folder(name: str) -> Path:
    return data_folder("dictionaries") / "default" if name == "default" else Path(name)


def open_dictionary(name: str) -> Index:
    folder = dictionary_folder(name)
    info = name_table.read_info(folder)

    def read() -> Iterable[Concept]:
        return track(name_table.read_concepts(folder), f"Compiling the dictionary {name} (once)", info.get("concepts"))

    return Index.cached(info["digest"], read)


def open_terms(path: Path) -> Index:
    def read() -> Iterable[Concept]:
        from ontofilter.lexicon.sources import read_terminology

        return read_terminology(path)

    if not path.is_file():
        raise InputError(path, "is not a regular file" if path.exists() else "no such file")
    return Index.cached(digest([path, path.name]), read)


class Lexicon:
    def __init__(self, indexes: Iterable[tuple[Role, Index]], headings: Mapping[str, str] | None = None) -> None:
        """`headings` gives some concepts one more cross-reference."""
        self.headings = headings or {}
        ordered = sorted(indexes, key=lambda pair: pair[0])
        self.roles, self.indexes = [role for role, _ in ordered], [index for _, index in ordered]
        self.offsets = bounds_of(np.array([len(index.concepts) for index in self.indexes], np.int64))
        # The order of types does not depend on which term lists are in use.
        self.types = (*TYPES, *sorted({name for index in self.indexes for name in index.types} - set(TYPES)))
        self.sources = tuple(source for index in self.indexes for source in index.sources)
        self.source_roles = np.repeat(np.array(self.roles, np.int64), [len(index.sources) for index in self.indexes])
        self.taxa = sorted({taxon for index in self.indexes for taxon in index.taxa})
        self.fingerprint = digest(index.fingerprint for index in self.indexes)
        self._labels: dict[int, Label] = {}
        self._matchers: list[Matcher] = []
        for role, index in ordered:
            self._matchers.append(self._matcher(role, index))

    @classmethod
    def open(cls, dictionaries: Sequence[str] = ("default",), terms: Sequence[str] = ()) -> "Lexicon":
        """Open dictionaries and term files, compiling into the cache those that are not there yet."""
        indexes = [(Role.DICTIONARY, open_dictionary(name)) for name in dict.fromkeys(dictionaries) if name != "none"]
        return cls(indexes + [(Role.TERMS, open_terms(Path(path))) for path in dict.fromkeys(terms)])

    def plus(self, role: Role, index: Index, headings: Mapping[str, str] | None = None) -> "Lexicon":
        return Lexicon([*zip(self.roles, self.indexes, strict=True), (role, index)], headings or self.headings)

    def types_of(self, *roles: Role) -> set[str]:
        return {name for matcher in self.matchers(*roles) for name in matcher.index.types}

    def sources_of(self, *roles: Role) -> set[str]:
        return {name for matcher in self.matchers(*roles) for name in matcher.index.sources}

    def matchers(self, *roles: Role) -> list[Matcher]:
        return [own for own, role in zip(self._matchers, self.roles, strict=False) if role in roles or not roles]

    def match(self, tokens: Tokens, *roles: Role) -> Array:
        """Every name in the text, in order."""
        walk = Walk(tokens)
        return in_order(*[matcher.match(walk) for matcher in self.matchers(*roles)] or [NOTHING])

    def match_probes(self, probes: Array) -> Array:
        return joined([NOTHING, *(matcher.match_probes(probes) for matcher in self._matchers)])

    def facts(self, rows: Array) -> Array:
        """The `CONCEPT` record of each candidate, as its index has it."""
        facts = np.empty(len(rows), CONCEPT)
        for matcher in self._matchers:
            _gather(facts, rows, matcher.numbers.concepts, matcher.numbers.first_concept)
        return facts

    def is_from(self, index: Index, concepts: Array) -> Array:
        within: Array = self.offsets.searchsorted(concepts, "right") - 1 == self.indexes.index(index)
        return within

    def is_users(self, concepts: Array) -> Array:
        """Whether each concept is from a term list. Those come first."""
        users: Array = concepts < len(self.users_names)
        return users

    @cached_property
    def users_names(self) -> Array:
        """How many names each concept of the term lists has."""
        return np.concatenate([np.empty(0, np.uint8), *(x.index.concepts["names"] for x in self.matchers(Role.TERMS))])

    def labels(self, concepts: Array) -> list[Label]:
        if len(self._labels) > MOST_LABELS:
            self._labels = {}
        known, numbers = self._labels, concepts.tolist()
        if new := sorted({number for number in numbers if number not in known}):
            parts = self._by_index(np.array(new))
            known.update(zip(new, (x for index, own in parts for x in index.labels(own, self.headings)), strict=True))
        return list(map(known.__getitem__, numbers))

    def stored_labels(self, concepts: Array) -> StoredLabels:
        """For concepts in ascending order."""

        def fields() -> Array:
            return np.concatenate([index.fields(own) for index, own in self._by_index(concepts)])

        return StoredLabels(len(concepts), partial(self.labels, concepts), fields)

    @cached_property
    def unlinked(self) -> Array:
        """For each type, the candidate that stands for it without an identifier, or concept -1."""
        by_type = np.zeros(len(self.types), CANDIDATE)
        by_type["concept"] = -1
        for matcher in self.matchers(Role.LEARNED):
            rows = matcher.candidates(matcher.index.owners(np.zeros(1, np.uint64))[1])
            by_type[rows["type"]] = rows
        by_type["level"], by_type["scope"], by_type["routes"] = NO_MATCH, len(Scope), 0
        return by_type

    def concept(self, id: str) -> Label | None:
        """The concept that has, or had, this identifier."""
        return next((label for label, kind in self._owners(id) if kind != CROSS_REFERENCE), None)

    def current(self, id: str) -> str:
        """Today's identifier for a retired one; any other stays as it is."""
        return (label.id if (label := self.concept(id)) else None) or id

    def equivalents(self, id: str) -> list[str]:
        """The current identifiers for an identifier, a retired one or a cross-reference, the most direct first."""
        return list(dict.fromkeys(label.id for label, _ in self._owners(id) if label.id))

    def lookup(self, name: str) -> list[Entry]:
        """The entries that `name` would match as a whole."""
        tokens, entries = Tokens([Document.from_text(name)], Vocabulary()), []
        words = np.flatnonzero(tokens["kind"] != PUNCTUATION)
        for matcher in self._matchers if len(words) else ():
            index, hits = matcher.index, Walk(tokens).hits(matcher.index.stems)
            _, found, levels = matcher.verify(tokens, hits[(hits["first"] <= words[0]) & (hits["last"] >= words[-1])])
            labels = index.labels(index.entries["concept"][found], self.headings)
            for row, text, label, level in zip(index.entries[found], index.names(found), labels, levels, strict=True):
                source = index.sources[index.concepts["source"][row["concept"]]]
                entries.append(Entry(text, Scope(row["scope"]), source, label, LEVEL_NAMES[level]))
        return entries

    def _by_index(self, concepts: Array) -> Iterator[tuple[Index, Array]]:
        """Of concepts in ascending order, each index's own numbers."""
        bounds = pairwise(concepts.searchsorted(self.offsets).tolist())
        for matcher, (begin, end) in zip(self._matchers, bounds, strict=True):
            if begin < end:
                yield matcher.index, concepts[begin:end] - matcher.numbers.first_concept

    def _owners(self, id: str) -> list[tuple[Label, int]]:
        key, owners = hash_strings([id]), list[tuple[Label, int]]()
        for index in self.indexes if id else ():
            _, concepts, kinds = index.owners(key)
            owners += zip(index.labels(concepts, self.headings), kinds.tolist(), strict=True)
        return sorted(owners, key=lambda owner: owner[1])

    def _matcher(self, role: Role, index: Index) -> Matcher:
        earlier = [matcher.index for matcher in self._matchers]
        first_concept, first_source = int(self.offsets[len(earlier)]), sum(len(own.sources) for own in earlier)
        types = np.array([*map(self.types.index, index.types)], np.int64)
        numbers = Numbers(index.concepts, first_concept, first_source, types, DICTIONARY, NOTHING)
        if role != Role.LEARNED:
            return Matcher(index, numbers)
        # The dictionary's concept with the same identifier stands in. A borrowed one is nothing without it.
        stand_ins = Matcher(index, numbers).candidates(np.arange(len(index.concepts)))
        stand_ins["concept"][np.array(index.sources, str)[index.concepts["source"]] == BORROWED] = -1
        for matcher in reversed(self.matchers(Role.DICTIONARY)):
            position, concept, kind = matcher.index.owners_of(index)
            for chosen in (kind != CROSS_REFERENCE, kind == OWN_ID):
                stand_ins[position[chosen]] = matcher.candidates(concept[chosen])
        return Matcher(index, numbers._replace(route=LEARNED, stand_ins=stand_ins))


@compiled
def _gather(facts: Array, rows: Array, concepts: Array, first_concept: int) -> None:
    for row in range(len(rows)):
        if 0 <= rows[row].concept - first_concept < len(concepts):
            facts[row] = concepts[rows[row].concept - first_concept]
