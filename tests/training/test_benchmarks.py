"""The harness, on tiny corpora that are made here."""

import random
import shutil
import zlib

import pytest

from ontofilter import formats
from ontofilter.corpora import bc2gm
from ontofilter.corpora.craft import ONTOLOGIES
from ontofilter.corpora.default import default_examples, read_part, read_protocol
from ontofilter.corpora.gold import read_gold
from ontofilter.corpora.pubtator import CORPORA
from ontofilter.document import Document
from ontofilter.errors import InputError, UsageError
from ontofilter.evaluation.comparison import Comparison
from ontofilter.lexicon.concept import Concept, Scope
from ontofilter.lexicon.name_table import write_name_table
from ontofilter.lexicon.sources import read_terminology
from ontofilter.training.benchmarks import Options, benchmark
from ontofilter.training.benchmarks.craft import write_ontology
from ontofilter.training.benchmarks.tagging import halves

NAMES = {
    "gene": {"NCBIGene:1": "Abc1", "NCBIGene:2": "Xyz2 kinase"},
    "chemical": {"CHEBI:1": "glucose", "CHEBI:2": "ethanol"},
    "disease": {"MONDO:1": "gout"},
    "organism": {"NCBITaxon:10088": "mice"},
    "cell": {"CL:1": "neuron", "CL:2": "mast cell"},
    "molecular_process": {"MOP:1": "oxidation"},
}
DECOYS = {"gene": "was", "chemical": "group", "disease": "fall", "cell": "unit"}
TEST = read_protocol("craft")["test"]
TRAINING = [str(id) for id in range(100, 116)]
OFFICIAL = ["900", "901"]


def article(id, types, sentences=6):
    """Each sentence names one concept among decoys that the dictionary also has."""
    rng, text, found = random.Random(id), "", []
    for number in range(sentences):
        type = types[number % len(types)]
        concept, name = rng.choice(sorted(NAMES[type].items()))
        text += f"In trial {rng.randrange(10**9)} the {rng.choice(['dose', 'role', 'level'])} of "
        found.append((len(text), len(text) + len(name), type, concept))
        text += f"{name} was seen to fall in each unit of this group." + ("\n" if number == 0 else " ")
    document = Document.from_text(text.strip(), id)
    document.mentions = [document.mention_at([(start, end)], type, concept) for start, end, type, concept in found]
    return document


def obo(type, *more):
    return "".join(f"[Term]\nid: {id}\nname: {name}\n\n" for id, name in [*NAMES[type].items(), *more])


def write_craft(folder):
    (folder / "articles/txt").mkdir(parents=True)
    (folder / "articles/ids").mkdir()
    (folder / "articles/ids/craft-ids-test.txt").write_text("\n".join(OFFICIAL))
    for document in (article(id, list(NAMES), 12) for id in TRAINING + TEST + OFFICIAL):
        (folder / f"articles/txt/{document.id}.txt").write_text(document.text)
        for ontology, type in ONTOLOGIES.items():
            inner = "MONDO_without_genotype_annotations/knowtator-2" if type == "disease" else f"{ontology}/knowtator"
            suffix = ".xml" if type == "disease" else ".txt.knowtator.xml"
            file = folder / "concept-annotation" / ontology / inner / f"{document.id}{suffix}"
            file.parent.mkdir(parents=True, exist_ok=True)
            annotations = "".join(
                f'<annotation id="{m.start}"><class id="{m.id}"/><span start="{m.start}" end="{m.end}"/></annotation>'
                for m in document.mentions
                if m.type == type
            )
            file.write_text(f"<annotations>{annotations}</annotations>")
    (folder / "concept-annotation/CL/CL/CL.obo").write_text(obo("cell", ("CL:0", "unit")))
    (folder / "concept-annotation/CL/CL/unused_classes_for_CL_annotations.txt").write_text("CL:0\n")
    (folder / "concept-annotation/MOP/MOP/MOP.obo").write_text(obo("molecular_process", ("CHEBI:9", "trial")))


def write_genes(folder):
    for part, count in (("train", 60), ("test", 10)):
        sentences = [article(f"{part}{number}", ["gene"], 1) for number in range(count)]
        bc2gm.write_mentions(sentences, folder / "bc2gm" / part / "GENE.eval")
        bc2gm.write_mentions(sentences[:1], folder / "bc2gm" / part / "ALTGENE.eval")
        (folder / "bc2gm" / part / f"{part}.in").write_text("".join(f"{s.id} {s.text}\n" for s in sentences))
        abstracts = [article(f"j{part}{number}", ["gene"]) for number in range(count // 3)]
        for mention in (mention for abstract in abstracts for mention in abstract.mentions):
            mention.type, mention.id = "DNA" if mention.start % 2 else "protein", None
        formats.write(abstracts, folder / "jnlpba" / part, "brat")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    write_craft(folder / "craft")
    write_genes(folder)
    for name, corpus in CORPORA.items():
        types = [type for type in corpus.types if type in NAMES] or ["cell"]
        for part, file in corpus.files.items():
            documents = [article(f"{number}{part}{name}", types) for number in range(20)]
            if name == "biored":
                documents.append(article("3testbc5cdr", ["chemical", "disease"]))
            formats.write(documents, folder / "pubtator" / f"{file}.PubTator", "pubtator")
    named = [(type, *pair) for type, own in NAMES.items() if type != "molecular_process" for pair in own.items()]
    named += [(type, f"X:{name}", name) for type, name in DECOYS.items()]
    write_name_table(folder / "dictionary", [Concept(id, name, type, "tiny") for type, id, name in named], {})
    return folder


def run(name, folder, data=None, protocol=(), **options):
    """The rows of each table by their first cell, under the table's subject."""
    protocol = read_protocol(name) | dict(protocol)
    protocol["training"]["classifiers"] = ["mlp"]
    options = Options(data or folder, dictionaries=(str(folder / "dictionary"),), **options)
    return {
        table.title.partition(": ")[2]: {row[table.header[0]]: row for row in table.records()}
        for table in benchmark(name, options, protocol)
    }


def test_craft_reports_the_filter_the_ranking_and_the_papers_experiment(tiny, tmp_path):
    tables = run("craft", tiny, protocol={"feature_sets": ["set4"]}, predictions=tmp_path / "found.jsonl")
    spans = tables["spans"]
    assert spans["candidates"]["recall"] == spans["candidates with the taggers' spans"]["recall"] == 1
    assert spans["candidates"]["precision"] < 0.5 < 0.9 < spans["mlp"]["F1"]
    assert spans["OGER++"]["published F1"] == 0.714
    assert tables["concepts by ontology"]["MOP"]["mlp F1"] > 0.9
    assert set(tables["official measure, mlp"]) == {"CL", "MOP"}
    assert tables["ranked terms"]["review"]["P@10"] > 0.9
    assert list(tables["the review's ranking by article"]) == TEST
    paper = tables["the OntoGene/Distiller experiment, spans"]
    assert paper["set4"]["F1"] > paper["dictionary alone"]["F1"]
    scored = {t.title: t.records() for t in Comparison(tiny / "craft", tmp_path / "found.jsonl", (), ["none"]).tables()}
    assert scored["CRAFT spans without types"][0]["F1"] == spans["mlp"]["F1"]


def test_the_shared_task_scores_the_official_articles_or_says_that_they_are_absent(tiny, tmp_path):
    quickly = {"training": {"taggers": {}}}
    tables = run("craft-2019", tiny, protocol=quickly, predictions=tmp_path / "found.jsonl")
    assert [document.id for document in formats.read(tmp_path / "found.jsonl")] == OFFICIAL
    assert tables["official measure, mlp"]["CL"]["gold"] == 4
    assert len(read_gold([tiny / "craft"])) == len(TRAINING + TEST)
    shutil.copytree(tiny / "craft", tmp_path / "craft", ignore=shutil.ignore_patterns("90?.txt"))
    with pytest.raises(InputError, match="2 of the 2 official test articles are absent"):
        run("craft-2019", tiny, tmp_path)


def test_bc2gm_writes_official_predictions_that_score_as_its_table_says(tiny, tmp_path):
    tables = run("bc2gm", tiny, predictions=tmp_path / "genes.eval", ablations=True)
    filters, taggers = tables["filter, gene spans"], tables["taggers, gene spans"]
    assert filters["mlp filter with votes"]["F1"] > 0.9
    assert filters["mlp filter without votes"]["strict F1"] > 0.9
    assert taggers["lookup"]["precision"] == 0.5
    assert taggers["lookup with false-positive list"]["precision"] == 1
    assert taggers["vote"]["F1"] == taggers["crf without part of speech"]["F1"] == 1
    assert taggers["vote"]["published F1"] == 0.8887
    scored = Comparison(tiny / "bc2gm", tmp_path / "genes.eval").tables()[0].records()
    assert scored[0]["F1"] == filters["mlp filter with votes"]["F1"]


def test_development_does_not_read_the_test_set(tiny, tmp_path):
    shutil.copytree(tiny / "jnlpba/train", tmp_path / "jnlpba/train")
    assert (
        run("jnlpba", tiny, tmp_path, dev=True, quick=True)["filter, gene spans"]["mlp filter with votes"]["F1"] > 0.9
    )


def test_bc5cdr_scores_each_type_with_its_identifiers(tiny):
    tables = run("bc5cdr", tiny, quick=True)
    assert tables["filter, disease concepts"]["mlp filter with votes"]["F1"] > 0.9
    assert tables["filter, chemical spans"]["BioBERT"]["published F1"] == 0.935


def test_cross_validation_tests_each_sentence_five_times(tiny):
    examples = read_part(tiny, "bc2gm", "train")
    splits = [[{e.group for e in part} for part in split] for split in halves(examples)]
    assert all(one.isdisjoint(other) and len(one) == len(other) == 30 for one, other in splits)
    assert len({frozenset(test) for _, test in splits}) == 10
    only_crf = {"training": {"taggers": {"gene": ["crf"]}}}
    rows = run("bc2gm", tiny, protocol=only_crf, cross_validate=True)["taggers in 5×2 cross-validation, gene spans"]
    assert (rows["crf"]["F1"], rows["crf"]["published F1"]) == (1, 0.8415)


def test_an_unseen_ontology_loses_its_unused_classes_on_both_sides(tiny):
    row = run("unseen", tiny, protocol={"ontologies": ["CL"]})["concepts"]["CL"]
    assert row["lookup F1"] == row["filter precision"] == 1


def test_an_ontology_is_written_with_its_names_unchanged(tmp_path):
    (tmp_path / "in.obo").write_text(
        '[Term]\nid: CL:1\nname: a \\! b\nalt_id: CL:7\nsynonym: "5\\" \\{x=y\\}" BROAD []\n\n' + obo("chemical")
    )
    (concept,) = read_terminology(write_ontology(tmp_path / "in.obo", "CL", set(), tmp_path / "out.obo"))
    assert (concept.name, concept.synonyms, concept.retired_ids) == ("a ! b", [('5" {x=y}', Scope.BROAD)], ["CL:7"])


def test_the_default_recipe_holds_out_by_article_and_keeps_test_sets_away(tiny):
    training, held_out = default_examples(tiny, lambda id: ["CL:5"] if id == "CL:0" else [])
    assert {zlib.crc32(example.group.encode()) % 5 for example in held_out} == {0}
    assert {zlib.crc32(example.group.encode()) % 5 for example in training} == {1, 2, 3, 4}
    assert {e.group for e in training + held_out if e.corpus == "craft"} == set(TRAINING)
    assert not [example for example in training if "test" in example.document.id]
    craft = next(example for example in training if example.corpus == "craft")
    assert craft.types - craft.foreign >= {"cell", "anatomy"} and craft.foreign >= {"gene", "disease"}
    assert craft.masked_ids >= {"CL:0", "CL:5", "CHEBI:16991"}
    assert {m.id for m in craft.document.mentions if m.type in ("organism", "gene")} == {"NCBITaxon:10090", None}


def test_the_default_benchmark_trains_its_own_model_in_development(tiny):
    tables = run("default", tiny, protocol={"training": {"taggers": {}}}, dev=True)
    gene = tables["mlp, pooled spans"]["gene"]
    assert gene["F1"] > 0.9 and gene["right identifier"] == 1 and gene["calibration error"] < 0.3


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [("crafts", {}, "did you mean craft"), ("craft", {"ablations": True}, "does not take --ablations")],
)
def test_wrong_usage_is_refused_before_any_work(tmp_path, name, options, message):
    with pytest.raises(UsageError, match=message):
        next(benchmark(name, Options(tmp_path, **options)))
