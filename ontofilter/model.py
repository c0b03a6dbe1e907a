"""A model folder: arrays, JSON and LightGBM's text form. Parts are read when they are first needed."""

import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
import numpy as np

from ontofilter.arrays import Array
from ontofilter.errors import ModelError, UsageError
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.index import Index
from ontofilter.lexicon.lexicon import BORROWED, Lexicon, Role
from ontofilter.resources import PACKAGE
from ontofilter.storage import digest, read_manifest

if TYPE_CHECKING:
    from ontofilter.features.view import Knowledge
    from ontofilter.filters.classifiers import Mlp
    from ontofilter.filters.steps import Filter
    from ontofilter.taggers import Taggers

FORMAT = 1
SHIPPED = PACKAGE / "models" / "default"
SHIPPED_NAMES = ("mlp", "lightgbm")
NAMES_FILE = "names.json.xz"
Part = TypeVar("Part")


class Tuning(msgspec.Struct):
    threshold: float
    calibration: dict[str, tuple[float, float]]


class Manifest(msgspec.Struct):
    digest: str  # of all the other files
    types: tuple[str, ...]
    dictionaries: tuple[str, ...]  # default, or folders within the model's
    sources: tuple[str, ...]  # of those dictionaries
    unlabelled_ids: tuple[str, ...]  # concepts that the training data left out on purpose
    labelled_ids: dict[str, tuple[str, ...]]  # for types of which it labelled only these
    headings: dict[str, str]  # for concepts without a MeSH identifier, the one that the training data files them under
    parts: tuple[str, ...]  # those of gate, linker, generalist and taggers that the folder has
    classifiers: dict[str, Tuning]
    card: dict[str, Any]


class Model:
    def __init__(self, name: str, classifier: str | None = None) -> None:
        self.folder = SHIPPED if name in SHIPPED_NAMES else Path(name)
        if not self.folder.exists() and (close := get_close_matches(name.lower(), SHIPPED_NAMES, 1)):
            raise UsageError(f"unknown model {name!r}; did you mean {close[0]}?")
        content = read_manifest(self.folder, "model", FORMAT)
        self.manifest = self._read(lambda: msgspec.convert(content, Manifest))
        self.classifier = classifier or (name if name in SHIPPED_NAMES else next(iter(self.manifest.classifiers)))
        if self.classifier not in self.manifest.classifiers:
            raise ModelError(self.folder, f"this model has no {self.classifier} classifier")
        self.tuning = self.manifest.classifiers[self.classifier]

    @property
    def dictionaries(self) -> list[str]:
        return [name if name == "default" else str(self.folder / name) for name in self.manifest.dictionaries]

    def is_at_home_in(self, lexicon: Lexicon) -> bool:
        """Whether the dictionaries have every source that the model was trained with, in whatever release."""
        return set(self.manifest.sources) <= lexicon.sources_of(Role.DICTIONARY)

    def learned_names(self, complete: bool) -> Index:
        """All learned names, or only those for concepts that dictionaries define."""

        def read() -> Iterable[Concept]:
            content = self._read(lambda: lzma.decompress((self.folder / NAMES_FILE).read_bytes()))
            concepts = self._read(lambda: msgspec.json.decode(content, type=list[Concept]))
            return [concept for concept in concepts if complete or concept.source == BORROWED]

        return Index.cached(digest([self.manifest.digest, str(complete)]), read)

    @cached_property
    def knowledge(self) -> "Knowledge":
        from ontofilter.features.affixes import Affixes
        from ontofilter.features.counts import Counts
        from ontofilter.features.view import Knowledge

        return Knowledge(self.manifest.types, Counts(**self._arrays("counts")), Affixes(**self._arrays("affixes")))

    @cached_property
    def taggers(self) -> "Taggers | None":
        from ontofilter.taggers import Taggers

        return self._read(lambda: Taggers.load(self.folder / "taggers")) if "taggers" in self.manifest.parts else None

    @cached_property
    def gate(self) -> "Mlp | None":
        return self._network("gate") if "gate" in self.manifest.parts else None

    @cached_property
    def linker(self) -> "Mlp":
        return self._network("linker")

    @cached_property
    def generalist(self) -> "Mlp":
        return self._network("generalist")

    @cached_property
    def filter(self) -> "Filter":
        from ontofilter.filters.classifiers import CLASSIFIERS
        from ontofilter.filters.steps import Filter

        classifier = self._read(lambda: CLASSIFIERS[self.classifier].load(self.folder / self.classifier))
        return Filter(classifier, self.tuning.calibration)

    def _network(self, name: str) -> "Mlp":
        from ontofilter.filters.classifiers import Mlp

        return self._read(lambda: Mlp.load(self.folder / name))

    def _arrays(self, name: str) -> dict[str, Array]:
        return self._read(lambda: dict(np.load(self.folder / f"{name}.npz")))

    def _read(self, read: Callable[[], Part]) -> Part:
        try:
            return read()
        except (OSError, ValueError, KeyError, EOFError, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
            raise ModelError(self.folder, f"this model is damaged: {error}") from error
