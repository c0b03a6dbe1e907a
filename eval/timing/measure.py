"""What a command costs.

A child's peak memory counts that of its parent, so this process stays small: what needs ontofilter runs `apart`.
"""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import psutil

Command = Sequence[str | Path]
FEWEST_RUNS, MOST_RUNS, PATIENCE = 3, 9, 6.0  # between those, a command is repeated for so many seconds


class Failure(Exception):
    """A measurement that could not be made."""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    memory: float  # bytes at the peak

    def beyond(self, start_up: "Cost") -> float:
        """The seconds that are not start-up."""
        if self.seconds < 1.1 * start_up.seconds:
            raise Failure("a run was too short to tell from its start-up; raise --words")
        return self.seconds - start_up.seconds


def once(command: Command, cores: int = 1, env: Mapping[str, str] | None = None, together: bool = False) -> Cost:
    """Run a command on some cores (0 for any). Memory is its largest process's, or that of all `together`."""
    allowed = sorted(os.sched_getaffinity(0))[-cores:]
    with TemporaryFile() as log:
        begun = time.perf_counter()
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=log,
            env={**os.environ, **(env or {})},
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        with ThreadPoolExecutor(1) as watcher:
            peak = watcher.submit(_peak_of_all, process.pid) if together else None
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - begun
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            raise Failure(f"{' '.join(map(str, command))} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, peak.result() if peak else usage.ru_maxrss * 1024)


def fastest(command: Command, cores: int = 1) -> Cost:
    """Of several runs: whatever else a shared machine does can only add time."""
    costs: list[Cost] = []
    while len(costs) < FEWEST_RUNS or (len(costs) < MOST_RUNS and sum(cost.seconds for cost in costs) < PATIENCE):
        costs.append(once(command, cores))
    return min(costs)


def fastest_apart(function: str, *arguments: Any, env: Mapping[str, str] | None = None) -> Any:
    """For a function whose result is, or begins with, its seconds."""
    return min(apart(function, *arguments, env=env) for _ in range(FEWEST_RUNS))


def apart(function: str, *arguments: Any, env: Mapping[str, str] | None = None) -> Any:
    """Call `module.function` of this package in a new process, which has seen no word yet."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_call, function, arguments, env or {}).result()


def _call(function: str, arguments: Sequence[Any], env: Mapping[str, str]) -> Any:
    os.environ.update(env)
    module, name = function.split(".")
    return getattr(import_module(f"timing.{module}"), name)(*arguments)


def _peak_of_all(pid: int) -> int:
    """The most memory that a process and its children hold until it ends, with each shared page counted once."""
    peak = 0
    while psutil.pid_exists(pid):
        with suppress(psutil.Error):  # one has just ended
            parent = psutil.Process(pid)
            peak = max(peak, sum(each.memory_full_info().pss for each in (parent, *parent.children(recursive=True))))
        time.sleep(0.5)
    return peak
