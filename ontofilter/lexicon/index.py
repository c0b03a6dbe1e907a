"""One compiled dictionary: memory-mapped from the cache, so that it opens at once and workers share it."""

import json
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ontofilter.arrays import Array, join
from ontofilter.columns import Label
from ontofilter.errors import OntofilterWarning
from ontofilter.lexicon.compile import VERSION, compile_concepts
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.walk import Keys
from ontofilter.machine import AHEAD, Unsigned, compiled, copy_items, prefetch
from ontofilter.storage import cached, digest, map_arrays, save_arrays
from ontofilter.text.stems import stem_form
from ontofilter.text.vocabulary import class_form


class Index:
    """`stems` gives a key's range of `entries`, and an entry its row of `concepts`. `classes` gives types alone."""

    def __init__(self, arrays: dict[str, Array], names: dict[str, Any], fingerprint: str = "") -> None:
        self.arrays, self.fingerprint = arrays, fingerprint
        self.concepts, self.entries = arrays["concepts"], arrays["entries"]
        self.stems, self.classes = Keys(arrays, "stem", stem_form), Keys(arrays, "class", class_form)
        self.types: list[str] = names["types"]
        self.sources: list[str] = names["sources"]
        self.taxa: list[int] = names["taxa"]

    @classmethod
    def of(cls, concepts: Iterable[Concept]) -> "Index":
        return cls(*compile_concepts(concepts))

    @classmethod
    def cached(cls, fingerprint: str, read: Callable[[], Iterable[Concept]]) -> "Index":
        """The index of the content that `fingerprint` stands for. Warnings about it are repeated on every use."""

        def make(folder: Path) -> None:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", OntofilterWarning)
                arrays, names = compile_concepts(read())
            names["warnings"] = [str(warning.message) for warning in caught if warning.category is OntofilterWarning]
            save_arrays(folder, arrays)
            (folder / "names.json").write_text(json.dumps(names))

        folder = cached("index", digest([VERSION, fingerprint]), make)
        names = json.loads((folder / "names.json").read_text())
        for message in names["warnings"]:
            warnings.warn(message, OntofilterWarning, stacklevel=2)
        return cls(map_arrays(folder), names, fingerprint)

    def names(self, entries: Array) -> list[str]:
        return self._strings("name", self.arrays["entry_names"][entries])

    def labels(self, concepts: Array, headings: Mapping[str, str]) -> list[Label]:
        types = map(self.types.__getitem__, self.concepts["type"][concepts].tolist())
        labels = []
        for type, record in zip(types, self._strings("label", concepts), strict=True):
            fields = record.split("\0")
            if fields[0] in headings:
                fields.append(headings[fields[0]])
            labels.append(Label(type, fields[0] or None, fields[1] or None, tuple(fields[2:])))
        return labels

    def fields(self, concepts: Array) -> Array:
        """The bytes of `StoredLabels.fields`."""
        types = np.frombuffer(bytearray("".join(f"{name}\0" for name in self.types), "utf-8"), np.uint8)
        type_bounds = np.append(0, np.flatnonzero(types == 0) + 1)
        start, end = self.arrays["label_bounds"][concepts], self.arrays["label_bounds"][concepts + 1]
        fields = np.empty((end - start).sum() + (np.diff(type_bounds).max() + 1) * len(concepts), np.uint8)
        type = self.concepts["type"][concepts]
        return fields[: _copy_fields(fields, types, type_bounds, type, self.arrays["label_bytes"], start, end)]

    def owners(self, ids: Array) -> tuple[Array, Array, Array]:
        """For hashed identifiers: the position of each that is known, its concept, and its kind."""
        position, row = join(ids, self.arrays["ids"])
        concept, kind = self.arrays["id_owners"][row].T
        return position, concept, kind

    def owners_of(self, other: "Index") -> Sequence[Array]:
        """`owners` for another index's identifiers; cached, since the search would page in all of ours."""

        def search() -> Array:
            return np.stack(self.owners(np.ascontiguousarray(other.concepts["id"])))

        if not self.fingerprint or not other.fingerprint:
            return list(search())
        key = digest([VERSION, self.fingerprint, other.fingerprint])
        return list(np.load(cached("owners", key, lambda folder: np.save(folder / "rows.npy", search())) / "rows.npy"))

    def _strings(self, kind: str, numbers: Array) -> list[str]:
        content, bounds = self.arrays[f"{kind}_bytes"].data, self.arrays[f"{kind}_bounds"]
        ranges = zip(bounds[numbers].tolist(), bounds[numbers + 1].tolist(), strict=True)
        return [str(content[start:end], "utf-8") for start, end in ranges]


@compiled
def _copy_fields(
    fields: Array, types: Array, type_bounds: Array, type: Array, records: Array, start: Array, end: Array
) -> int:
    """Copy each type, and the first two fields of each record. Returns the size."""
    size = 0
    for label in range(len(start)):
        prefetch(records, start[min(label + AHEAD, len(start) - 1)])
        begin, stop, ends = type_bounds[type[label]], start[label], 0
        copy_items(fields, size, types, begin, type_bounds[type[label] + 1] - begin)
        size += type_bounds[type[label] + 1] - begin
        while stop < end[label] and (records[Unsigned(stop)] or not ends):
            stop, ends = stop + 1, ends + (records[Unsigned(stop)] == 0)
        copy_items(fields, size, records, start[label], stop - start[label])
        size += stop - start[label] + 1
        fields[size - 1] = 0
    return size
