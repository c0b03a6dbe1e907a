"""One run of a job over the inputs, into one output or a folder of them."""

import os
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from ontofilter import formats
from ontofilter.batch.job import Job, Part, Task
from ontofilter.batch.workers import Workers
from ontofilter.document import BATCH_CHARACTERS
from ontofilter.errors import InputError, UsageError
from ontofilter.settings import Settings

PIECES_BEHIND = 4


class Reading(NamedTuple):
    format: str | None = None
    id_column: str | None = None
    text_columns: Sequence[str] = ()


class _NothingWhole(Exception):
    """No input could be read to its end, so there is no output to keep."""


@contextmanager
def _behind(put: Callable[[bytes], None]) -> Iterator[Callable[[bytes], None]]:
    """Write in a thread, a few pieces behind, so that the next batch need not wait for a slow reader of the pipe."""
    pending: deque[Future[None]] = deque()

    def put_later(piece: bytes) -> None:
        pending.append(writer.submit(put, piece))
        while pending and (len(pending) > PIECES_BEHIND or pending[0].done()):
            pending.popleft().result()

    with ThreadPoolExecutor(1) as writer:
        yield put_later
        for written in pending:
            written.result()


@dataclass
class Run:
    """`counts` has those of `formats.Tally`, and mentions, changed, current and unwritten (outputs)."""

    job: Job
    inputs: Sequence[str]
    reading: Reading = field(default_factory=Reading)
    workers: Workers = field(default_factory=Workers)
    on_error: Callable[[InputError], object] | None = None
    on_progress: Callable[["Run"], object] = id

    def __post_init__(self) -> None:
        self._tally = formats.Tally(self.on_error)
        self.counts: Counter[str] = self._tally.counts

    def pieces(self) -> Iterator[Any]:
        """What the job gives for each batch, in the order of the inputs."""
        for part in self._parts((0, name) for name in self.inputs):
            yield from part.pieces

    def write(self, path: str | None) -> None:
        self._write(self._parts((0, name) for name in self.inputs), path, self.inputs)

    def write_each(self, folder: Path) -> None:
        """An output for each input file, unless an earlier run has left one that is still right."""
        from ontofilter.batch.ledger import Ledger

        if folder.is_file():
            raise UsageError(f"{folder}: is a file, not a folder")
        ledger = Ledger(folder, self.job, self.reading)
        outputs = ledger.outputs(self.inputs)

        def outdated() -> Iterator[tuple[int, str]]:
            for number, output in enumerate(outputs):
                if ledger.is_current(output):
                    self.counts.update({"current": 1, "current bytes": os.path.getsize(output.input)})
                else:
                    yield number, output.input

        for number, parts in groupby(self._parts(outdated()), lambda part: part.output):
            ledger.begin(outputs[number])
            fingerprints = self._write(parts, outputs[number].path, [outputs[number].input])
            if fingerprints is not None:
                ledger.finish(outputs[number], fingerprints)

    def _write(
        self, parts: Iterable[Part], path: str | Path | None, inputs: Sequence[str]
    ) -> dict[Settings, str] | None:
        """The fingerprints of the recognizers, or None if anything failed."""
        fingerprints: dict[Settings, str] = {}
        reports: Counter[str] = Counter()
        behind = _behind if path in (None, "-") and self.workers.jobs == 1 else nullcontext  # no threads before a fork
        with (
            suppress(_NothingWhole),
            formats.open_output(path, self.job.format, inputs) as put,
            behind(put) as put_later,
        ):
            for part in parts:
                for piece in part.pieces:
                    put_later(piece)
                fingerprints |= part.fingerprints
                for report in part.reports:
                    reports.update(errors=len(report.errors), whole=report.last and not report.broke_off)
            if reports["errors"] and not reports["whole"] and path not in (None, "-"):
                self.counts["unwritten"] += 1
                raise _NothingWhole
        return None if reports["errors"] else fingerprints

    def _parts(self, inputs: Iterable[tuple[int, str]]) -> Iterator[Part]:
        for part in self.workers.run(self.job, self._tasks(inputs)):
            self.counts.update(part.counts)
            for report in part.reports:
                self._tally.add(report)
            yield part
            self.on_progress(self)

    def _tasks(self, inputs: Iterable[tuple[int, str]]) -> Iterator[Task]:
        task: Task = []
        size = 0
        for output, name in inputs:
            for chunk in formats.chunks(name, *self.reading):
                task.append((output, chunk))
                size += chunk.size + 100  # so that empty files fill a task too
                if size >= BATCH_CHARACTERS * 2 // 3:
                    yield task
                    task, size = [], 0
        if task:
            yield task
