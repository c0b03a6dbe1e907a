"""The functions at the top of the package that only gather arguments for others."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal

from ontofilter.document import Document
from ontofilter.errors import UsageError
from ontofilter.settings import Settings

if TYPE_CHECKING:
    from ontofilter.evaluation.counts import Counts
    from ontofilter.recognizer import Postfilter, Recognizer
    from ontofilter.training.tuning import Scores

Name = str | os.PathLike[str]
Names = Name | Iterable[Name] | None
Annotated = Name | Iterable[Name] | Iterable[Document]


def load(
    model: Name = "mlp",
    *,
    dictionary: Names = None,
    terms: Names = None,
    types: str | Iterable[str] | None = None,
    decisions: Name | None = None,
    threshold: float | None = None,
    overlaps: Literal["all", "longest"] = "all",
    postfilter: "Postfilter | None" = None,
) -> "Recognizer":
    """A recognizer. The arguments are the command line's options, and `postfilter` is a function of your own.

    It gets each filtered document, and returns the mentions to keep or changes `document.mentions` in place.

    >>> recognizer = load(types="disease", postfilter=lambda document: document.mentions[:1])
    >>> [mention.text for mention in recognizer("Aspirin in asthma and gout").mentions]
    ['asthma']
    """
    from ontofilter.recognizer import Recognizer

    settings = Settings(
        model=os.fspath(model),
        dictionaries=_strings(dictionary),
        terms=_strings(terms),
        types=tuple(types.split(",") if isinstance(types, str) else types or ()),
        overlaps=overlaps,
        threshold=threshold,
        decisions=None if decisions is None else os.fspath(decisions),
    )
    return Recognizer(settings, postfilter)


def train(
    gold: Annotated,
    output: Name,
    *,
    classifier: str = "mlp",
    features: Name = "default",
    dictionary: Names = None,
    terms: Names = None,
    decisions: Names = None,
    seed: int = 0,
) -> "Scores":
    """Train on annotated files or documents, write a model folder, and return the cross-validated scores by type."""
    from ontofilter.corpora.gold import read_gold
    from ontofilter.training import fit
    from ontofilter.training.recipe import TrainingRecipe

    recipe = TrainingRecipe(
        (classifier,), os.fspath(features), _strings(dictionary) or ("default",), _strings(terms), seed
    )
    with _as_files(gold) as paths:
        examples = read_gold(paths)
    if decisions:
        from ontofilter.decisions import Decisions
        from ontofilter.lexicon.lexicon import Lexicon
        from ontofilter.review.examples import decision_examples

        concept_of = Lexicon.open(recipe.dictionaries, recipe.terms).concept
        types = frozenset[str]().union(*(example.types for example in examples))
        for path in _strings(decisions):
            decided = decision_examples(Decisions.read(Path(path)), concept_of)
            examples += [replace(example, types=example.types & types) for example in decided]
    return fit.train(examples, Path(output), recipe)[classifier]


def evaluate(gold: Annotated, predicted: Annotated, level: Literal["span", "concept"] = "span") -> "dict[str, Counts]":
    """Precision, recall and F1 for each type and for "all". Each side is one file or folder, or some documents."""
    from ontofilter.evaluation.comparison import Comparison
    from ontofilter.evaluation.matching import by_type

    with _as_files(gold) as gold_paths, _as_files(predicted) as predicted_paths:
        if level not in ("span", "concept") or len(gold_paths + predicted_paths) != 2:
            raise UsageError("evaluate takes one gold and one predicted file or folder, and 'span' or 'concept'")
        comparison = Comparison(gold_paths[0], predicted_paths[0])
    return by_type(comparison.spans if level == "span" else comparison.concepts)


@contextmanager
def _as_files(annotated: Annotated) -> Iterator[list[Path]]:
    """Documents go through a file, so that they are treated exactly as the commands treat them."""
    items = [annotated] if isinstance(annotated, str | os.PathLike) else list(annotated)
    paths = [Path(item) for item in items if not isinstance(item, Document)]
    with TemporaryDirectory() as scratch:
        if documents := [item for item in items if isinstance(item, Document)]:
            from ontofilter import formats

            paths.append(Path(scratch, "documents.jsonl"))
            formats.write(documents, paths[-1])
        yield paths


def _strings(names: Names) -> tuple[str, ...]:
    return (os.fspath(names),) if isinstance(names, str | os.PathLike) else tuple(os.fspath(x) for x in names or ())
