"""Each page's examples run, in order, in a folder that holds a copy of `examples/`."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(<!-- not run -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!\w+:)([^)#]+)")

# One interpreter runs a whole page, so that a Python block sees the names of those before it.
RUN_PAGE = """\
import subprocess
for language, code in {blocks!r}:
    if language == "sh":
        subprocess.run(["bash", "-e", "-o", "pipefail", "-c", code], check=True)
    else:
        exec(code, globals())
"""


def examples(markdown):
    return [(kind, code) for skipped, kind, code in BLOCK.findall(markdown) if kind in ("sh", "python") and not skipped]


def run(blocks, folder):
    return subprocess.run(
        [sys.executable, "-c", RUN_PAGE.format(blocks=blocks)],
        cwd=folder,
        env=os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page.read_text("utf-8"))], ids=lambda p: p.name)
def test_examples_run(page, tmp_path):
    blocks = examples(page.read_text("utf-8"))
    if any("import spacy" in code for _, code in blocks):
        pytest.importorskip("spacy")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    result = run(blocks, tmp_path)
    assert result.returncode == 0, result.stderr[-3000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    assert [target for target in LINK.findall(prose) if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("block", ["```sh\nfalse | cat\ntrue\n```\n", "```python\n1 / 0\n```\n"])
def test_a_broken_example_fails_unless_it_is_marked(block, tmp_path):
    assert run(examples(block), tmp_path).returncode == 1
    assert examples(f"<!-- not run -->\n{block}") == []
