import numpy as np
import pytest

from ontofilter.document import Document, Passage
from ontofilter.errors import InputError
from ontofilter.features.affixes import NAMES, Affixes, affix_keys
from ontofilter.features.counts import Counts
from ontofilter.features.sets import feature_matrix, feature_names, read_feature_set
from ontofilter.features.spans import Spans
from ontofilter.features.view import Knowledge, View
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.index import Index
from ontofilter.lexicon.lexicon import Lexicon, Role
from ontofilter.lexicon.propose import propose
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Vocabulary, Words

CONCEPTS = [Concept(name, name, "chemical", "test") for name in ("beta-D-Gal 2", "chloride", "bromide", "chlorine")]


@pytest.fixture
def view():
    text = "chloride\nbeta-D-Gal 2 and chloride."
    document = Document("1", text, [Passage("title", 0, 8), Passage("abstract", 9, len(text))], [])
    lexicon = Lexicon([(Role.DICTIONARY, Index.of(CONCEPTS))])
    proposal = propose(Tokens([document], Vocabulary()), lexicon)
    knowledge = Knowledge(("chemical",), Counts(*np.empty((3, 0))), Affixes.count(CONCEPTS))
    return View(proposal, lexicon, knowledge, Spans(proposal.candidates))


def test_the_papers_sets_have_the_papers_sizes(view):
    sizes = [
        len(feature_names(view, read_feature_set(name).features))
        for name in ("baseline", "set1", "set2", "set3", "set4")
    ]
    assert sizes == [6, 13, 18, 42, 35]


def test_the_papers_features(view):
    names = feature_names(view, ["keyphrase.*", "shape.*"])
    first, second, _ = (
        dict(zip([n.split(".")[1] for n in names], row, strict=True)) for row in feature_matrix(view, names)
    )
    assert (np.exp(first["frequency"]), first["height"], first["lifespan"]) == pytest.approx((2, 0, 26 / 36))
    assert (first["in_title"], first["in_abstract"], first["all_lowercase"], second["in_title"]) == (1, 1, 1, 0)
    counts = np.expm1([second[name] for name in ("symbols", "uppercase", "lowercase", "digits", "spaces")])
    assert counts == pytest.approx([2, 2, 6, 1, 1])
    assert [second[name] for name in ("greek", "dash", "ends_in_number", "inner_capital")] == [1, 1, 1, 0]


def test_an_affix_scores_its_frequency_over_the_commonest():
    scores = dict(zip(NAMES, Affixes.count(CONCEPTS).scores(affix_keys(Words.of(["bromine"])))[0], strict=True))
    assert (scores["prefix3_chemical"], scores["suffix3_chemical"], scores["suffix3_disease"]) == (0.5, 0.5, 0)


def test_a_feature_set_with_an_unknown_block_is_refused(tmp_path):
    (tmp_path / "mine.toml").write_text('features = ["shapes.*"]')
    with pytest.raises(InputError, match="shapes"):
        read_feature_set(str(tmp_path / "mine.toml"))
