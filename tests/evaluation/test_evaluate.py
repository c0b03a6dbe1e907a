import csv
import json
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from ontofilter import formats
from ontofilter.cli.evaluate import command
from ontofilter.document import Document
from ontofilter.errors import InputError, OntofilterWarning, UsageError
from ontofilter.evaluation.comparison import Comparison
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.name_table import write_name_table

TEXT = "TNF-α in gout\nUrate rises in lung cancer."
GOLD = (
    "7|t|TNF-α in gout\n7|a|Urate rises in lung cancer.\n7\t0\t5\tTNF-α\tGene\t7124\n7\t9\t13\tgout\tDisease\tD006073\n"
    "7\t29\t40\tlung cancer\tSpecificDisease\tD008175\n\n"
)
FOUND = [("TNF-α", "gene", "NCBIGene:1"), ("gout", "disease", "MESH:D006073"), ("Urate", "chemical", "CHEBI:1")]
FOUND += [("cancer", "disease", "MONDO:2")]


def document(text=TEXT, id="7", found=FOUND):
    made = Document.from_text(text, id)
    for words, type, concept in found:
        made.mentions.append(made.mention_at([(text.index(words), text.index(words) + len(words))], type, concept))
        made.mentions[-1].score = 0.75
    return made


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ONTOFILTER_CACHE", str(tmp_path / "cache"))
    (tmp_path / "gold.txt").write_text(GOLD, encoding="utf-8")
    formats.write([document()], "found.jsonl")
    return tmp_path


def counts(folder, name="found.jsonl", dictionary="none", **options):
    tables = Comparison(folder / "gold.txt", folder / name, dictionaries=[dictionary], **options).tables()
    return [tuple(table.rows[-1][-3:]) for table in tables]


def evaluate(*arguments, **options):
    arguments = ["gold.txt", *arguments, "--dictionary", "none"]
    return CliRunner().invoke(command, arguments, catch_exceptions=False, **options)


@pytest.mark.parametrize(
    "format", ["jsonl", "tsv", "csv", "parquet", "pubtator", "bioc-xml", "bioc-json", "brat", "pubannotation"]
)
def test_every_format_scores_the_same(folder, format):
    name = f"out{formats.WRITERS[format].suffix}"
    formats.write([document()], name, format)
    assert counts(folder, name) == [(2, 1, 1), (1, 2, 2)]


def test_other_white_space_moves_the_offsets(folder):
    formats.write([document("  " + TEXT.replace("\n", "\r\n\r\n"))], "found.jsonl")
    assert counts(folder)[0] == (2, 1, 1)


def test_another_text_is_refused_with_the_place(folder):
    formats.write([document(TEXT.replace("rises", "falls"))], "found.jsonl")
    with pytest.raises(InputError, match="document 7: .*offset 20: 'falls in lung cancer.' against 'rises in"):
        counts(folder)
    formats.write([document(" " + TEXT)], "found.tsv")
    with pytest.raises(InputError, match="row 2: the gold text of document '7' has 'NF-α ' at 1-6"):
        counts(folder, "found.tsv")


def test_identifiers_that_disagree_are_named(folder):
    formats.write([document(id="PMID7")], "found.jsonl")
    with pytest.raises(InputError, match="it has 'PMID7', and the gold '7'"):
        counts(folder)
    formats.write([document(), document(id="9")], "found.jsonl")
    (folder / "gold.txt").write_text(GOLD + GOLD.replace("7|", "8|").replace("\n7\t", "\n8\t"), encoding="utf-8")
    with pytest.warns(OntofilterWarning) as caught:
        assert counts(folder)[0] == (2, 1, 4)
    assert [str(warning.message).rpartition(": ")[2] for warning in caught] == ["'9'", "'8'"]


def test_the_dictionary_supplies_cross_references(folder):
    write_name_table(folder / "names", [Concept("MONDO:1", "gout", "disease", "test", xrefs=["MESH:D006073"])], {})
    formats.write([document(found=[("gout", "disease", "MONDO:1")])], "found.jsonl")
    assert counts(folder)[1] == (0, 1, 3)
    assert counts(folder, dictionary="names")[1] == (1, 0, 2)


def test_types_can_be_chosen(folder):
    assert counts(folder, types=["Gene"])[0] == (1, 0, 0)
    with pytest.raises(UsageError, match="did you mean disease"):
        counts(folder, types=["desease"])


def test_the_command_reads_a_pipe_and_prints_tables(folder):
    printed = " ".join(evaluate(input=(folder / "found.jsonl").read_bytes()).output.split())
    assert "| disease | 0.5000 | 0.5000 | 0.5000 | 1 | 1 | 1 |" in printed
    assert "the gold does not label them: chemical" in printed


def test_the_command_writes_errors_curves_and_intervals(folder):
    evaluate("found.jsonl", "--errors", "e.csv", "--curves", "c.svg", "--bootstrap", "50", "-o", "scores.json")
    assert json.loads((folder / "scores.json").read_text())["Spans"][0]["F1, 95%"] == [0.5, 0.5]
    rows = list(csv.DictReader((folder / "e.csv").read_text(encoding="utf-8").splitlines()))
    assert [(row["error"], row["cause"], row["gold"], row["predicted"]) for row in rows] == [
        ("identifier", "", "TNF-α (gene, NCBIGene:7124)", "TNF-α (gene, NCBIGene:1)"),
        ("missed", "boundary", "lung cancer (disease, MESH:D008175)", "cancer (disease, MONDO:2)"),
        ("spurious", "boundary", "lung cancer (disease, MESH:D008175)", "cancer (disease, MONDO:2)"),
    ]
    assert rows[2]["context"].endswith("Urate rises in lung «cancer».")
    assert "disease: 0.500 at 0.75" in ElementTree.parse(folder / "c.svg").getroot().itertext()


def test_users_text_stays_text(folder):
    formats.write([document("=1+1 b", found=[("=1+1", "<x>|y", None), ("b", "<x>|y", None)])], "gold.txt", "jsonl")
    formats.write([document("=1+1 b", found=[("b", "<x>|y", None)])], "found.jsonl")
    printed = evaluate("found.jsonl", "--errors", "-", "--curves", "c.svg").output
    assert "\t'=1+1\t" in printed and r"| \<x>\|y |" in printed
    assert "<x>|y: 0.667 at 0.75" in ElementTree.parse(folder / "c.svg").getroot().itertext()


def test_inputs_are_not_overwritten_and_curves_need_scores(folder):
    with pytest.raises(UsageError, match="is an input"):
        evaluate("found.jsonl", "--errors", "gold.txt")
    with pytest.raises(InputError, match="has no scores"):
        evaluate("gold.txt", "--curves", "c.svg")
