import json
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from click.testing import CliRunner

from ontofilter.cli import ontofilter

WORDS = "BRCA1 binds p53 in mice with asthma , and aspirin harms the liver .".split()


def run(*arguments):
    return CliRunner().invoke(ontofilter, list(map(str, arguments)), catch_exceptions=False)


def write_documents(path, count, seed=0):
    rng = random.Random(seed)
    path.parent.mkdir(exist_ok=True)
    lines = (json.dumps({"id": f"{seed}-{n}", "text": " ".join(rng.choices(WORDS, k=200))}) for n in range(count))
    path.write_text("\n".join(lines))
    return path


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    path = write_documents(tmp_path_factory.mktemp("large") / "large.jsonl", 2000)
    return path, run("filter", path, "--to", "tsv").stdout_bytes


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_give_the_same_bytes(large, method):
    code = (
        f"import multiprocessing, ontofilter.cli; multiprocessing.set_start_method({method!r}); ontofilter.cli.main()"
    )
    command = [sys.executable, "-c", code, "filter", large[0], "--to", "tsv", "--jobs", "2"]
    assert subprocess.run(command, capture_output=True, check=True).stdout == large[1]


def test_a_second_run_does_only_what_is_missing_or_outdated(tmp_path):
    inputs, out, terms = tmp_path / "in", tmp_path / "out", tmp_path / "terms.txt"
    for seed, name in enumerate(["a.jsonl", "b.jsonl", "c.jsonl"]):
        write_documents(inputs / name, 2, seed)
    terms.write_text("harms\n")

    def rewritten(*options):
        before = {path: path.stat().st_mtime_ns for path in out.glob("*.tsv")}
        assert run("filter", inputs, "-o", f"{out}/", "--to", "tsv", "--terms", terms, *options).exit_code == 0
        return sorted(path.stem for path in out.glob("*.tsv") if path.stat().st_mtime_ns != before.get(path))

    assert rewritten() == ["a", "b", "c"]
    assert (out / "b.tsv").read_bytes() == run(
        "filter", inputs / "b.jsonl", "--to", "tsv", "--terms", terms
    ).stdout_bytes
    assert rewritten() == []
    write_documents(inputs / "a.jsonl", 3)
    (out / "c.tsv").unlink()
    assert rewritten() == ["a", "c"]
    terms.write_text("binds\n")
    assert rewritten() == ["a", "b", "c"]
    assert rewritten("--threshold", "0.9") == ["a", "b", "c"]


def test_inputs_of_one_name_keep_their_own_outputs_from_run_to_run(tmp_path):
    one, other = (write_documents(tmp_path / name / "doc.jsonl", 1, seed) for seed, name in enumerate("xy"))
    for inputs in ([one], [other], [other, one]):
        run("convert", *inputs, "-o", f"{tmp_path}/out/")
    assert {path.name: json.loads(path.read_text())["id"] for path in tmp_path.glob("out/*.jsonl")} == {
        "doc.jsonl": "0-0",
        "doc-2.jsonl": "1-0",
    }


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_nothing_that_looks_whole(large, tmp_path, stop):
    os.mkfifo(endless := tmp_path / "endless.jsonl")
    command = [sys.executable, "-m", "ontofilter", "convert", endless, "-o", tmp_path / "out.jsonl", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process, endless.open("wb") as feed:
        for _ in range(3):
            feed.write(large[0].read_bytes() + b"\n")
        feed.flush()
        wait_for(lambda: any(path.stat().st_size for path in tmp_path.glob(".partial-*/new/*")))
        process.send_signal(stop)
        feed.close()  # Python handles a signal that comes just before a read only once the read returns
        assert b"Traceback" not in process.communicate(timeout=60)[1]  # this also waits for the workers to end
    assert process.returncode != 0
    assert not (tmp_path / "out.jsonl").exists()


def test_a_cluster_gives_the_same_bytes_although_a_worker_dies(large, tmp_path):
    distributed = pytest.importorskip("distributed")
    with ExitStack() as stack:

        def start(*arguments, **options):
            process = subprocess.Popen([sys.executable, "-m", *map(str, arguments)], cwd=tmp_path, **options)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        found = tmp_path / "at.json"
        start("dask", "scheduler", "--port", "0", "--scheduler-file", found, *local)
        wait_for(lambda: found.exists() and found.read_text().rstrip().endswith("}"))
        address = json.loads(found.read_text())["address"]
        workers = [start("dask", "worker", address, "--nthreads", "1", "--no-nanny", *local) for _ in range(2)]
        client = stack.enter_context(distributed.Client(address))
        client.wait_for_workers(2, timeout=120)
        command = start("ontofilter", "filter", large[0], "-o", "out.tsv", "--scheduler", address)
        wait_for(lambda: all(client.processing().values()))
        workers[0].kill()
        assert command.wait(300) == 0
    assert (tmp_path / "out.tsv").read_bytes() == large[1]
