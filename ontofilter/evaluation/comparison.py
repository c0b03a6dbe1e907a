"""What `evaluate` reports about one file of predictions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ontofilter.corpora.craft import Craft, without_protein_ids
from ontofilter.corpora.gold import is_craft, read_parts
from ontofilter.corpora.labels import type_of
from ontofilter.errors import InputError, UsageError
from ontofilter.evaluation import curves, measures
from ontofilter.evaluation.bootstrap import intervals
from ontofilter.evaluation.counts import Counts
from ontofilter.evaluation.craft_official import official_table
from ontofilter.evaluation.matching import Outcome, by_type, match
from ontofilter.evaluation.mistakes import Mistake, mistakes
from ontofilter.evaluation.pairing import pair
from ontofilter.evaluation.predictions import read_predictions
from ontofilter.evaluation.tables import FIGURES, Cell, Table

if TYPE_CHECKING:
    from ontofilter.lexicon.lexicon import Lexicon

COUNTED = (*FIGURES, "right", "spurious", "missed")


class Comparison:
    def __init__(
        self, gold: Path, predicted: Path, types: Sequence[str] = (), dictionaries: Sequence[str] = ("default",)
    ) -> None:
        """The dictionaries tell retired identifiers and cross-references. They are opened only if two ids differ."""
        self.gold_path, self.predicted_path, self.dictionaries = gold, predicted, dictionaries
        parts = read_parts(gold)
        documents, complete = read_predictions(predicted, {e.document.id: e.document for part in parts for e in part})
        self.examples, self.predicted = pair(parts, documents, predicted, complete)
        if is_craft(gold) and not any((m.id or "").startswith("PR:") for d in documents for m in d.mentions):
            without_protein_ids(self.examples)
        self.labelled = self.examples[0].types
        self.types = self._chosen(types)
        self.examples = [replace(example, types=self.types) for example in self.examples]
        self.spans = match(self.examples, self.predicted)
        self.concepts = match(self.examples, self.predicted, "concept", lambda id: self._lexicon.equivalents(id))

    def tables(self, bootstrap: int = 0) -> list[Table]:
        """With intervals from `bootstrap` samples, if that is not 0."""
        tables = [self._table("Spans", self.spans, bootstrap, self._note())]
        if any(example.accepted for example in self.examples):
            tables[0].note += " An alternative boundary counts as right, as in BC2GM's official measure."
            exact = match([replace(example, accepted=[]) for example in self.examples], self.predicted)
            tables.append(self._table("Strict spans", exact, bootstrap))
        if self.concepts:
            tables.append(self._table("Concepts", self.concepts, bootstrap, "Where the gold has an identifier."))
        if is_craft(self.gold_path) and self.types == self.labelled:
            untyped = _row("ten ontologies", measures.craft_span(self.examples, self.predicted))
            tables.append(Table("CRAFT spans without types", ["over", *COUNTED], [untyped]))
            tables.append(
                official_table(
                    Craft(self.gold_path), self.examples, self.predicted, "CRAFT official", self._lexicon.current
                )
            )
        return tables

    def mistakes(self) -> Iterator[Mistake]:
        return mistakes(self.examples, self.predicted, self.spans, self.concepts)

    def svg(self) -> str:
        levels = {"Spans": curves.curves(self.spans), "Concepts": curves.curves(self.concepts)}
        if not levels["Spans"]:
            raise InputError(self.predicted_path, "has no scores to draw curves from; write it as JSON Lines")
        return curves.draw({title: own for title, own in levels.items() if own})

    @cached_property
    def _lexicon(self) -> "Lexicon":
        from ontofilter.lexicon.lexicon import Lexicon

        return Lexicon.open(self.dictionaries)

    def _chosen(self, names: Sequence[str]) -> frozenset[str]:
        types = frozenset(type_of(name.strip()) for name in names)
        if unknown := types - self.labelled:
            close = get_close_matches(min(unknown), self.labelled, 1)
            hint = f"did you mean {close[0]}?" if close else f"it has {', '.join(sorted(self.labelled))}"
            raise UsageError(f"the gold has no type {min(unknown)!r}; {hint}")
        return types or self.labelled

    def _note(self) -> str:
        others = sorted({mention.type for document in self.predicted for mention in document.mentions} - self.labelled)
        unscored = f" Not scored, since the gold does not label them: {', '.join(others)}." if others else ""
        return f"{len(self.examples)} document(s).{unscored}"

    def _table(self, title: str, outcomes: list[Outcome], bootstrap: int, note: str = "") -> Table:
        header, rows = ["type", *COUNTED], [_row(type, counts) for type, counts in by_type(outcomes).items()]
        if bootstrap:
            header += [f"{figure}, 95%" for figure in FIGURES]
            for row, own in zip(rows, intervals(outcomes, len(self.examples), bootstrap).values(), strict=True):
                row += own
        return Table(title, header, rows, note)


def _row(name: str, counts: Counts) -> list[Cell]:
    return [name, *counts.figures, counts.right, counts.spurious, counts.missed]
