import random
from dataclasses import replace

import pytest

from ontofilter.corpora.example import Example
from ontofilter.document import Document, Mention
from ontofilter.evaluation import measures
from ontofilter.evaluation.bootstrap import intervals
from ontofilter.evaluation.counts import Counts
from ontofilter.evaluation.craft_official import Hierarchy, official
from ontofilter.evaluation.curves import curves
from ontofilter.evaluation.matching import match, score
from ontofilter.evaluation.ranking import average_precision, precision_at


def at(start, end, type="gene", id=None, score=None, xrefs=(), spans=()):
    return Mention(start, end, "x" * (end - start), type, id, None, xrefs, score, spans)


def found(*mentions):
    return [Document("1", "x" * 99, [], list(mentions))]


def gold(*mentions, types=("gene", "cell"), **rest):
    return [Example(found(*mentions)[0], "c", frozenset(types), "1", **rest)]


def test_spans_need_their_type_and_all_their_parts():
    examples = gold(at(0, 3), at(5, 9, "cell"), at(10, 20, "cell", spans=((10, 12), (15, 20))))
    predicted = found(at(0, 3, id="A"), at(0, 3, id="B"), at(5, 9), at(10, 20, "cell"), at(30, 33, "disease"))
    assert score(examples, predicted) == {"cell": Counts(0, 1, 2), "gene": Counts(1, 1, 0), "all": Counts(1, 2, 2)}
    assert Counts(1, 1, 3).figures == (0.5, 0.25, pytest.approx(1 / 3))


def test_what_a_corpus_leaves_open_is_neither_right_nor_wrong():
    masks = {"masked": [at(10, 20, ""), at(30, 35, "cell")], "masked_ids": {"M"}, "labelled_ids": {"cell": {"L"}}}
    excused = found(at(0, 3, id="M"), at(18, 25), at(30, 35, "cell"), at(40, 45, "cell", "other"))
    assert score(gold(**masks), excused)["all"] == Counts()
    assert score(gold(**masks), found(at(30, 35), at(40, 45, "cell", "L")))["all"] == Counts(0, 2, 0)
    assert score(gold(at(0, 3), foreign=frozenset({"gene"})), found(at(5, 9)))["all"] == Counts()


def test_an_alternative_finds_the_gold_that_it_overlaps():
    examples = gold(at(0, 10), at(20, 25), accepted=[at(0, 3), at(4, 10), at(40, 45)])
    predicted = found(at(0, 3), at(4, 10), at(40, 45), at(50, 55))
    assert score(examples, predicted)["all"] == Counts(1, 1, 1)
    assert measures.strict(examples, predicted)["all"] == Counts(0, 4, 2)


def test_concepts_count_through_cross_references_and_retired_identifiers():
    examples = gold(
        at(0, 1, id="MESH:1"), at(1, 2, id="old"), at(2, 3, id="A", xrefs=("B",)), at(3, 4, id="C"), at(4, 5)
    )
    predicted = found(
        at(0, 1, id="X", xrefs=("MESH:1",)), at(1, 2, id="new"), at(2, 3, id="B"), at(3, 4), at(4, 5, id="D"),
        at(6, 7, "cell", "E"),
    )  # fmt: skip
    counts = score(examples, predicted, "concept", lambda id: ["new"] if id == "old" else [])
    assert counts == {"gene": Counts(3, 1, 1), "all": Counts(3, 1, 1)}


def test_span_scores_agree_with_plain_sets():
    rng = random.Random(0)
    for _ in range(100):
        ours, theirs = ([(rng.randrange(5), rng.randrange(5, 8)) for _ in range(8)] for _ in range(2))
        counts = score(gold(*(at(*span) for span in ours)), found(*(at(*span) for span in theirs)))
        assert counts["all"] == Counts.of_sets(set(ours), set(theirs))


def test_craft_spans_ignore_types_and_concepts_leave_out_genes():
    examples = gold(at(0, 3), at(0, 3, "sequence", "SO:old"), at(5, 9, "cell", "CL:1"), at(20, 25, "disease", "D"))
    predicted = found(at(0, 3, id="NCBIGene:1"), at(0, 3, "sequence", "SO:new"), at(5, 9, "anatomy", "U"))
    assert measures.craft_span(examples, predicted) == Counts(2, 0, 0)
    counts = measures.craft_concept(examples, predicted, lambda id: id.replace("old", "new"))
    assert (counts["PR"], counts["all"]) == (Counts(1, 0, 0), Counts(1, 1, 1))


def test_pooled_figures_cover_their_corpora_and_the_concepts_in_the_dictionary():
    (example,) = gold(at(0, 1, id="A"), at(1, 2, id="B"), at(2, 3, id="absent"), families=frozenset({(1, 2)}))
    predicted = found(
        at(0, 1, id="A", score=0.95), at(1, 2, id="Z", score=0.95), at(2, 3, score=1), at(5, 6, score=0.6)
    )
    examples = [example, replace(example, corpus="other")]
    result = measures.pooled(examples, predicted * 2, "gene", ["c"], lambda id: [] if id == "absent" else [id])
    assert result == (Counts(3, 1, 0), 0.5, pytest.approx((0.1 + 0.6) / 4), 1)


def test_the_official_craft_measure(tmp_path):
    (tmp_path / "cl.obo").write_text(
        "[Term]\nid: R\n[Term]\nid: A\nis_a: R ! root\n[Term]\nid: B\nintersection_of: A\nintersection_of: part_of Z\n"
        '[Term]\nid: C\nis_a: B\nis_a: R {source="x"}\n[Term]\nid: Z\n[Typedef]\nid: part_of\n'
    )
    hierarchy = Hierarchy(tmp_path / "cl.obo")
    assert hierarchy.weights("C") == pytest.approx({"C": 1, "B": 0.65, "R": 0.65, "A": 0.65**2})
    similarity = (1 + 0.65 + 0.65 + 0.65**2) / (1 + 0.65 + 1 + 0.65 + 0.65**2)
    assert hierarchy.similarity("A", "B") == pytest.approx(similarity)
    examples = gold(at(0, 10, id="A"), at(20, 25, id="A"), at(30, 35, id="A"), at(40, 45, id="part_of"))
    predicted = found(at(0, 5, id="B"), at(0, 5, id="B"), at(9, 12, id="A"), at(20, 25, id="Z"), at(30, 35, id="?"))
    slots, matched = official(examples, predicted, "gene", hierarchy), similarity / 2
    assert (slots.gold, slots.predicted, slots.unpaired) == (3, 3, 1)
    assert (slots.f1, slots.slot_error_rate) == pytest.approx((2 * matched / 6, (3 - matched + 1) / 3))


def test_a_curve_has_a_point_for_each_distinct_score():
    predicted = found(at(0, 1, score=0.9), at(1, 2, score=0.5), at(5, 6, score=0.5), at(6, 7, score=0.1))
    curve = curves(match(gold(at(0, 1), at(1, 2)), predicted))["gene"]
    assert [column.tolist() for column in curve] == [[0.9, 0.5, 0.1], [1, 2 / 3, 0.5], [0.5, 1, 1]]
    assert curve.best() == (1, pytest.approx(0.8))


def test_bootstrap_intervals_are_those_of_a_binomial():
    outcomes = match(gold(at(0, 1)) * 100, found(at(0, 1)) * 50 + found() * 50)
    precision, recall, _ = intervals(outcomes, 100, 2000)["all"]
    assert precision == (1, 1)
    assert recall == pytest.approx((0.4, 0.6), abs=0.011)


def test_ranking_measures():
    ranked, right = ["a", "x", "a", "b"], {"a", "b", "c"}
    assert [precision_at(cut_off, ranked, right) for cut_off in (2, 50)] == [1 / 2, 2 / 3]
    assert precision_at(2, ["a"], right) == 1 / 2
    assert average_precision(ranked, right) == pytest.approx((1 + 2 / 3) / 3)
