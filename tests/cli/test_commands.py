import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from ontofilter.cli import COMMANDS, ontofilter

PROGRAM = [sys.executable, "-m", "ontofilter"]


def run(*arguments, input=None):
    return CliRunner().invoke(ontofilter, list(map(str, arguments)), input, catch_exceptions=False)


@pytest.mark.parametrize("options", [[], ["--model", "lightgbm", "--types", "gene,disease"], ["--overlaps", "longest"]])
def test_the_pipe_equals_one_process_and_carries_its_options(examples, options):
    options = [*options, "--terms", examples / "terms.csv"]
    candidates = run("candidates", examples / "abstracts.nbib", *options).stdout
    direct = run("filter", examples / "abstracts.nbib", *options).stdout
    assert run("filter", input=candidates).stdout == direct
    assert "score" not in json.loads(candidates.splitlines()[0])["mentions"][0]
    assert {"start", "end", "text", "type", "id", "name", "xrefs", "score"} <= set(
        json.loads(direct.splitlines()[0])["mentions"][0]
    )


def test_bad_inputs_get_a_line_each_and_the_rest_goes_on(examples, tmp_path):
    article = (examples / "article.xml").read_bytes()
    files = {"empty.txt": b"", "cut.xml": article[:-200], "other.xml": b"<catalogue><a/></catalogue>"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    bad = [tmp_path / name for name in (*files, "missing.xml")]
    result = run("filter", *bad, examples / "article.xml", "-o", tmp_path / "out.tsv", "-q")
    assert result.exit_code == 1
    assert [path.name in line for path, line in zip(bad, result.stderr.splitlines(), strict=True)] == [True] * 4
    assert "NCBIGene:672" in (tmp_path / "out.tsv").read_text(encoding="utf-8")


def test_an_input_that_breaks_off_leaves_the_earlier_output(examples, tmp_path):
    (tmp_path / "cut.xml").write_bytes((examples / "article.xml").read_bytes()[:-12])
    (tmp_path / "out.jsonl").write_text("earlier")
    assert run("convert", tmp_path / "cut.xml", "-o", tmp_path / "out.jsonl").exit_code == 1
    assert (tmp_path / "out.jsonl").read_text() == "earlier"


def test_output_never_overwrites_an_input(tmp_path):
    (tmp_path / "a.jsonl").write_text(content := '{"id": "1", "text": "gout"}\n')
    assert run("filter", tmp_path / "a.jsonl", "-o", tmp_path / "a.jsonl").exit_code == 2
    assert run("filter", tmp_path, "-o", tmp_path).exit_code == 0
    assert run("filter", tmp_path, "-o", tmp_path).exit_code == 0
    assert sorted(path.name for path in tmp_path.glob("*.jsonl")) == ["a-2.jsonl", "a.jsonl"]
    assert (tmp_path / "a.jsonl").read_text() == content


@pytest.mark.parametrize(
    ("arguments", "suggestion"),
    [
        (["filtr"], "filter"),
        (["filter", "--model", "lightgmb"], "lightgbm"),
        (["filter", "--types", "diseas"], "disease"),
    ],
)
def test_a_slip_gets_a_suggestion(arguments, suggestion):
    result = run(*arguments, input="gout")
    assert result.exit_code == 2
    assert f"you mean {suggestion}?" in result.stderr.replace("'", "")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_an_example(name):
    assert f"  ontofilter {name}" in run(name, "--help").stdout.partition("Example")[2].replace("| ", "  ")


def test_tag_and_explain():
    each = json.loads(run("tag", "--each", "--types", "gene", input="BRCA1 binds p53.").stdout)["mentions"]
    assert {"crf", "memm"} <= set(each[0]["votes"])
    assert "NCBIGene:672" in run("explain", "BRCA1", "--text", "BRCA1 binds p53.").stdout
    assert run("explain", "gout", "--text", "BRCA1 binds p53.").exit_code == 1


def test_shell_completion():
    environment = {
        "_ONTOFILTER_COMPLETE": "bash_complete",
        "COMP_WORDS": "ontofilter filter --model li",
        "COMP_CWORD": "3",
    }
    assert b"lightgbm" in subprocess.run(PROGRAM, env=os.environ | environment, capture_output=True).stdout


def test_the_c_locale_and_a_closed_pipe(tmp_path):
    (tmp_path / "α.txt").write_text("TNF-α in mice. " * 20_000, encoding="utf-8")
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}
    command = [*PROGRAM, "candidates", tmp_path / "α.txt", "--to", "tsv"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert "\nα\tparagraph\t0\t5\tTNF-α" in process.stdout.read(2000).decode(errors="replace")
        process.stdout.close()
        assert b"rror" not in process.stderr.read()
    assert process.returncode == 0


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_one_line(examples):
    result = run("convert", examples / "article.xml", "-o", "/dev/full", "--to", "jsonl")
    assert (result.exit_code, result.stderr) == (1, "error: No space left on device\n")


def test_every_sample_with_text_gives_candidates_and_passes_the_filter(data):
    folders = [data / "samples" / name for name in ("pubmed_xml", "jats", "text")]
    files = [path for folder in folders for path in sorted(folder.iterdir()) if path.stat().st_size]
    candidates = run("candidates", *files)
    filtered = run("filter", input=candidates.stdout)
    assert (candidates.exit_code, filtered.exit_code) == (0, 0)
    assert sum(len(json.loads(line)["mentions"]) for line in filtered.stdout.split("\n") if line) > 5000
