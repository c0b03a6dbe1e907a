"""CRAFT: the 47/20 split with the experiment of the OntoGene/Distiller paper, and the 2019 shared task."""

from collections.abc import Iterator
from pathlib import Path

from ontofilter.corpora.craft import TEN, Craft
from ontofilter.corpora.default import Split, read_protocol
from ontofilter.corpora.example import Example
from ontofilter.errors import InputError
from ontofilter.evaluation.counts import Counts
from ontofilter.evaluation.craft_official import official_table
from ontofilter.evaluation.matching import ALL
from ontofilter.evaluation.measures import craft_concept, craft_span
from ontofilter.evaluation.tables import FIGURES, Cell, Table
from ontofilter.filters.steps import run_taggers
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.sources import read_terminology
from ontofilter.recognizer import Recognizer
from ontofilter.training.benchmarks.ranking import ranking_tables
from ontofilter.training.benchmarks.run import Run, as_mentions, blank, predict

OBO_ESCAPES = str.maketrans({mark: f"\\{mark}" for mark in '\\"!{}'} | {"\n": " "})


def split_47_20(run: Run) -> Iterator[Table]:
    corpus = Craft(run.options.data)
    split, terms = read_47_20(run, corpus), _terms(run, corpus)
    model = run.train(split.training, terms=terms)
    yield from _scores(run, corpus, split, model)
    yield from ranking_tables(run, run.recognizer(model), split.test)
    if not run.options.quick:
        yield _paper_experiment(run, split, terms)


def shared_task(run: Run) -> Iterator[Table]:
    corpus = Craft(run.options.data)
    test = corpus.official_test()
    absent = set(test) - set(corpus.present())
    if (absent or not test) and not run.options.dev:
        cause = f"{len(absent)} of the {len(test)} official test articles are absent" if test else "lists no test ids"
        raise InputError(corpus.folder, f"{cause}; use a full clone of CRAFT, or --dev to split the other articles")
    split = run.split(corpus.examples(corpus.development()), lambda: corpus.examples(test))
    yield from _scores(run, corpus, split, run.train(split.training, terms=_terms(run, corpus)))


def read_47_20(run: Run, corpus: Craft) -> Split:
    test = read_protocol("craft")["test"]
    return run.split(
        corpus.examples(id for id in corpus.development() if id not in test), lambda: corpus.examples(test)
    )


def write_ontology(source: Path, prefix: str, left_out: set[str], target: Path) -> str:
    """An OBO file of an ontology's own classes, without those that it imports and those left out."""
    with target.open("w", encoding="utf-8") as out:
        out.write("format-version: 1.2\n")
        for concept in read_terminology(source):
            if concept.id.startswith(f"{prefix}:") and left_out.isdisjoint([concept.id, *concept.retired_ids]):
                out.writelines(f"{line}\n" for line in _stanza(concept))
    return str(target)


def _stanza(concept: Concept) -> Iterator[str]:
    yield from ("", "[Term]", f"id: {concept.id}", f"name: {concept.name.translate(OBO_ESCAPES)}")
    yield from (f'synonym: "{name.translate(OBO_ESCAPES)}" {scope.name} []' for name, scope in concept.synonyms)
    yield from (f"alt_id: {id}" for id in concept.retired_ids)
    yield from (f"is_a: {id}" for id in concept.parents)


def _terms(run: Run, corpus: Craft) -> tuple[str, ...]:
    """The default dictionary lacks the Molecular Process Ontology."""
    file = corpus.ontology_file("MOP")
    return (write_ontology(file, "MOP", set(), run.scratch / "MOP.obo"),) if file else ()


def _scores(run: Run, corpus: Craft, split: Split, model: str) -> Iterator[Table]:
    test, recognizers = split.test, {name: run.recognizer(model, classifier=name) for name in run.recipe().classifiers}
    first = next(iter(recognizers))
    predicted = {name: predict(recognizer, test) for name, recognizer in recognizers.items()}
    run.save(predicted[first])
    spans = _candidates(recognizers[first], test)
    spans |= {name: craft_span(test, documents) for name, documents in predicted.items()}
    note = f"Trained on {len(split.training)} articles and scored on {len(test)}. {run.protocol.get('note', '')}"
    if absent := set(corpus.official_test()) - set(corpus.present()):
        note += f" {len(absent)} official test articles, which craft-2019 scores, are absent from this copy of CRAFT."
    yield run.table("spans", spans, run.published("spans"), note)

    concepts = {name: craft_concept(test, own, recognizers[first].lexicon.current) for name, own in predicted.items()}
    yield run.table("concepts", {name: own[ALL] for name, own in concepts.items()}, run.published("concepts"))
    rows: list[list[Cell]] = [
        [ontology, concepts[first][ontology].gold, *(x for own in concepts.values() for x in own[ontology].figures)]
        for ontology in TEN
    ]
    header = ["ontology", "gold", *(f"{name} {figure}" for name in concepts for figure in FIGURES)]
    yield Table(run.title("concepts by ontology"), header, rows, "PR is scored by span and type, and not in the total.")
    for name, documents in predicted.items():
        yield official_table(
            corpus, test, documents, run.title(f"official measure, {name}"), recognizers[name].lexicon.current
        )


def _candidates(recognizer: Recognizer, test: list[Example]) -> dict[str, Counts]:
    """The recall that is open to the filter."""
    candidates = predict(recognizer, test, "candidates")
    rows = {"candidates": craft_span(test, candidates)}
    if taggers := recognizer.model.taggers:
        proposed = []
        for proposal in map(recognizer.propose, blank(test)):
            tagging = run_taggers(taggers, proposal, recognizer.lexicon)
            proposed += as_mentions(
                proposal.tokens, tagging.proposals(recognizer.lexicon.unlinked), tagging.types, taggers.types
            )
        for document, tagged in zip(candidates, proposed, strict=True):
            document.mentions += tagged.mentions
        rows["candidates with the taggers' spans"] = craft_span(test, candidates)
    return rows


def _paper_experiment(run: Run, split: Split, terms: tuple[str, ...]) -> Table:
    rows: dict[str, Counts] = {}
    for features in run.protocol["feature_sets"]:
        plain = {"classifiers": ["mlp"], "learn_names": False, "own_concepts": False, "taggers": {}}
        recognizer = run.recognizer(run.train(split.training, terms=terms, features=features, **plain))
        if not rows:
            rows["dictionary alone"] = craft_span(split.test, predict(recognizer, split.test, "candidates"))
        rows[features] = craft_span(split.test, predict(recognizer, split.test))
    note = f"The paper's MLP on each of its feature sets, without learned names or taggers. {run.protocol['note']}"
    return run.table("the OntoGene/Distiller experiment, spans", rows, run.published("paper"), note)
