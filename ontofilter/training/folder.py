"""Write a model folder, with its card."""

import lzma
import shutil
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

import msgspec
import numpy as np

from ontofilter.corpora.example import Example
from ontofilter.features.affixes import Affixes
from ontofilter.features.sets import FeatureSet
from ontofilter.features.view import Knowledge
from ontofilter.filters.classifiers import Classifier
from ontofilter.lexicon import name_table
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.lexicon import Lexicon, dictionary_folder
from ontofilter.model import FORMAT, NAMES_FILE, Manifest, Tuning
from ontofilter.storage import cached, digest, map_arrays, save_arrays, write_manifest
from ontofilter.training.identifiers import Identifiers
from ontofilter.training.recipe import TrainingRecipe
from ontofilter.training.tuning import Scores, score_table

LIBRARIES = ("ontofilter", "numpy", "scikit-learn", "lightgbm", "PyStemmer", "wordfreq")


class Saved(Protocol):
    def save(self, path: Path, /) -> None: ...


def default_affixes() -> Affixes:
    source = dictionary_folder("default")

    def count(folder: Path) -> None:
        save_arrays(folder, Affixes.count(name_table.read_concepts(source)).arrays)

    return Affixes(**map_arrays(cached("affixes", name_table.read_info(source)["digest"], count)))


class ModelFolder:
    def __init__(self, path: Path, recipe: TrainingRecipe) -> None:
        self.path, self.recipe = path, recipe
        self.dictionaries: list[str] = []
        self.parts: list[str] = []
        self.tunings: dict[str, Tuning] = {}
        self.validated = ""  # how the scores were measured
        path.mkdir()

    def hold_dictionaries(self) -> list[str]:
        """Copy in any dictionary but the default, and the term lists, so that the model stands alone."""
        from ontofilter.lexicon.sources import read_terminology

        for name in dict.fromkeys(self.recipe.dictionaries):
            if name == "default":
                self.dictionaries.append(name)
            elif name != "none":
                name_table.read_info(Path(name))  # refuses what is not a dictionary
                shutil.copytree(name, self._next_dictionary())
        for path in self.recipe.terms:
            name_table.write_name_table(self._next_dictionary(), read_terminology(Path(path)), {})
        return [name if name == "default" else str(self.path / name) for name in self.dictionaries]

    def _next_dictionary(self) -> Path:
        self.dictionaries.append(f"dictionary-{len(self.dictionaries) + 1}")
        return self.path / self.dictionaries[-1]

    def save(self, name: str, part: Saved) -> None:
        part.save(self.path / name)
        self.parts.append(name)

    def save_filter(self, name: str, classifier: Classifier, tuning: Tuning) -> None:
        classifier.save(self.path / name)
        self.tunings[name] = tuning

    def save_knowledge(self, knowledge: Knowledge, names: list[Concept]) -> None:
        np.savez_compressed(self.path / "counts", allow_pickle=False, **knowledge.counts.arrays)
        np.savez_compressed(self.path / "affixes", allow_pickle=False, **knowledge.affixes.arrays)
        (self.path / NAMES_FILE).write_bytes(lzma.compress(msgspec.json.encode(names)))

    def finish(
        self, examples: Sequence[Example], types: tuple[str, ...], identifiers: Identifiers, features: FeatureSet,
        scores: dict[str, Scores],
    ) -> None:  # fmt: skip
        lexicon = identifiers.lexicon
        card = {
            "data": _data(examples),
            "features": msgspec.to_builtins(features),
            "seed": self.recipe.seed,
            "versions": {library: version(library) for library in LIBRARIES},
            "validation": self.validated,
            "scores": scores,
        }
        files = sorted(path for path in self.path.rglob("*") if path.is_file())
        manifest = Manifest(
            digest([*files, repr([self.tunings, identifiers.headings])]),
            types,
            tuple(self.dictionaries),
            tuple(sorted(set(lexicon.sources))),
            *_left_out(examples, lexicon),
            identifiers.headings,
            tuple(self.parts),
            self.tunings,
            card,
        )
        write_manifest(self.path, "model", FORMAT, msgspec.to_builtins(manifest))
        (self.path / "CARD.md").write_text(_card_text(manifest), encoding="utf-8")


def _data(examples: Sequence[Example]) -> dict[str, dict[str, int]]:
    data: dict[str, Counter[str]] = {}
    for example in examples:
        counts = data.setdefault(Path(example.corpus).name, Counter())
        counts.update(["documents", *(m.type for m in example.document.mentions if m.type in example.types)])
    return {corpus: dict(counts) for corpus, counts in data.items()}


def _left_out(examples: Sequence[Example], lexicon: Lexicon) -> tuple[tuple[str, ...], dict[str, tuple[str, ...]]]:
    """The concepts that every corpus of their type leaves unlabelled, and the types labelled only in part."""
    corpora = {example.corpus: example for example in examples}.values()

    def teachers(type: str) -> list[Example]:
        return [example for example in corpora if type in example.types - example.foreign]

    labels = [label for example in corpora for id in example.masked_ids if (label := lexicon.concept(id))]
    unlabelled = {x.id for x in labels if x.id and all(x.id in example.masked_ids for example in teachers(x.type))}
    labelled = {
        type: tuple(sorted({id for teacher in teachers(type) for id in teacher.labelled_ids[type]}))
        for example in corpora
        for type in example.labelled_ids
        if teachers(type) and all(type in teacher.labelled_ids for teacher in teachers(type))
    }
    return tuple(sorted(unlabelled)), labelled


def _card_text(manifest: Manifest) -> str:
    card: dict[str, Any] = manifest.card
    lines = ["# Model card", "", "## Training data", ""]
    for corpus, counts in card["data"].items():
        lines.append(f"- {corpus}: " + ", ".join(f"{count:,} {name}" for name, count in counts.items()))
    lines += ["", f"Dictionary sources: {', '.join(manifest.sources) or 'none'}.", "", "## Features", ""]
    lines += [card["features"]["description"], "", ", ".join(f"`{name}`" for name in card["features"]["features"])]
    for name, scores in card["scores"].items():
        threshold = manifest.classifiers[name].threshold
        lines += [
            "",
            f"## {name}, threshold {threshold}",
            "",
            f"Exact spans, {card['validation']}.",
            "",
            score_table(scores),
        ]
    versions = ", ".join(f"{library} {number}" for library, number in card["versions"].items())
    return "\n".join([*lines, "", "## Versions", "", f"{versions}; seed {card['seed']}.", ""])
