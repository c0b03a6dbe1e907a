"""What the benchmarks share: the split, training by the protocol, and tables beside the published figures."""

import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from ontofilter import formats
from ontofilter.arrays import Array
from ontofilter.corpora import bc2gm
from ontofilter.corpora.default import Split, hold_out
from ontofilter.corpora.example import Example
from ontofilter.document import Document, batches
from ontofilter.errors import InputError
from ontofilter.evaluation.counts import Counts
from ontofilter.evaluation.tables import FIGURES, Cell, Table
from ontofilter.progress import track
from ontofilter.recognizer import Recognizer
from ontofilter.settings import Settings, Stage
from ontofilter.taggers.spans import Found
from ontofilter.text.tokens import Tokens
from ontofilter.training.fit import train
from ontofilter.training.recipe import TrainingRecipe

Published = Mapping[str, Mapping[str, float]]  # by row: any of precision, recall and F1


@dataclass(frozen=True)
class Options:
    data: Path
    dev: bool = False
    quick: bool = False
    ablations: bool = False
    cross_validate: bool = False
    predictions: Path | None = None
    model: str | None = None
    dictionaries: tuple[str, ...] = ()


@dataclass
class Run:
    name: str
    protocol: dict[str, Any]
    options: Options
    scratch: Path

    def split(self, training: list[Example], read_test: Callable[[], list[Example]]) -> Split:
        """In development, a fifth of the training part stands in for the test set, which is not read."""
        split = hold_out(training, "dev") if self.options.dev else Split(training, read_test())
        if not split.test:
            raise InputError(self.options.data, f"has too few documents for the {self.name} benchmark")
        return split

    def recipe(self, **changes: Any) -> TrainingRecipe:
        chosen = {"dictionaries": self.options.dictionaries} if self.options.dictionaries else {}
        return msgspec.convert(self.protocol["training"] | chosen | changes, TrainingRecipe)

    def train(self, examples: Sequence[Example], **changes: Any) -> str:
        """The folder of a model by the protocol's recipe, with any changes."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch), "model")
        train(examples, folder, self.recipe(**changes))
        return str(folder)

    def recognizer(self, model: str, **settings: Any) -> Recognizer:
        return Recognizer(Settings(model, **self.protocol.get("settings", {}) | settings))

    def save(self, predicted: Sequence[Document]) -> None:
        if self.options.predictions:
            write = bc2gm.write_mentions if self.name == "bc2gm" else formats.write
            write(predicted, self.options.predictions)

    def title(self, subject: str) -> str:
        return f"{self.name}{' (development split)' if self.options.dev else ''}: {subject}"

    def published(self, table: str) -> Published:
        figures: Published = self.protocol.get("published", {}).get(table, {})
        return figures

    def table(self, subject: str, ours: Mapping[str, Counts], published: Published, note: str = "") -> Table:
        """A row for each of our results, and then for each published one that has no counterpart."""
        rows: list[list[Cell]] = []
        shown = [figure for figure in FIGURES if any(figure in own for own in published.values())]
        for name in {**ours, **published}:
            theirs = [published.get(name, {}).get(figure) for figure in shown]
            rows.append([name, *(ours[name].figures if name in ours else [None] * len(FIGURES)), *theirs])
        return Table(self.title(subject), ["system", *FIGURES, *(f"published {name}" for name in shown)], rows, note)


def blank(examples: Sequence[Example]) -> list[list[Document]]:
    """The documents without their gold, in batches."""
    return list(batches(msgspec.structs.replace(example.document, mentions=[]) for example in examples))


def predict(recognizer: Recognizer, examples: Sequence[Example], stage: Stage = "filter") -> list[Document]:
    annotated = (recognizer.annotate(batch, stage) for batch in track(blank(examples), "Annotating"))
    return [document for columns in annotated for document in columns.to_documents()]


def as_mentions(tokens: Tokens, spans: Array | Found, types: Sequence[str], kept: Collection[str]) -> list[Document]:
    """The documents with a mention for each span whose type, an index into `types`, is kept."""
    first, last, type = spans[:3] if isinstance(spans, Found) else (spans["first"], spans["last"], spans["type"])
    documents = [msgspec.structs.replace(own, mentions=[]) for own in tokens.documents]
    owner = tokens["document"][first]
    columns = owner, tokens["start"][first] - tokens.offsets[owner], tokens["end"][last] - tokens.offsets[owner], type
    for number, start, end, index in zip(*(column.tolist() for column in columns), strict=True):
        if types[index] in kept:
            documents[number].mentions.append(documents[number].mention_at([(start, end)], types[index]))
    return documents
