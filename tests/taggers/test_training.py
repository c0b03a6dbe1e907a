import random
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from ontofilter.document import Document
from ontofilter.errors import UsageError
from ontofilter.lexicon.candidates import CANDIDATE
from ontofilter.lexicon.lookup import Lookup
from ontofilter.taggers import Taggers
from ontofilter.taggers.part_of_speech import CLASSES, load_part_of_speech, tag, train_part_of_speech
from ontofilter.taggers.plan import KINDS
from ontofilter.taggers.training import plan_for, train_taggers
from ontofilter.taggers.vote import Vote
from ontofilter.text.short_forms import ShortForms
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Vocabulary

PLAN = plan_for(["gene", "reagent"])
TEXT = "Mutations in STAT5 were rare. Cells were fixed with sodium azide, and cyclin D1 binds JAK2."


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("ONTOFILTER_CACHE", str(tmp_path_factory.getbasetemp() / "taggers-cache"))


def read(*texts):
    return Tokens([Document.from_text(text) for text in texts], Vocabulary())


def run(taggers, lexicon, *texts):
    tokens = read(*texts)
    return taggers.run(tokens, Lookup.of(tokens, lexicon, lexicon.match(tokens)), ShortForms(tokens))


def vote(tagging):
    return Vote(tagging, ShortForms(tagging.tokens).definitions)


def named(tagging, found):
    return list(zip(tagging.tokens.strings(*found[:2]), (tagging.types[t] for t in found.type), strict=True))


def described(tagging, document):
    unlinked = np.zeros(len(tagging.types), CANDIDATE)
    unlinked["type"] = range(len(unlinked))
    spans, origin = tagging.proposals(unlinked), tagging.tokens.document_bounds[document]
    own = tagging.tokens["document"][spans["first"]] == document
    rows = np.column_stack([spans["first"] - origin, spans["last"] - origin, spans["type"], tagging.features(spans)])
    return sorted(rows[own].tolist())


def test_twenty_documents_teach_any_type(examples, lexicon):
    tagging = run(train_taggers(examples, lexicon, PLAN), lexicon, TEXT)
    wanted = [("STAT5", "gene"), ("sodium azide", "reagent"), ("cyclin D1", "gene"), ("JAK2", "gene")]
    assert named(tagging, vote(tagging).elected()) == wanted
    for kind in KINDS:
        assert set(wanted[2:]) <= set(named(tagging, vote(tagging).spans(kind, postprocessed=False)))


def test_result_depends_on_neither_batch_nor_saving(examples, lexicon, tmp_path):
    taggers, chance = train_taggers(examples, lexicon, PLAN), random.Random(1)
    taggers.save(tmp_path)
    pieces = [*TEXT.split(), "(", ")", "/", "-", "c-", "κB", "\n\n", "protein kinase C (PKC)", "x" * 300, "\ud800"]
    texts = ["".join(piece + chance.choice(["", " ", " "]) for piece in chance.choices(pieces, k=n)) for n in range(40)]
    together, loaded = run(taggers, lexicon, *texts), Taggers.load(tmp_path)
    assert len(together.lattice) > 40
    for number, text in enumerate(texts):
        assert described(run(loaded, lexicon, text), 0) == described(together, number)


def test_unlabelled_and_foreign_examples_do_not_overrule(examples, lexicon):
    silent = [replace(e, document=msgspec.structs.replace(e.document, mentions=[])) for e in examples] * 3
    unlabelled = [replace(example, types=frozenset({"reagent"})) for example in silent]
    foreign = [replace(example, foreign=frozenset({"gene"})) for example in silent]
    tagging = run(train_taggers(examples + unlabelled + foreign, lexicon, plan_for(["gene"])), lexicon, TEXT)
    assert ("JAK2", "gene") in named(tagging, vote(tagging).spans("crf"))


def test_masked_spans_are_not_counterexamples(examples, lexicon):
    for example in examples[3:]:
        example.masked, example.document.mentions = example.document.mentions, []
    tagging = run(train_taggers(examples, lexicon, PLAN), lexicon, "We found that JAK2 binds STAT3 in the nucleus.")
    assert named(tagging, vote(tagging).elected()) == [("JAK2", "gene"), ("STAT3", "gene")]


def test_a_fold_without_mentions_or_examples(examples, lexicon):
    for example in examples:
        example.document.mentions = []
    for seen in (examples, []):
        tagging = run(train_taggers(seen, lexicon, PLAN), lexicon, examples[0].document.text)
        assert named(tagging, vote(tagging).elected()) == []


def test_cache_follows_the_labels(examples, lexicon):
    before = train_taggers(examples, lexicon, PLAN).weights.arrays["values"]
    examples[0].document.mentions.pop()
    assert not np.array_equal(before, train_taggers(examples, lexicon, PLAN).weights.arrays["values"])


@pytest.mark.parametrize(
    ("switch", "wanted"),
    [
        ({}, ["hedgehog", "JAK2"]),
        ({"false_positives": False}, ["impact", "hedgehog", "JAK2"]),
        ({"dictionary": False}, []),
    ],
)
def test_which_matches_the_taggers_see(examples, lexicon, switch, wanted):
    tokens = read("the impact of hedgehog on JAK2")
    taggers = train_taggers(examples, lexicon, msgspec.structs.replace(PLAN, **switch))
    seen = taggers.screen.apply(Lookup.of(tokens, lexicon, lexicon.match(tokens))).rows
    assert tokens.strings(seen["first"], seen["last"]) == wanted


def test_unknown_kind():
    with pytest.raises(UsageError, match="unknown tagger 'svm'"):
        plan_for(["gene"], {"gene": ["svm"]})


def test_shipped_part_of_speech():
    tags = [
        list(CLASSES)[number] for number in tag(read("The mutant cells were washed in water"), load_part_of_speech())
    ]
    assert tags[:1] + tags[2:] == ["determiner", "plural", "verb", "participle", "preposition", "noun"]


def test_part_of_speech_is_learned_from_trees(tmp_path):
    tree = "( (S (NP (DT The) (NNS genes)) (NP (-NONE- *)) (VP (VBD changed)) (-LRB- -LRB-)) )\n"
    (tmp_path / "a.tree").write_text(tree * 50)
    train_part_of_speech([tmp_path / "a.tree"], tmp_path / "tagger")
    tags = tag(read("The genes changed ("), load_part_of_speech(tmp_path / "tagger"))
    assert [list(CLASSES)[number] for number in tags] == ["determiner", "plural", "verb", "other"]
