import csv
import io
import json

import pytest
from click.testing import CliRunner

from ontofilter.cli import ontofilter
from ontofilter.review import output

TEXTS = {
    "a": "Asthma was common in the mice. Cisplatin did not change their asthma.",
    "b": "Patients with asthma or psoriasis had more of the protein zorbin.",
    "c": "Cisplatin was given to mice.",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").mkdir()
    for name, text in TEXTS.items():
        (tmp_path / "docs" / f"{name}.txt").write_text(text)


def run(line, status=0, stdin=None):
    result = CliRunner().invoke(ontofilter, line.split(), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.stderr
    return result


def rows(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def counts(result):
    return {row["key"]: row["mentions kept"] for row in rows(result.stdout) if row["mentions kept"] != "0"}


def decide(path, decisions):
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    path.write_text("".join(decisions.get(line.split("\t")[3].lower(), "") + line for line in lines), encoding="utf-8")


def test_documents_and_both_stages_outputs_agree():
    direct = run("review docs --types disease")
    assert counts(direct) == {"v1/asthma/disease/MONDO:0004979/": "3", "v1/psoriasis/disease/MONDO:0005083/": "1"}
    assert run("review", stdin=run("candidates docs --types disease").stdout).stdout == direct.stdout
    assert counts(run("review --types disease", stdin=run("filter docs").stdout)) == counts(direct)
    run("filter docs --types disease -o each/")  # one of these has no mention, and is not annotated anew
    assert counts(run("review each")) == counts(direct)


def test_workers_give_the_same_review():
    assert run("review docs --jobs 2").stdout == run("review docs").stdout


def test_decisions_carry_over(tmp_path):
    run("review docs -o terms.tsv")
    decide(tmp_path / "terms.tsv", {"asthma": "reject", "mice": "perhaps"})
    with (tmp_path / "terms.tsv").open("a") as file:
        file.write("\t\t\tzorbin\t\t\t\tNCBIGene:7124\n")
    assert "would be lost" in run("review docs -o terms.tsv", status=1).stderr

    found = [
        m for line in run("filter docs --decisions terms.tsv").stdout.splitlines() for m in json.loads(line)["mentions"]
    ]
    assert not [m for m in found if m["id"] == "MONDO:0004979"]
    assert [(m["id"], m["name"]) for m in found if m["text"] == "zorbin"] == [("NCBIGene:7124", "TNF")]

    summary = run("review docs --decisions terms.tsv -o terms.tsv").stderr
    assert "decisions changed 4 mentions" in summary and summary.count('the decision is "perhaps"') == 1
    last = rows((tmp_path / "terms.tsv").read_text(encoding="utf-8"))[-2:]
    assert {(row["term"], row["decision"], row["mentions kept"]) for row in last} == {
        ("asthma", "reject", "0"),
        ("zorbin", "accept", "1"),
    }
    assert "changed 3 mentions" in run("review --decisions terms.tsv", stdin=run("filter docs").stdout).stderr


def test_a_file_that_is_edited_during_the_run_is_kept_and_so_is_the_review(tmp_path, monkeypatch):
    run("review docs -o terms.tsv")
    write = output.WRITERS["tsv"]

    def write_while_a_curator_saves(review, path):
        monkeypatch.setitem(output.WRITERS, "tsv", write)
        decide(tmp_path / "terms.tsv", {"asthma": "reject"})
        write(review, path)

    monkeypatch.setitem(output.WRITERS, "tsv", write_while_a_curator_saves)
    assert "edited during the run" in run("review docs -o terms.tsv", status=1).stderr
    assert "reject" in (tmp_path / "terms.tsv").read_text(encoding="utf-8")
    assert len(list(tmp_path.glob("terms-*.tsv"))) == 1


def test_failed_inputs(tmp_path):
    run("review missing.xml -o terms.html", status=1)
    assert not (tmp_path / "terms.html").exists()
    run("review missing.xml docs -o terms.html", status=1)
    assert "psoriasis" in (tmp_path / "terms.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("options", ["-o terms.pdf", "-o docs/", "--top 0", "--terms lab.csv -o lab.csv"])
def test_wrong_usage(tmp_path, options):
    (tmp_path / "lab.csv").write_text("id,name\nL1,zorbin\n")
    run(f"review docs {options}", status=2)
    assert (tmp_path / "lab.csv").read_text() == "id,name\nL1,zorbin\n"
