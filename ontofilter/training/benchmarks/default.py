"""The shipped models on the articles that the default recipe holds out."""

from collections.abc import Iterator

from ontofilter.corpora.default import default_examples
from ontofilter.evaluation.counts import Counts
from ontofilter.evaluation.matching import ALL, score
from ontofilter.evaluation.measures import pooled
from ontofilter.evaluation.tables import FIGURES, Cell, Table
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.model import Model
from ontofilter.training.benchmarks.run import Run, predict


def tables(run: Run) -> Iterator[Table]:
    """In development the shipped models will not do, since they have seen the whole training part."""
    equivalents, pools = Lexicon.open(run.recipe().dictionaries).equivalents, run.protocol["pools"]
    training, held_out = default_examples(run.options.data, equivalents)
    training, test = run.split(training, lambda: held_out)
    test = [example for example in test if example.types - example.foreign]
    model = run.options.model or (run.train(training) if run.options.dev else "mlp")
    for number, classifier in enumerate(Model(model).manifest.classifiers):
        predicted = predict(run.recognizer(model, classifier=classifier), test)
        if number == 0:
            run.save(predicted)
        rows: list[list[Cell]] = []
        for type, corpora in pools.items():
            spans, right, error, without_families = pooled(test, predicted, type, corpora, equivalents)
            rows.append([type, spans.gold, *spans.figures, right, without_families, error])
        header = ["type", "gold", *FIGURES, "right identifier", "without families", "calibration error"]
        note = " ".join(f"{type.capitalize()}: {', '.join(corpora)}." for type, corpora in pools.items())
        yield Table(run.title(f"{classifier}, pooled spans"), header, rows, note)

        concepts = score(test, predicted, "concept", equivalents)
        others = {type: own for type, own in score(test, predicted).items() if type not in {*pools, ALL}}
        rows = [[type, own.gold, *own.figures, concepts.get(type, Counts()).f1] for type, own in others.items()]
        note = "Cell lines are from BioID and BioRED, and the rest from the held-out CRAFT articles."
        yield Table(run.title(f"{classifier}, other types"), ["type", "gold", *FIGURES, "concept F1"], rows, note)
