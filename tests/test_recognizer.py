import doctest
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pandas
import pytest

import ontofilter
from ontofilter import api
from ontofilter.text import normal

SENTENCES = [
    "BRCA1 mutations cause breast cancer.",
    "Heart failure (HF) worsened in İzmir; HF was fatal.",
    "TNF-α and IL-6 rose in the liver of Trp53-null mice.",
    "Aspirin and copper were given to T and B cells\r\nfrom E. coli-infected rats.",
    "😀 Overexpression of ApcCKO alters the development of the heart.\n\n",
    "",
]


def found(recognizer, text, *types):
    return [(m.text, m.type, m.id) for m in recognizer(text).mentions if m.type in types or not types]


def terms_file(folder, *rows):
    path = folder / "terms.csv"
    path.write_text("\n".join(["id,name", *rows]), encoding="utf-8")
    return path


@pytest.mark.parametrize("module", [ontofilter, api, normal])
def test_the_docstrings_examples(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed


def test_importing_loads_and_prints_nothing():
    code = "import sys, ontofilter; assert not {'numpy', 'numba'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stderr == b""


def test_the_mlp_filter_needs_no_training_library():
    code = (
        "import sys, ontofilter; ontofilter.load()('gout'); print({'sklearn', 'lightgbm', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b"set()"


@pytest.fixture(scope="module")
def shipped():
    return {model: ontofilter.load(model) for model in ("mlp", "lightgbm")}


@pytest.mark.parametrize("model", ["mlp", "lightgbm"])
class TestWhatACuratorSees:
    def test_statistics_and_ordinary_words_are_no_concepts(self, shipped, model):
        assert found(shipped[model], "OR 1.8, 95% CI 1.2-2.6, p = 0.01, SD 4 mm") == []
        assert found(shipped[model], "The impact of a large set of tests was clear.", "gene") == []

    def test_types(self, shipped, model):
        recognizer = shipped[model]
        assert [type for _, type, _ in found(recognizer, "skin was sampled")] == ["anatomy"]
        assert found(recognizer, "patients with multiple sclerosis") == [
            ("multiple sclerosis", "disease", "MONDO:0005301")
        ]
        assert [type for _, type, _ in found(recognizer, "SARS-CoV-2 causes COVID-19")] == ["organism", "disease"]
        assert found(recognizer, "copper intake", "chemical") == [("copper", "chemical", "CHEBI:28694")]

    def test_a_gene_takes_the_species_of_its_context(self, shipped, model):
        recognizer = shipped[model]
        assert found(recognizer, "Trp53-null mice") == [
            ("Trp53", "gene", "NCBIGene:22059"),
            ("mice", "organism", "NCBITaxon:10090"),
        ]
        assert found(recognizer, "TP53 mutations in patients") == [("TP53", "gene", "NCBIGene:7157")]
        [gene] = [m for m in recognizer("Tnf expression in the rat liver").mentions if m.type == "gene"]
        assert gene.id is None and "NCBIGene:21926" in [other.id for other in gene.alternatives]

    def test_a_short_form_is_its_long_form(self, shipped, model):
        mentions = shipped[model]("heart failure (HF) worsened. HF was fatal.").mentions
        assert [(m.id, m.long_form) for m in mentions if m.type in ("disease", "chemical")] == [
            ("MONDO:0005252", None),
            *[("MONDO:0005252", "heart failure")] * 2,
        ]

    def test_what_the_corpora_leave_unlabelled_is_still_found(self, shipped, model):
        texts = [text for text, _, _ in found(shipped[model], "The DNA was unwound by its helicase activity.")]
        assert {"DNA", "helicase activity"} <= set(texts)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("stage", ["candidates", "tag", "filter"])
def test_offsets_hold_and_results_do_not_depend_on_the_batch(recognizer, seed, stage):
    rng = random.Random(seed)
    texts = [" ".join(rng.choices(SENTENCES, k=rng.randrange(5))) for _ in range(8)]
    together = list(recognizer.pipe(texts, stage))
    assert any(document.mentions for document in together)
    for text, document in zip(texts, together, strict=True):
        assert document.mentions == next(recognizer.pipe([text], stage)).mentions
        assert all(text[m.start : m.end] == m.text == m.text.strip() for m in document.mentions)
        assert document.mentions == sorted(document.mentions, key=lambda m: (m.start, m.end))


@pytest.mark.parametrize("text", ["", " ", "(", "-", "'s", "a of", "and", "\ud800", "x" * 5000, "(a) " * 500, "Δ"])
def test_odd_texts(recognizer, text):
    assert recognizer(text).text == recognizer.candidates(text).text == recognizer.tag(text).text == text


def test_nested_mentions_stay_unless_the_result_is_to_be_flat(recognizer):
    assert [m.text for m in recognizer(SENTENCES[0]).mentions] == ["BRCA1", "breast", "breast cancer"]
    flat = ontofilter.load(overlaps="longest")(" ".join(SENTENCES)).mentions
    assert all(one.end <= other.start for one, other in combinations(flat, 2))


def test_types_and_threshold_select_from_the_same_result(recognizer):
    text = " ".join(SENTENCES)
    wanted = [m for m in recognizer(text).mentions if m.type in ("gene", "disease") and m.score >= 0.9]
    assert wanted
    assert ontofilter.load(types="Gene,disease", threshold=0.9)(text).mentions == wanted
    with pytest.raises(ontofilter.UsageError, match="did you mean gene"):
        ontofilter.load(types=["genes"])


def test_users_terms_win_and_collisions_go(tmp_path):
    recognizer = ontofilter.load(terms=terms_file(tmp_path, "L:1,aspirin", "L:2,zorbulase", "L:3,was", "L:4,LRRK2"))
    text = "Aspirin was given with zorbulase. leucine-rich repeat kinase 2 (LRRK2) is mutated. LRRK2 is large."
    assert [id for text, _, id in found(recognizer, text) if text in ("Aspirin", "was", "zorbulase", "LRRK2")] == [
        "L:1",
        "L:2",
        "L:4",
        "L:4",
    ]


def test_ordinary_words_on_a_short_list_count_where_they_are_nouns(tmp_path):
    recognizer = ontofilter.load(dictionary="none", terms=terms_file(tmp_path, "L:1,heart", "L:2,lead", "L:3,was"))
    mentions = recognizer("Smoking may lead to harm, and lead was found in the heart.").mentions
    assert [(m.start, m.text) for m in mentions] == [(30, "lead"), (52, "heart")]


def test_the_order_of_terms_does_not_matter_and_an_edit_is_seen(tmp_path):
    rows, results = ["L:1,stem cell", "L:2,cell cycle arrest", "L:3,stem cell"], []
    for own in (rows, rows[::-1], rows[1:2]):
        results.append(
            found(ontofilter.load(dictionary="none", terms=terms_file(tmp_path, *own)), "stem cell cycle arrest")
        )
    assert results[0] == results[1]
    assert [len(result) for result in results] == [2, 2, 1]


def test_a_candidate_that_was_taken_out_stays_out(recognizer):
    candidates = recognizer.candidates(SENTENCES[0])
    assert recognizer(candidates).mentions == recognizer(SENTENCES[0]).mentions
    candidates.mentions = [m for m in candidates.mentions if m.text != "BRCA1"]
    assert [m.text for m in recognizer(candidates).mentions] == ["breast", "breast cancer"]


def test_a_pandas_column_keeps_its_index(recognizer):
    column = pandas.Series(["Aspirin was given.", None, "Asthma is common."], index=["a", "b", "c"])
    assert ontofilter.to_frame(recognizer.pipe(column))["document"].tolist() == ["a", "c"]


def test_threads_and_pickling(recognizer):
    texts = [f"{sentence} word{number}" for number in range(5) for sentence in SENTENCES]
    expected = [recognizer(text).mentions for text in texts]
    with ThreadPoolExecutor(4) as pool:
        assert [document.mentions for document in pool.map(recognizer, texts)] == expected
    assert pickle.loads(pickle.dumps(recognizer))(texts[0]).mentions == expected[0]


def test_a_notebook_shows_the_mentions(recognizer):
    assert "NCBIGene:672" in recognizer(SENTENCES[0])._repr_html_()


def test_explanations(recognizer):
    mention = recognizer(SENTENCES[0]).mentions[0]
    [explanation] = recognizer.explain(SENTENCES[0], mention)
    assert explanation.readings[0].score == mention.score
    for expected in ("ncbi_gene", "kept by the filter", "NCBIGene:12189", "crf", "memm"):
        assert expected in str(explanation)
    assert "No name matches" in str(recognizer.explain("The weather was fine.", "weather")[0])
    assert "Result: no mention" in str(recognizer.explain("The SD was 4 mm.", "SD")[0])


def test_the_vote(recognizer):
    [gene] = [m for m in recognizer.tag(SENTENCES[0]).mentions if m.type == "gene"]
    assert (gene.text, gene.id) == ("BRCA1", None)
    assert len(gene.votes) >= 2


@pytest.mark.parametrize("seed", range(8))
def test_odd_texts_give_the_same_in_any_batch(recognizer, seed):
    rng = random.Random(seed)
    pieces = "( ) - / , . of the and HF (HF) heart failure cells T E. coli TNF α Δ1 ApcCKO (IL)-6 mice 's İ ² \0 + 23"
    pieces = [*pieces.split(" "), "\n\n", "x" * 300]
    texts = [
        "".join(piece + rng.choice(["", " ", " "]) for piece in rng.choices(pieces, k=k)) for k in (90, 90, 0, 1, 9)
    ]
    assert [document.mentions for document in recognizer.pipe(texts)] == [recognizer(text).mentions for text in texts]
