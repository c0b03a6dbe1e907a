"""Train a model. Whatever is learned before the classifier (names, counts, taggers) reaches it out of fold."""

import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import structs

from ontofilter.arrays import Array
from ontofilter.corpora.example import Example
from ontofilter.document import batches
from ontofilter.errors import UsageError
from ontofilter.features.counts import Counts
from ontofilter.features.linking import link_features
from ontofilter.features.sets import FeatureSet, feature_matrix, feature_names, read_feature_set
from ontofilter.features.spans import Spans
from ontofilter.features.view import Knowledge, View
from ontofilter.filters.classifiers import CLASSIFIERS, Classifier, Mlp
from ontofilter.filters.steps import contested_rows, link, pass_gate, run_taggers, with_tagged
from ontofilter.lexicon.candidates import LEARNED, distinct
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.index import Index
from ontofilter.lexicon.lexicon import Lexicon, Role
from ontofilter.lexicon.propose import Proposal, propose
from ontofilter.model import Model
from ontofilter.progress import track
from ontofilter.storage import atomic, check_replaceable
from ontofilter.taggers import Taggers
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Vocabulary
from ontofilter.training.counting import Counter
from ontofilter.training.folder import ModelFolder, default_affixes
from ontofilter.training.gold import FOREIGN, NATIVE, UNLABELLED, Gold
from ontofilter.training.identifiers import Identifiers
from ontofilter.training.learners import Cases, fit_mlp, fit_trees
from ontofilter.training.names import learn_names
from ontofilter.training.recipe import TrainingRecipe
from ontofilter.training.tuning import HeldOut, Scores, tune
from ontofilter.training.variety import lone_sentences, partly_unmarked, silence_taggers

FOLDS, TAGGER_FOLDS, VALIDATION_FOLDS = 12, 3, 4  # the larger folds are made of the smaller
ENOUGH_TO_VALIDATE = 100_000  # spans; more would not change a threshold
FEWEST_CONTESTED, MOST_FOR_GATE, MOST_OF_A_TYPE = 10_000, 800_000, 40_000
MANY_ARTICLES = 500  # a gate learns fewer by heart, so it is then trained out of fold; with more, that does harm
GENERAL_FEATURES = (
    "match.by_short_form", "match.by_reordered", "match.by_coordinated", "match.by_genus", "match.level",
    "match.by_interrupted", "match.by_expanded", "match.discontinuous",
    "match.identical", "match.inflected_or_derived", "match.scope", "match.preferred", "match.defined", "match.tokens",
    "match.length", "match.english", "match.coded", "match.capitalised", "context.*", "nesting.own_*", "shape.*",
)  # fmt: skip


class Batch(NamedTuple):
    fold: int
    view: View
    gold: Gold
    repeated: bool  # its sentences are in another batch too, so it is not scored


def train(examples: Sequence[Example], folder: Path, recipe: TrainingRecipe | None = None) -> dict[str, Scores]:
    """Write a model folder, and return each classifier's cross-validated scores by type."""
    recipe = recipe or TrainingRecipe()
    if unknown := set(recipe.classifiers) - set(CLASSIFIERS):
        raise UsageError(f"unknown classifier {unknown.pop()!r}; choose from {', '.join(CLASSIFIERS)}")
    features = read_feature_set(recipe.features)
    check_replaceable(folder, "model")
    with atomic(folder) as draft:
        return _Training(examples, recipe, features, ModelFolder(draft, recipe)).run()


class _Training:
    def __init__(self, examples: Sequence[Example], recipe: TrainingRecipe, features: FeatureSet, out: ModelFolder):
        self.examples, self.recipe, self.features, self.out = examples, recipe, features, out
        self.types = tuple(
            sorted({m.type for e in examples for m in e.document.mentions if m.type in e.types - e.foreign})
        )
        self.fold = _assign_folds(examples, recipe.seed)
        self.articles = len({example.group for example in examples})
        if not self.types:
            raise UsageError("the training documents have no annotations")
        if len(set(self.fold)) < VALIDATION_FOLDS:
            raise UsageError(f"training needs at least {VALIDATION_FOLDS} documents, and does well from 20 up")
        self.dictionary = Lexicon.open(out.hold_dictionaries())
        self.identifiers = Identifiers(self.dictionary, recipe.own_concepts, examples)
        self.vocabulary = Vocabulary()

    def run(self) -> dict[str, Scores]:
        taggers = self._train_taggers()
        affixes = default_affixes() if self.recipe.generalist else Model("mlp").knowledge.affixes
        empty = Knowledge(self.types, Counts(*np.empty((3, 0))), affixes)
        counts, fold_counts = self._count(empty)
        self.out.save_knowledge(replace(empty, counts=counts), self._names(without=-1))
        read, plain = list[Batch](), list[Batch]()
        for fold in track(range(FOLDS), "Describing candidates"):
            lexicon, knowledge = self._lexicon(without=fold), replace(empty, counts=fold_counts[fold])
            own = [example for example in self._in_fold(fold) if example.types - example.foreign]
            for shape in (partly_unmarked, lone_sentences):
                for proposal, gold in self._proposals(list(shape(own, self.recipe.seed + fold)), lexicon):
                    view = self._view(proposal, gold, lexicon, knowledge, taggers[fold % TAGGER_FOLDS])
                    if shape is lone_sentences:
                        silence_taggers(view, self.recipe.seed + len(read))
                    read.append(Batch(fold, view, gold, repeated=shape is lone_sentences))
                    if self.recipe.generalist:
                        plain.append(read[-1]._replace(view=_unlearned_view(proposal, lexicon, knowledge)))
        self.out.save("generalist", self._fit_generalist(plain) if plain else Model("mlp").generalist)
        del plain

        gates = self._fit_gates(read)
        read = [batch._replace(view=pass_gate(batch.view, gates[batch.fold % VALIDATION_FOLDS])) for batch in read]
        linker = self._fit_linker(read)
        for batch in read:
            link(batch.view, linker)
        self.out.save("linker", linker)
        scores = self._fit_filters(read)
        self.out.finish(self.examples, self.types, self.identifiers, self.features, scores)
        return scores

    def _train_taggers(self) -> list[Taggers | None]:
        """Save the taggers of all examples, and return those that have not seen each fold."""
        from ontofilter.taggers.training import plan_for, train_taggers

        if self.recipe.taggers == {} or not any(name.startswith("taggers.") for name in self.features.features):
            return [None] * TAGGER_FOLDS
        plan = structs.replace(plan_for(self.types, self.recipe.taggers), part_of_speech=self.recipe.part_of_speech)

        def without(fold: int) -> Taggers:
            seen = [e for e, own in zip(self.examples, self.fold, strict=True) if own % TAGGER_FOLDS != fold]
            return train_taggers(seen, self.dictionary, plan, self.recipe.seed)

        with ThreadPoolExecutor(2) as pool:
            whole, *others = track(pool.map(without, range(-1, TAGGER_FOLDS)), "Training taggers", TAGGER_FOLDS + 1)
        self.out.save("taggers", whole)
        return list(others)

    def _names(self, without: int) -> list[Concept]:
        seen = [e for e, fold in zip(self.examples, self.fold, strict=True) if fold != without]
        return learn_names(seen if self.recipe.learn_names else [], self.identifiers, self.types)

    def _lexicon(self, without: int) -> Lexicon:
        return self.dictionary.plus(Role.LEARNED, Index.of(self._names(without)))

    def _in_fold(self, fold: int) -> list[Example]:
        return [example for example, own in zip(self.examples, self.fold, strict=True) if own == fold]

    def _proposals(self, examples: list[Example], lexicon: Lexicon) -> Iterator[tuple[Proposal, Gold]]:
        remaining = iter(examples)
        for documents in batches(example.document for example in examples):
            tokens = Tokens(documents, self.vocabulary)
            gold = Gold([next(remaining) for _ in documents], tokens, lexicon.types, self.identifiers)
            if len(tokens):
                yield propose(tokens, lexicon), gold

    def _count(self, knowledge: Knowledge) -> tuple[Counts, list[Counts]]:
        """With all learned names: counts that depended on a fold's own names would give its labels away."""
        counter, lexicon = Counter(), self._lexicon(without=-1)
        for fold in track(range(FOLDS), "Counting names"):
            for proposal, gold in self._proposals(self._in_fold(fold), lexicon):
                counter.add(pass_gate(self._view(proposal, gold, lexicon, knowledge, None), None), gold, fold)
        return counter.tables(FOLDS)

    def _view(
        self, proposal: Proposal, gold: Gold, lexicon: Lexicon, knowledge: Knowledge, taggers: Taggers | None
    ) -> View:
        candidates, tagging = proposal.candidates, None
        if taggers:
            tagging = run_taggers(taggers, proposal, lexicon)
            candidates = with_tagged(candidates, tagging, proposal, lexicon)
        candidates = candidates.compress(np.isin(lexicon.types, self.types)[candidates["type"]])
        view = View(proposal, lexicon, knowledge, Spans(distinct(candidates, len(lexicon.types))), tagging)
        view.foreign = gold.labelling(view) == FOREIGN
        feature_names(view, ["taggers.*"])
        view.tagging = None  # its features are kept; the rest would fill the memory
        return view

    def _fit_gates(self, read: list[Batch]) -> Sequence[Mlp | None]:
        """Save the gate of all examples, and return the one for each fold."""
        if not self.features.gate:
            return [None] * VALIDATION_FOLDS
        names = feature_names(read[0].view, self.features.gate)
        cases, fold = _labelled_cases(read, names)

        def fit(without: int) -> Mlp:
            rows = np.flatnonzero(fold != without)[:: 1 + len(fold) // MOST_FOR_GATE]
            return fit_mlp(names, cases.take(rows), [32], self.recipe.seed)

        left_out = range(-1, VALIDATION_FOLDS if self.articles < MANY_ARTICLES else 0)
        whole, *others = map(fit, track(left_out, "Training the gate"))
        self.out.save("gate", whole)
        return others or [whole] * VALIDATION_FOLDS

    def _fit_linker(self, read: list[Batch]) -> Mlp:
        """From the spans where gold picks among several concepts; with too few of them, the shipped linker serves."""
        matrices, labels, names = [], [], tuple[str, ...]()
        for _, view, gold, _ in track(read, "Training the linker"):
            rows, right = contested_rows(view), gold.right_rows(view)
            decided = (view.spans.any(right) & (gold.labelling(view) == NATIVE))[view.spans.owner[rows]]
            if decided.any():
                names, values = link_features(view, rows)
                matrices.append(values[decided])
                labels.append(right[rows][decided])
        if sum(map(len, labels)) < FEWEST_CONTESTED:
            return Model("mlp").linker
        return fit_mlp(names, Cases(np.concatenate(matrices), np.concatenate(labels)), [64], self.recipe.seed)

    def _fit_generalist(self, plain: list[Batch]) -> Mlp:
        """Each type weighs about the same, however many candidates it has."""
        names = feature_names(plain[0].view, GENERAL_FEATURES)
        labelled = [batch.gold.labelling(batch.view) == NATIVE for batch in plain]
        types = np.concatenate(
            [batch.view.spans.heads["type"][rows] for batch, rows in zip(plain, labelled, strict=True)]
        )
        cases = _cases(plain, names, labelled)
        taken = np.random.default_rng(self.recipe.seed).random(len(types)) < MOST_OF_A_TYPE / np.bincount(types)[types]
        return fit_mlp(names, cases.take(taken), [32], self.recipe.seed)

    def _fit_filters(self, read: list[Batch]) -> dict[str, Scores]:
        names = feature_names(read[0].view, self.features.features)
        cases, fold = _labelled_cases(read, names)
        enough = np.searchsorted(np.cumsum(np.bincount(fold)), ENOUGH_TO_VALIDATE) + 1
        validated = min(int(enough), VALIDATION_FOLDS)
        self.out.validated = f"on {validated} of {VALIDATION_FOLDS} cross-validation folds"

        def fit(kind: str, without: int) -> Classifier:
            own = cases.take(fold != without)
            if kind == "lightgbm":
                return fit_trees(names, own, self.recipe.seed)
            hidden = self.features.hidden or [2 * len(names)]
            # The cases of one article are much alike, so it is few articles that call for smaller weights.
            decay = np.clip(7 / self.articles**0.5, 0.15, 0.5)
            return fit_mlp(names, own, hidden, self.recipe.seed, decay)

        scores = {}
        for kind in self.recipe.classifiers:
            whole, *others = (
                fit(kind, without) for without in track(range(-1, validated), f"Training the {kind} filter")
            )
            held_out = [
                HeldOut(view, gold, others[own % VALIDATION_FOLDS].log_odds(feature_matrix(view, names)))
                for own, view, gold, repeated in read
                if own % VALIDATION_FOLDS < validated and not repeated
            ]
            tuning, scores[kind] = tune(held_out, self.types)
            self.out.save_filter(kind, whole, tuning)
        return scores


def _assign_folds(examples: Sequence[Example], seed: int) -> list[int]:
    """Deal each corpus's articles round the folds. An article that recurs in another corpus stays in its fold."""
    shuffled = sorted(examples, key=lambda example: (example.corpus, zlib.crc32(f"{seed} {example.group}".encode())))
    folds = {group: number % FOLDS for number, group in enumerate(dict.fromkeys(e.group for e in shuffled))}
    return [folds[example.group] for example in examples]


def _unlearned_view(proposal: Proposal, lexicon: Lexicon, knowledge: Knowledge) -> View:
    """The batch as it would be if nothing had been learned about its names."""
    found = proposal.candidates
    learned = (found["routes"] == LEARNED) | (found["id"] == 0)
    return View(proposal, lexicon, knowledge, Spans(distinct(found.compress(~learned), len(lexicon.types))))


def _labelled_cases(read: list[Batch], names: list[str]) -> tuple[Cases, Array]:
    """With each one's validation fold."""
    labelled = [batch.gold.labelling(batch.view) != UNLABELLED for batch in read]
    fold = np.repeat([batch.fold % VALIDATION_FOLDS for batch in read], [rows.sum() for rows in labelled])
    return _cases(read, names, labelled), fold


def _cases(read: list[Batch], names: list[str], chosen: list[Array]) -> Cases:
    pairs = list(zip(read, chosen, strict=True))
    matrix = np.concatenate([feature_matrix(batch.view, names)[rows] for batch, rows in pairs])
    right = np.concatenate([batch.gold.right(batch.view)[rows] for batch, rows in pairs])
    if not right.any():
        raise UsageError("no candidate matches an annotation; give the names with --terms, or annotate more documents")
    return Cases(matrix, right)
