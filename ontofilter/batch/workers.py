"""Share out tasks, and hand back their results in order."""

import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, NamedTuple

from ontofilter.batch.job import Job, Part, Task
from ontofilter.errors import OntofilterError, UsageError

TASKS_AHEAD = 3  # for each worker: enough to keep it busy, and a bound on memory
CONNECTION_SECONDS = 20
Submit = Callable[[Job, Task], Any]


class Workers(NamedTuple):
    jobs: int = 1
    scheduler: str | None = None

    def run(self, job: Job, tasks: Iterable[Task]) -> Iterator[Part]:
        for parts, caught in self._results(job, iter(tasks)):
            for warning in caught:
                warnings.warn(warning, stacklevel=1)
            yield from parts

    def _results(self, job: Job, tasks: Iterator[Task]) -> Iterator[tuple[list[Part], list[Warning]]]:
        first = list(islice(tasks, 2 * (self.jobs > 1)))
        if not self.scheduler and (self.jobs == 1 or len(first) < 2):
            yield from map(job, chain(first, tasks))
            return
        if not self.scheduler:
            job.warm_up(first[0])
        with _cluster(self.scheduler) if self.scheduler else _processes(self.jobs) as (submit, size):
            pending: deque[Any] = deque()
            for task in chain(first, tasks):
                pending.append(submit(job, task))
                while len(pending) > TASKS_AHEAD * size():
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()


@contextmanager
def _processes(count: int) -> Iterator[tuple[Submit, Callable[[], int]]]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(count, initializer=_follow_parent)
    try:
        yield pool.submit, lambda: count
    except BrokenProcessPool as error:
        raise OntofilterError("a worker process was killed, perhaps for lack of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it ends."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Submit, Callable[[], int]]]:
    try:
        import distributed
    except ImportError as error:
        raise UsageError("--scheduler needs Dask, which the extra ontofilter[dask] installs") from error
    try:
        client = distributed.Client(address, timeout=CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise OntofilterError(f"{address}: no Dask scheduler answers there") from error

    def submit(job: Job, task: Task) -> Any:
        return client.submit(_Packed(job, task), pure=False)

    with client:
        try:
            yield submit, lambda: max(sum(client.nthreads().values()), 1)
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise OntofilterError(f"{address}: the cluster gave up on a task: {error}") from error


class _Packed:
    """A call that Dask does not look into: it would read the tuples of a task as a graph."""

    def __init__(self, job: Job, task: Task) -> None:
        self.job, self.task = job, task

    def __call__(self) -> tuple[list[Part], list[Warning]]:
        return self.job(self.task)
