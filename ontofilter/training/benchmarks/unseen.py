"""Terms that the model never saw: each of some CRAFT ontologies in turn is left out of training."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from msgspec import structs

from ontofilter.corpora.craft import ONTOLOGIES, TEN, Craft
from ontofilter.corpora.default import Split
from ontofilter.corpora.example import Example
from ontofilter.corpora.location import locate
from ontofilter.evaluation.counts import Counts
from ontofilter.evaluation.measures import craft_concept
from ontofilter.evaluation.tables import FIGURES, Cell, Table
from ontofilter.progress import track
from ontofilter.training.benchmarks.craft import read_47_20, write_ontology
from ontofilter.training.benchmarks.run import Run, predict


def tables(run: Run) -> Iterator[Table]:
    corpus = Craft(run.options.data)
    files = {ontology: _file(run, corpus, ontology) for ontology in run.protocol["ontologies"]}
    split, figures = read_47_20(run, corpus), {}
    for ontology, file in track(files.items(), "Leaving ontologies out"):
        lookup, filtered = _left_out(run, corpus, split, ontology, file)
        figures[ontology] = [*lookup.figures, *filtered.figures, filtered.f1 - lookup.f1]
    figures["mean"] = list(map(fmean, zip(*figures.values(), strict=True)))
    rows: list[list[Cell]] = [[name, *own] for name, own in figures.items()]
    header = ["left out", *(f"{system} {figure}" for system in ("lookup", "filter") for figure in FIGURES), "gain"]
    note = "Lookup takes the longest match and one concept for it. Neither side has CRAFT's unused classes."
    yield Table(run.title("concepts"), header, rows, note)


def without(example: Example, type: str, masked_ids: frozenset[str]) -> Example:
    mentions = [mention for mention in example.document.mentions if mention.type != type]
    document = structs.replace(example.document, mentions=mentions)
    return replace(example, document=document, types=example.types - {type}, masked_ids=masked_ids)


def _file(run: Run, corpus: Craft, ontology: str) -> Path:
    """The release with which CRAFT was annotated, or else the one that the default dictionary is built from."""
    name = f"{ontology.lower()}.obo.gz"
    return corpus.ontology_file(ontology) or locate(run.options.data, "terminologies", name) / name


def _left_out(run: Run, corpus: Craft, split: Split, ontology: str, file: Path) -> tuple[Counts, Counts]:
    unused = frozenset(id for other in TEN if other != ontology for id in corpus.unused_classes(other))
    model = run.train([without(example, ONTOLOGIES[ontology], unused) for example in split.training])
    terms = write_ontology(file, ontology, corpus.unused_classes(ontology), run.scratch / f"{ontology}.obo")
    recognizer = run.recognizer(model, dictionaries=("none",), terms=(terms,))
    longest = run.recognizer(model, dictionaries=("none",), terms=(terms,), overlaps="longest")
    lookup, current = predict(longest, split.test, "candidates"), recognizer.lexicon.current
    for document in lookup:
        document.mentions = list({mention.parts: mention for mention in reversed(document.mentions)}.values())[::-1]
    filtered = predict(recognizer, split.test)
    return craft_concept(split.test, lookup, current)[ontology], craft_concept(split.test, filtered, current)[ontology]
