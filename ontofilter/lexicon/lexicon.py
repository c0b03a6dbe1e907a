"""All the names in use, from several indexes, with one numbering of concepts and types."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cached_property, partial
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, bounds_of, expand
from ontofilter.columns import Label, StoredLabels
from ontofilter.document import TYPES, Document
from ontofilter.errors import InputError
from ontofilter.lexicon import name_table
from ontofilter.lexicon.candidates import Candidates, Route
from ontofilter.lexicon.compile import CONCEPT, CROSS_REFERENCE, OWN_ID
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.index import Index
from ontofilter.lexicon.lookup import CLASSED, Lookup
from ontofilter.lexicon.match import Matches, match_classes, match_names
from ontofilter.lexicon.phrases import DERIVED, LEVEL_NAMES
from ontofilter.progress import track
from ontofilter.resources import data_folder
from ontofilter.storage import digest
from ontofilter.text.hashing import HASH, find, hash_strings
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import PUNCTUATION, Vocabulary

BORROWED = "borrowed"  # the source of learned names for a concept that a dictionary defines
MOST_LABELS = 300_000  # kept for later batches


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
        self._type_numbers = [np.array([*map(self.types.index, index.types)], np.int64) for index in self.indexes]
        self._first_source = bounds_of(np.array([len(index.sources) for index in self.indexes], np.int64))
        self._labels: dict[int, Label] = {}
        self._stand_ins = {number: self._stand_in(number) for number, _ in self._in_role(Role.LEARNED)}

    @classmethod
    def open(cls, dictionaries: Sequence[str] = ("default",), terms: Sequence[str] = ()) -> "Lexicon":
        """Open dictionaries and term files, compiling into the cache those that are not there yet."""
        indexes = [(Role.DICTIONARY, open_dictionary(name)) for name in dict.fromkeys(dictionaries) if name != "none"]
        return cls(indexes + [(Role.TERMS, open_terms(Path(path))) for path in dict.fromkeys(terms)])

    def plus(self, role: Role, index: Index, headings: Mapping[str, str] | None = None) -> "Lexicon":
        return Lexicon([*zip(self.roles, self.indexes, strict=True), (role, index)], headings or self.headings)

    def types_of(self, *roles: Role) -> set[str]:
        return {name for _, index in self._in_role(*roles) for name in index.types}

    def sources_of(self, *roles: Role) -> set[str]:
        return {name for _, index in self._in_role(*roles) for name in index.sources}

    def match(self, tokens: Tokens, *roles: Role) -> Candidates:
        """Every name in the text, index by index."""
        return Candidates.concatenate(
            self._candidates(n, match_names(index, tokens)) for n, index in self._in_role(*roles)
        )

    def match_keys(self, keys: Array, several_words: bool = False) -> Candidates:
        """The names that have these keys, for phrases that were put together. `first` is the key's position."""
        found = []
        for number, index in self._in_role():
            row = find(index.arrays["slots"], keys)
            known = np.flatnonzero(row >= 0)
            hit, entry = expand(index.arrays["rows"][row[known]] >> 1, index.arrays["rows"][row[known] + 1] >> 1)
            entries = index.entries.take(entry)
            usable = np.flatnonzero((entries["gaps"] >= several_words) & ~entries["resplit"])
            probe = known[hit[usable]]
            found.append(self._candidates(number, Matches(probe, probe, usable, entries, np.full(len(entry), DERIVED))))
        return Candidates.concatenate(found)

    def evidence(self, tokens: Tokens, matches: Candidates | None = None) -> Lookup:
        """What the dictionaries tell the taggers. A caller who has their `matches` saves work."""
        found = [self.match(tokens, Role.DICTIONARY) if matches is None else matches]
        for number, index in self._in_role(Role.DICTIONARY):
            first, last, type = match_classes(index, tokens)
            type = self._type_numbers[number][type]
            found.append(Candidates.of(first, last, type=type, level=CLASSED, scope=Scope.RELATED))
        return Lookup.of(tokens, Candidates.concatenate(found), self.types)

    def facts(self, concepts: Array) -> Array:
        """The `CONCEPT` record of each concept."""
        facts = np.empty(len(concepts), CONCEPT)
        for number, rows, local in self._by_index(concepts):
            own = self.indexes[number].concepts.take(local)
            own["type"], own["source"] = (
                self._type_numbers[number][own["type"]],
                own["source"] + self._first_source[number],
            )
            own["namesake"] += self.offsets[number]
            facts.put(rows, own)
        return facts

    def ids(self, concepts: Array) -> Array:
        """Each concept's identifier, hashed; 0 where it has none."""
        ids = np.empty(len(concepts), np.uint64)
        for number, rows, local in self._by_index(concepts):
            ids[rows] = self.indexes[number].concepts["id"][local]
        return ids

    def is_from(self, index: Index, concepts: Array) -> Array:
        within: Array = self.offsets.searchsorted(concepts, "right") - 1 == self.indexes.index(index)
        return within

    def is_users(self, concepts: Array) -> Array:
        """Whether each concept is from a term list. Those come first."""
        users: Array = concepts < self.offsets[self.roles.count(Role.TERMS)]
        return users

    def labels(self, concepts: Array) -> list[Label]:
        if len(self._labels) > MOST_LABELS:
            self._labels = {}
        known, numbers = self._labels, concepts.tolist()
        if new := list(filterfalse(known.__contains__, numbers)):
            for number, _, local in self._by_index(np.array(new)):
                labels = self.indexes[number].labels(local, self.headings)
                known.update(zip((local + self.offsets[number]).tolist(), labels, strict=True))
        return list(map(known.__getitem__, numbers))

    def stored_labels(self, concepts: Array) -> StoredLabels:
        """For concepts in ascending order."""

        def fields() -> Array:
            return np.concatenate([self.indexes[number].fields(local) for number, _, local in self._by_index(concepts)])

        return StoredLabels(len(concepts), partial(self.labels, concepts), fields)

    def unlinked(self, types: Array) -> Array:
        """For each type, the learned concept without an identifier, or -1."""
        concepts: Array = self._unlinked[types]
        return concepts

    @cached_property
    def _unlinked(self) -> Array:
        by_type = np.full(len(self.types), -1)
        for number, index in self._in_role(Role.LEARNED):
            local = index.owners(np.zeros(1, np.uint64))[1]
            by_type[self._type_numbers[number][index.concepts["type"][local]]] = local + self.offsets[number]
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
        words = np.flatnonzero(tokens.kind != PUNCTUATION)
        for _, index in self._in_role() if len(words) else ():
            first, last, number, matched, level = match_names(index, tokens)
            whole = number[(first <= words[0]) & (last >= words[-1])]
            found = matched[whole]
            for row, label, match in zip(
                found, index.labels(found["concept"], self.headings), level[whole], strict=True
            ):
                source = index.sources[index.concepts["source"][row["concept"]]]
                entries.append(Entry(index.name(row["name"]), Scope(row["scope"]), source, label, LEVEL_NAMES[match]))
        return entries

    def _in_role(self, *roles: Role) -> list[tuple[int, Index]]:
        return [
            (number, index) for number, index in enumerate(self.indexes) if self.roles[number] in roles or not roles
        ]

    def _by_index(self, concepts: Array) -> Iterator[tuple[int, Array, Array]]:
        for number in range(len(self.indexes)):
            rows = ((concepts >= self.offsets[number]) & (concepts < self.offsets[number + 1])).nonzero()[0]
            if len(rows):
                yield number, rows, concepts[rows] - self.offsets[number]

    def _owners(self, id: str) -> list[tuple[Label, int]]:
        key, owners = hash_strings([id])[:, HASH], list[tuple[Label, int]]()
        for index in self.indexes if id else ():
            _, concepts, kinds = index.owners(key)
            owners += zip(index.labels(concepts, self.headings), kinds.tolist(), strict=True)
        return sorted(owners, key=lambda owner: owner[1])

    def _stand_in(self, number: int) -> Array:
        """For each learned concept, the dictionary's with its identifier; else itself, or -1 if it was borrowed."""
        learned = self.indexes[number]
        ids, borrowed = learned.concepts["id"], np.array(learned.sources, str)[learned.concepts["source"]] == BORROWED
        concepts = np.where(borrowed, -1, np.arange(len(ids)) + self.offsets[number])
        for other, index in reversed(self._in_role(Role.DICTIONARY)):
            position, concept, kind = index.owners(np.ascontiguousarray(ids))
            for chosen in (kind != CROSS_REFERENCE, kind == OWN_ID):
                concepts[position[chosen]] = concept[chosen] + self.offsets[other]
        return concepts

    def _candidates(self, number: int, matches: Matches) -> Candidates:
        first, last, row, entries, level = matches
        local, learned = entries["concept"], self.roles[number] == Role.LEARNED
        concept = self._stand_ins[number][local] if learned else local + self.offsets[number]
        type = self._type_numbers[number][self.indexes[number].concepts["type"][local]]
        columns = {"concept": concept, "type": type, "level": level, "scope": entries["scope"]}
        routes = Route.LEARNED if learned else Route.DICTIONARY
        found = Candidates.of(
            first, last, routes=routes, **{name: values.take(row) for name, values in columns.items()}
        )
        return found.take(found.concept >= 0) if learned else found
