"""Train the taggers of a plan, or take them from the cache."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from ontofilter.arrays import Array
from ontofilter.corpora.example import Example
from ontofilter.lexicon.compile import VERSION
from ontofilter.lexicon.lexicon import Lexicon, Role
from ontofilter.lexicon.lookup import Lookup
from ontofilter.lexicon.phrases import DERIVED
from ontofilter.resources import PACKAGE
from ontofilter.storage import cached, digest
from ontofilter.taggers import part_of_speech
from ontofilter.taggers.attributes import word_attributes
from ontofilter.taggers.chain import edges_of
from ontofilter.taggers.characters import fit_characters
from ontofilter.taggers.context import token_attributes
from ontofilter.taggers.ensemble import Tagger, Taggers
from ontofilter.taggers.labels import Labels, Spans
from ontofilter.taggers.learning import Design, Epoch, fit
from ontofilter.taggers.plan import CHARACTERS, KINDS, Plan, plan_for
from ontofilter.taggers.rows import Rows
from ontofilter.taggers.screen import Screen, likely_false
from ontofilter.taggers.weights import Column, Weights
from ontofilter.text.hashing import hash_strings
from ontofilter.text.short_forms import ShortForms
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Vocabulary

__all__ = ["Plan", "plan_for", "train_taggers"]

EPOCHS, MOST_EPOCHS, FOREIGN_EPOCHS, FEWEST_STEPS = 10, 40, 4, 20_000
STRICT_EPOCHS = 3  # or the taggers would settle on boundaries that are accepted but seldom the first choice
LEAST_WEIGHT = 0.03


def train_taggers(examples: Sequence[Example], lexicon: Lexicon, plan: Plan, seed: int = 0) -> Taggers:
    """A type that no example labels by its own conventions gets no tagger."""
    examples = [example for example in examples if example.types & plan.kinds.keys()]
    recipe = [*sorted(PACKAGE.glob("taggers/*.py")), *sorted(part_of_speech.SHIPPED.iterdir())]
    key = digest([*recipe, _content(examples), lexicon.fingerprint, VERSION, repr(plan), str(seed)])

    def make(folder: Path) -> None:
        _train(examples, lexicon, plan, seed).save(folder)

    return Taggers.load(cached("taggers", key, make))


def _content(examples: Sequence[Example]) -> str:
    total = hashlib.sha256()
    for e in examples:
        said = e.document, e.types, e.foreign, e.masked, e.accepted, len(e.masked_ids), sorted(e.labelled_ids), e.corpus
        total.update(msgspec.msgpack.encode(said, order="deterministic"))
    for e in {example.corpus: example for example in examples}.values():
        total.update(msgspec.msgpack.encode((e.masked_ids, e.labelled_ids), order="deterministic"))
    return total.hexdigest()


def _train(examples: Sequence[Example], lexicon: Lexicon, plan: Plan, seed: int) -> Taggers:
    tokens = Tokens([example.document for example in examples], Vocabulary())
    matches = lexicon.match(tokens, Role.DICTIONARY)
    lookup = Lookup.of(tokens, lexicon, matches)
    labels = [Labels(examples, tokens, t, _unlabelled(examples, tokens, lexicon.types, matches, t)) for t in plan.kinds]
    labels = [own for own in labels if len(own.native)]
    screen = _screen(plan, lookup, labels)
    grammar = part_of_speech.load_part_of_speech() if plan.part_of_speech else None
    tags = part_of_speech.tag(tokens, grammar) if grammar else None
    in_context = token_attributes(tokens, Rows(tokens), tags, screen.apply(lookup), ShortForms(tokens))
    design = Design(tokens, word_attributes(tokens.vocabulary.words()), in_context)
    trained = [_train_one(design, own, kind, plan, seed) for own in labels for kind in plan.kinds[own.type]]
    weights = Weights.of([column for _, column in trained])
    return Taggers([tagger for tagger, _ in trained], weights, screen, grammar)


def _train_one(design: Design, labels: Labels, name: str, plan: Plan, seed: int) -> tuple[Tagger, Column]:
    if name == CHARACTERS:
        column, transitions, rescorer = fit_characters(labels.tokens, labels.of_tokens(), seed)
        return Tagger(labels.type, name, transitions, rescorer), column
    kind = KINDS[name]
    epochs = int(np.clip(FEWEST_STEPS // len(labels.native), EPOCHS, MOST_EPOCHS))
    strict, lenient = (Epoch(labels.native, labels.allowed(kind.backward, lenient)) for lenient in (False, True))
    stages = [[strict] * STRICT_EPOCHS + [lenient] * (epochs - STRICT_EPOCHS)]
    if len(labels.foreign):
        stages.insert(0, [lenient._replace(sentences=np.concatenate([labels.native, labels.foreign]))] * FOREIGN_EPOCHS)
    column, transitions = fit(design, stages, kind, edges_of(kind.order), seed)
    return Tagger(labels.type, name, transitions), column.above(LEAST_WEIGHT)


def _screen(plan: Plan, lookup: Lookup, labels: Sequence[Labels]) -> Screen:
    lists = [likely_false(lookup, *own.judge(lookup)) for own in labels if plan.false_positives]
    hidden = [type for type in lookup.types if not (plan.dictionary if type in plan.kinds else plan.other_types)]
    return Screen(np.concatenate([np.empty(0, np.uint64), *lists]), hidden, plan.longest_first)


def _unlabelled(examples: Sequence[Example], tokens: Tokens, types: Sequence[str], matches: Array, type: str) -> Spans:
    """The matches of concepts that their corpus leaves out on purpose."""
    own = matches.compress(np.array([name == type for name in types])[matches["type"]] & (matches["level"] < DERIVED))
    left_out, document = np.zeros(len(own), bool), tokens["document"][own["first"]]

    def among(chosen: frozenset[str]) -> Array:
        return np.isin(own["id"], hash_strings(list(chosen)))

    for corpus, example in {example.corpus: example for example in examples}.items():
        if example.masked_ids or type in example.labelled_ids:
            unused = among(example.masked_ids)
            if type in example.labelled_ids:
                unused |= ~among(example.labelled_ids[type])
            left_out |= unused & np.array([other.corpus == corpus for other in examples])[document]
    return own["first"][left_out], own["last"][left_out]
