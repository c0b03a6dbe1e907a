import subprocess
import sys

import pytest

from ontofilter.storage import atomic, cached

FILL = """
import time
from ontofilter.storage import cached

def make(folder):
    print("made")
    time.sleep(0.5)
    (folder / "content").write_text("whole")

print((cached("kind", "key", make) / "content").read_text())
"""


def test_processes_that_start_together_fill_the_cache_once(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOFILTER_CACHE", str(tmp_path))
    processes = [subprocess.Popen([sys.executable, "-c", FILL], stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert sorted(process.communicate()[0] for process in processes) == ["made\nwhole\n", "whole\n"]
    assert (tmp_path / "kind" / "key").is_dir()


def test_a_failed_entry_is_not_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOFILTER_CACHE", str(tmp_path))
    with pytest.raises(ZeroDivisionError):
        cached("kind", "key", lambda folder: 1 / 0)
    assert (cached("kind", "key", lambda folder: (folder / "content").touch()) / "content").exists()


def test_a_folder_is_replaced_only_by_a_whole_one(tmp_path):
    for content in ("first", "second"):
        with atomic(tmp_path / "folder") as draft:
            draft.mkdir()
            (draft / content).touch()
    with pytest.raises(KeyboardInterrupt), atomic(tmp_path / "folder") as draft:
        draft.mkdir()
        raise KeyboardInterrupt
    assert [path.name for path in tmp_path.rglob("*")] == ["folder", "second"]
