import subprocess
import sys

import numpy as np

from ontofilter.arrays import Growing, collect, joined, record
from ontofilter.machine import compiled

LOOP = """
from steps import step
from ontofilter.machine import compiled

@compiled
def loop(number):
    return step(number)
"""
STEPS = """
from ontofilter.machine import helper

STEP = {}

@helper
def step(number):
    return number + STEP
"""


def test_a_cached_loop_follows_a_constant_in_another_file(tmp_path):
    (tmp_path / "loops.py").write_text(LOOP)
    code = "from loops import loop; print(loop(1), sum(loop.stats.cache_hits.values()))"
    printed = []
    for size in (1, 1, 200):
        (tmp_path / "steps.py").write_text(STEPS.format(size))
        printed.append(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split())
    assert printed == [["2", "0"], ["2", "1"], ["201", "0"]]


@compiled
def count_up(rows, size):
    for number in range(size):
        rows[min(number, len(rows) - 1)] = number
    return size


def test_collect_gives_every_row_whatever_the_guess():
    for size in range(20):
        assert collect(count_up, np.int64, 2, size).tolist() == list(range(size))


def test_records_are_joined_and_appended_whole():
    rows = np.array([(number, number % 7) for number in range(100)], record(int32="first", uint8="level"))
    parts, growing = np.split(rows, [0, 1, 1, 40]), Growing(rows[:0])
    for part in parts:
        growing.append(part)
    assert joined(parts).tolist() == growing.rows.tolist() == rows.tolist()
