"""BC2GM, JNLPBA and BC5CDR: the filter, and the tables of the BioTagger-GM paper."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from msgspec import structs

from ontofilter.arrays import Array
from ontofilter.corpora.default import Split, read_part
from ontofilter.corpora.example import Example
from ontofilter.document import Document
from ontofilter.evaluation.counts import Counts
from ontofilter.evaluation.matching import score
from ontofilter.evaluation.measures import strict
from ontofilter.evaluation.tables import Table
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.lookup import Lookup
from ontofilter.progress import track
from ontofilter.taggers import Taggers
from ontofilter.taggers.screen import longest_first
from ontofilter.taggers.spans import Found
from ontofilter.taggers.training import plan_for, train_taggers
from ontofilter.taggers.vote import Vote
from ontofilter.text.short_forms import ShortForms
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Vocabulary
from ontofilter.training.benchmarks.run import Run, as_mentions, blank, predict

Outputs = dict[str, list[Document]]  # by system
ABLATIONS = {
    "crf without its type's dictionary": {"dictionary": False},
    "crf without other types' dictionaries": {"other_types": False},
    "crf without part of speech": {"part_of_speech": False},
    "crf without false-positive list": {"false_positives": False},
    "crf with longest match first": {"longest_first": True},
}
REPETITIONS = 5


def tables(run: Run) -> Iterator[Table]:
    training = read_part(run.options.data, run.name, "train")
    if run.options.cross_validate:
        yield from _cross_validation(run, training)
        return
    split = run.split(training, lambda: read_part(run.options.data, run.name, "test"))
    yield from _filters(run, split)
    if not run.options.quick:
        yield from _by_type(run, "taggers", split.test, _tagger_outputs(run, split), "taggers")


def halves(examples: Sequence[Example]) -> Iterator[Split]:
    """Five times two folds, by article (Dietterich 1998)."""
    groups = sorted({example.group for example in examples})
    for seed in range(REPETITIONS):
        chosen = set(random.Random(seed).sample(groups, len(groups) // 2))
        one, other = ([e for e in examples if (e.group in chosen) == side] for side in (True, False))
        yield from (Split(one, other), Split(other, one))


def _filters(run: Run, split: Split) -> Iterator[Table]:
    outputs: Outputs = {}
    for variant, changes in {"with votes": {}, "without votes": {"taggers": dict[str, list[str]]()}}.items():
        if changes and run.options.quick:
            continue
        model = run.train(split.training, **changes)
        for classifier in run.recipe().classifiers:
            recognizer = run.recognizer(model, classifier=classifier)
            documents = outputs[f"{classifier} filter {variant}"] = predict(recognizer, split.test)
            for document in documents:  # these corpora and their file formats have no discontinuous mentions
                document.mentions = [mention for mention in document.mentions if not mention.spans]
    run.save(next(iter(outputs.values())))
    yield from _by_type(run, "filter", split.test, outputs, "filter")
    if any(mention.id for example in split.test for mention in example.document.mentions):
        equivalents = recognizer.lexicon.equivalents
        scores = {name: score(split.test, own, "concept", equivalents) for name, own in outputs.items()}
        for type in sorted(split.test[0].types):
            yield run.table(f"filter, {type} concepts", {n: own.get(type, Counts()) for n, own in scores.items()}, {})


def _cross_validation(run: Run, training: list[Example]) -> Iterator[Table]:
    examples: list[Example] = []
    outputs: Outputs = defaultdict(list)
    for split in track(halves(training), "Cross-validating", 2 * REPETITIONS):
        examples += split.test
        for name, documents in _tagger_outputs(run, split).items():
            outputs[name] += documents
    yield from _by_type(run, "taggers in 5×2 cross-validation", examples, outputs, "cross_validation")


def _by_type(run: Run, subject: str, examples: list[Example], outputs: Outputs, published: str) -> Iterator[Table]:
    """A system has a row for a type if it reports any of it. Where the gold has alternatives, strict F1 is added."""
    for type in sorted(examples[0].types):
        own = [replace(example, types=frozenset({type})) for example in examples]
        reporting = {n: out for n, out in outputs.items() if any(m.type == type for d in out for m in d.mentions)}
        counts = {name: score(own, documents)[type] for name, documents in (reporting or outputs).items()}
        figures = {
            n: row for n, row in run.published(f"{type}_{published}").items() if n in counts or n not in ABLATIONS
        }
        table = run.table(f"{subject}, {type} spans", counts, figures, run.protocol.get("note", ""))
        if any(example.accepted for example in examples):
            exact = {name: strict(own, outputs[name])[type].f1 for name in counts}
            table.header = [*table.header, "strict F1"]
            table.rows = [[*row, exact.get(str(row[0]))] for row in table.rows]
        yield table


def _tagger_outputs(run: Run, split: Split) -> Outputs:
    recipe, types = run.recipe(), split.test[0].types
    lexicon = Lexicon.open(recipe.dictionaries)
    taggers = train_taggers(split.training, lexicon, plan_for(types, recipe.taggers), recipe.seed)
    outputs = _tag(taggers, lexicon, split.test)
    for name, switch in track(ABLATIONS.items(), "Ablations") if run.options.ablations else ():
        plan = structs.replace(plan_for(types, dict.fromkeys(types, ["crf"])), **switch)
        ablated = train_taggers(split.training, lexicon, plan, recipe.seed)
        outputs[name] = _tag(ablated, lexicon, split.test)["crf, post-processed"]
    return outputs


def _tag(taggers: Taggers, lexicon: Lexicon, examples: Sequence[Example]) -> Outputs:
    outputs: Outputs = defaultdict(list)
    vocabulary = Vocabulary()
    for batch in track(blank(examples), "Tagging"):
        tokens = Tokens(batch, vocabulary)
        lookup, short_forms = Lookup.of(tokens, lexicon, lexicon.match(tokens)), ShortForms(tokens)
        screened, tagging = taggers.screen.apply(lookup), taggers.run(tokens, lookup, short_forms)
        vote = Vote(tagging, short_forms.definitions)
        systems: dict[str, Array | Found] = {
            "lookup": lookup.rows,
            "lookup with false-positive list": screened.rows,
            "lookup with that list, longest first": longest_first(screened).rows,
        }
        for kind in dict.fromkeys(kind for type in taggers.types for kind in taggers.kinds(type)):
            systems |= {kind: vote.spans(kind, postprocessed=False), f"{kind}, post-processed": vote.spans(kind)}
        for name, found in (systems | {"vote": vote.elected()}).items():
            outputs[name] += as_mentions(tokens, found, tagging.types, taggers.types)
    return outputs
