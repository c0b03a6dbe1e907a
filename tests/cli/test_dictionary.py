import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from ontofilter.cli.dictionary import command
from ontofilter.errors import InputError, UsageError
from ontofilter.lexicon.lexicon import Lexicon

TERMS = (
    "id,name,type,synonyms,status\nL:1,TNF-alpha,gene,cachectin|=odd\\,\nL:2,gout,disease,,\nL:3,old,gene,,obsolete\n"
)


def run(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


@pytest.fixture(autouse=True)
def built(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ONTOFILTER_CACHE", str(tmp_path / "cache"))
    Path("terms.csv").write_text(TERMS)
    return run("build", "terms.csv", "-o", "lab")


def test_build_reports_names_read_and_skipped(built):
    assert "lab: 4 names of 2 concepts" in built.stderr
    assert "1 skipped: is obsolete" in built.stderr


def test_info():
    assert "terms.csv: 4 names read" in run("info", "lab").stdout
    assert json.loads(run("info", "--dictionary", "lab", "--json").stdout)["types"]["gene"]["names"] == 3


@pytest.mark.parametrize("query", ["TNFα", "cachectin", "L:1"])
def test_lookup(query):
    (row,) = run("lookup", query, "--dictionary", "lab").stdout.splitlines()[1:]
    assert row.split("\t")[:3] == ["L:1", "gene", "TNF-alpha"]


@pytest.mark.parametrize("options", [("-o", "all.tsv"), ("-o", "all.tsv.gz", "--header")])
def test_an_export_builds_the_same_dictionary(options):
    run("export", "lab", *options)
    run("build", options[1], "-o", "again")
    assert run("export", "again").stdout == run("export", "lab").stdout.replace("\tterms\t", "\tall\t")


def test_export_of_one_type():
    assert run("export", "lab", "--types", "disease").stdout == "CUI-less\tterms\tL:2\tgout\tgout\tdisease\n"


def test_a_dictionary_is_a_source_too():
    Path("more.txt").write_text("urate\n")
    assert "5 names of 3 concepts" in run("build", "lab", "more.txt", "-o", "both").stderr


def test_an_edited_term_list_is_seen():
    assert Lexicon.open(["none"], ["terms.csv"]).lookup("gout")
    Path("terms.csv").write_text(TERMS.replace("gout", "acne"))
    assert not Lexicon.open(["none"], ["terms.csv"]).lookup("gout")


def test_mistakes():
    with pytest.raises(InputError, match="did you mean chebi"):
        run("build", "ChEBI", "-o", "x")
    Path("lab/mine.csv").write_text(TERMS)
    with pytest.raises(UsageError, match="would be overwritten"):
        run("build", "lab/mine.csv", "-o", "lab")
    with pytest.raises(UsageError, match="has no type 'genes'"):
        run("export", "lab", "--types", "genes")
