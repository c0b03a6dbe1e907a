"""An output folder: a file for each input, and a record of what made it, so that a run can be resumed."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec

from ontofilter import __version__, formats
from ontofilter.batch.job import Job
from ontofilter.errors import OntofilterError
from ontofilter.formats import brat
from ontofilter.formats.reading import NOT_DOCUMENT
from ontofilter.formats.sources import files_under
from ontofilter.settings import Settings
from ontofilter.storage import atomic, digest

RECORDS = ".ontofilter"
COMPRESSED = (".gz", ".bz2", ".xz")


class Record(msgspec.Struct):
    input: str
    recipe: str = ""  # a hash of the input's content and the command; empty while the output is not whole
    size: int = -1
    fingerprints: list[tuple[Settings, str]] = []


class Output(NamedTuple):
    input: str
    path: Path


class Ledger:
    def __init__(self, folder: Path, job: Job, reading: object) -> None:
        self.folder, self.job = folder, job
        self._command = repr([__version__, job.stage, job.format, sorted(job.options.items()), reading])
        self._recipes: dict[Path, str] = {}

    def outputs(self, inputs: Sequence[str]) -> list[Output]:
        """Each input file with a path that is no input, and no other input's output in this run or an earlier one."""
        files = dict(pair for name in inputs for pair in self._files(name))
        taken, outputs = {os.path.realpath(name).casefold() for name in files}, []
        for name, relative in files.items():
            path = next(path for path in self._names(relative) if self._is_free(path, name, taken))
            taken.add(os.path.realpath(path).casefold())
            outputs.append(Output(name, path))
        return outputs

    def is_current(self, output: Output) -> bool:
        record, recipe = self._read(output.path), self._recipe(output.input)
        self._recipes[output.path] = recipe
        if not (record and recipe and record.recipe == recipe and output.path.is_file()):
            return False
        with suppress(OntofilterError):
            unchanged = all(self.job.recognizer(settings).fingerprint == old for settings, old in record.fingerprints)
            return unchanged and output.path.stat().st_size == record.size
        return False

    def begin(self, output: Output) -> None:
        self._write(output.path, Record(os.path.realpath(output.input)))

    def finish(self, output: Output, fingerprints: dict[Settings, str]) -> None:
        recipe, size = self._recipes.pop(output.path), output.path.stat().st_size
        self._write(output.path, Record(os.path.realpath(output.input), recipe, size, list(fingerprints.items())))

    def _files(self, name: str) -> Iterator[tuple[str, Path]]:
        if not os.path.isdir(name):
            yield name, Path("stdin" if name == "-" else Path(name).name)
            return
        home = self.folder.resolve()
        for path in files_under(name):
            is_ours = path.resolve().is_relative_to(home) and self._record_path(path.resolve()).exists()
            is_annotation = path.suffix == ".ann" and os.path.exists(brat.partner(str(path)) or "")
            if not (is_ours or is_annotation or NOT_DOCUMENT.search(str(path))):
                yield str(path), path.relative_to(name)

    def _names(self, relative: Path) -> Iterator[Path]:
        plain = relative.with_suffix("") if relative.suffix.lower() in COMPRESSED else relative
        stem, suffix = self.folder / plain.parent / plain.stem, formats.WRITERS[self.job.format].suffix
        yield Path(f"{stem}{suffix}")
        yield from (Path(f"{stem}-{number}{suffix}") for number in count(2))

    def _is_free(self, path: Path, input: str, taken: set[str]) -> bool:
        record = self._read(path)
        belongs_to_another = record and record.input != os.path.realpath(input) and os.path.exists(record.input)
        return not belongs_to_another and os.path.realpath(path).casefold() not in taken

    def _recipe(self, input: str) -> str:
        files = [Path(name) for name in (input, brat.partner(input)) if name and os.path.isfile(name)]
        with suppress(OSError):
            return digest([*files, self._command]) if os.path.isfile(input) else ""
        return ""

    def _record_path(self, path: Path) -> Path:
        return path.parent / RECORDS / f"{path.name}.json"

    def _read(self, path: Path) -> Record | None:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._record_path(path).read_bytes(), type=Record)
        return None

    def _write(self, path: Path, record: Record) -> None:
        with atomic(self._record_path(path)) as draft:
            draft.write_bytes(msgspec.json.encode(record))
