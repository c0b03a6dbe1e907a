import numpy as np
import pytest

from ontofilter.document import Document
from ontofilter.lexicon.candidates import candidates_of
from ontofilter.taggers.decoding import SPAN
from ontofilter.taggers.postprocessing import PostProcessor
from ontofilter.taggers.spans import Found
from ontofilter.taggers.tagging import FEATURES, Tagging
from ontofilter.taggers.vote import Vote
from ontofilter.text.short_forms import ShortForms
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Vocabulary


def read(*texts):
    return Tokens([Document.from_text(text) for text in texts], Vocabulary())


def spans(tokens, names, confidence, tagger=0, locate=str.find):
    start = np.array([locate(tokens.text, name) for name in names], np.int64)
    first, last, _ = tokens.spanning(start, start + [len(name) for name in names] if names else start)
    return Found(first, last, np.full(len(names), tagger), np.full(len(names), confidence, np.float32))


def mend(tokens, found, plausible):
    found = spans(tokens, found, 0.7)
    lattice = Found.concatenate([found, spans(tokens, plausible, 0.25, locate=str.rfind)])
    result = PostProcessor(tokens, ShortForms(tokens).definitions, lattice)(found)
    return tokens.strings(*result.take(np.argsort(result.first))[:2])


@pytest.mark.parametrize(
    ("text", "found", "plausible", "wanted"),
    [
        ("the Ras/Raf path", ["Ras/Raf"], ["Ras", "Raf"], ["Ras", "Raf"]),
        ("Akt1 and Akt2", ["Akt1 and Akt2"], ["Akt1", "Akt2"], ["Akt1", "Akt2"]),
        ("head and neck cancer", ["head and neck cancer"], ["neck cancer"], ["head and neck cancer"]),
        ("leptin (OB) fell", ["leptin (OB)"], ["leptin", "OB"], ["leptin", "OB"]),
        ("in c-Myc", ["Myc"], ["c-Myc"], ["c-Myc"]),
        ("anti-Myc", ["Myc"], ["anti-Myc"], ["Myc"]),
        ("Sox9 (Col2a1) fell", ["Sox9 (Col2a1"], [], ["Sox9", "Col2a1"]),
        ("the G(s) fell", ["G(s"], [], ["G(s)"]),
        ("of (Na,K)-ATPase", ["Na,K)-ATPase"], [], ["(Na,K)-ATPase"]),
        ("of nerve growth factor (NGF)", ["nerve growth factor"], [], ["nerve growth factor", "NGF"]),
        ("insulin resistance (IR)", ["insulin"], [], ["insulin"]),
        ("Notch binds. So does Notch.", ["Notch"], ["Notch"], ["Notch", "Notch"]),
        ("Wnt3, Wnt5 or Day5", ["Wnt3"], ["Wnt5", "Day5"], ["Wnt3", "Wnt5"]),
        ("a ( b", ["("], [], []),
    ],
)
def test_corrections(text, found, plausible, wanted):
    assert mend(read(text), found, plausible) == wanted


def test_a_sense_holds_in_one_document_only():
    assert mend(read("Notch binds.", "Notch the bark."), ["Notch"], ["Notch"]) == ["Notch"]


@pytest.fixture
def tagging():
    tokens = read("human leptin and actin in gout")
    taggers = [("gene", "crf"), ("gene", "memm"), ("gene", "orthographic"), ("disease", "crf")]
    outputs = [(["leptin", "actin"], 0.9), (["leptin"], 0.6), (["human leptin"], 0.9), (["gout"], 0.8)]
    lattice = Found.concatenate(spans(tokens, *output, tagger) for tagger, output in enumerate(outputs))
    return Tagging(tokens, ["disease", "gene", "cell"], taggers, np.array(list(zip(*lattice, strict=True)), SPAN))


@pytest.fixture
def vote(tagging):
    return Vote(tagging, ShortForms(tagging.tokens).definitions)


@pytest.mark.parametrize(("minimum", "wanted"), [(1, "leptin actin gout"), (2, "leptin gout"), (9, "gout")])
def test_vote(tagging, vote, minimum, wanted):
    assert tagging.tokens.strings(*vote.elected(minimum)[:2]) == wanted.split()


def test_votes_name_the_taggers(vote):
    assert vote.votes(vote.elected()) == [{"crf": 0.9, "memm": 0.6}, {"crf": 0.8}]


def test_features_of_any_span(tagging):
    values = tagging.features(candidates_of([1, 0, 5], [1, 0, 5], type=[1, 1, 2]))
    leptin, human, gout_as_cell = (dict(zip(FEATURES, row, strict=True)) for row in values)
    wanted = {"votes": 2 / 3, "confidence": 0.5, "start": 0.5, "end": 0.8, "rival": 0.3, "memm_confidence": 0.6}
    assert {name: leptin[name] for name in wanted} == pytest.approx(wanted)
    assert (human["confidence"], human["runs_right"], human["rival"]) == pytest.approx((0, 0.3, 0.3))
    assert (gout_as_cell["votes"], gout_as_cell["other_type"]) == pytest.approx((0, 0.8))
