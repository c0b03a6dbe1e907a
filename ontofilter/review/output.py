"""Writes a review in the format that its file name asks for, and never over decisions that it does not hold."""

import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import lru_cache, partial
from io import BytesIO
from pathlib import Path

from ontofilter.decisions import Decisions
from ontofilter.decisions.layout import SHEETS
from ontofilter.decisions.reading import Decision, NoReviewError, ReviewFile, read_review
from ontofilter.errors import InputError, UsageError
from ontofilter.formats.sources import StrPath, open_source
from ontofilter.review.page import write_page
from ontofilter.review.ranking import Review
from ontofilter.review.table import write_delimited
from ontofilter.review.workbook import write_workbook
from ontofilter.storage import atomic, digest

WRITERS: dict[str, Callable[[Review, Path], None]] = {
    "html": write_page,
    "xlsx": write_workbook,
    "csv": partial(write_delimited, separator=","),
    "tsv": partial(write_delimited, separator="\t"),
}


class WouldLoseWork(InputError):
    """The output file holds work of a curator's that the new review lacks."""


def review_format(path: StrPath | None, format: str | None = None) -> str:
    """The format that is named, or else that of the file's extension. Standard output gets TSV."""
    suffix = "tsv" if _is_stdout(path) else Path(path or "").suffix[1:].lower()
    chosen = format or {"htm": "html"}.get(suffix, suffix)
    if chosen not in WRITERS:
        raise UsageError(f"a review is written as .html, .xlsx, .csv or .tsv, not as {format or path}")
    return chosen


def write_review(review: Review, path: StrPath | None, format: str | None = None) -> None:
    """Write the review to a file, which appears whole or not at all, or for None or `-` to standard output."""
    write = WRITERS[review_format(path, format)]
    try:
        if path is not None and not _is_stream(path):
            with atomic(Path(path)) as draft:
                write(review, draft)
                check_replaceable(path, review.decisions)
            return
        with tempfile.TemporaryDirectory() as folder:
            write(review, draft := Path(folder, "review"))
            with draft.open("rb") as content:
                if _is_stdout(path):
                    shutil.copyfileobj(content, sys.stdout.buffer)
                else:
                    with open(path or "", "wb") as stream:
                        shutil.copyfileobj(content, stream)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(path or "-", f"cannot be written ({(error.strerror or str(error)).lower()})") from error


def check_replaceable(path: StrPath | None, decisions: Decisions | None) -> None:
    """Refuse a path whose file has decisions, notes, columns or sheets that a review with `decisions` would lose."""
    if path is None or _is_stream(path):
        return
    if Path(path).is_dir():
        raise UsageError(f"{path} is a folder; a review is one file, such as {Path(path, 'terms.html')}")
    if not Path(path).exists() or not Path(path).stat().st_size:
        return
    try:
        file, sheets = _existing(Path(path), digest([Path(path)]))
    except NoReviewError:
        return
    except InputError as error:
        raise WouldLoseWork(path, f"may hold decisions, but {error.cause}; write to another file") from error
    carried = decisions.file if decisions is not None else None
    if file.is_page:  # it holds copies, on which the file that it saved has the last word
        lost = [own for own in file.decisions.values() if not carried or not carried.knows(own.sense)]
    else:
        lost = [
            own for own in file.decisions.values() if not carried or not _same(own, carried.decisions.get(own.sense))
        ]
    if lost:
        given = "the file that it saves" if file.is_page else str(path)
        rows = f"{len(lost):,} decided or annotated row{'s' * (len(lost) > 1)}"
        raise WouldLoseWork(
            path, f"holds {rows} that would be lost; give --decisions {given}, or write to another file"
        )
    if file.nameless:
        raise WouldLoseWork(path, f"row {file.nameless[0]} has no term and would be lost; write to another file")
    if sheets:
        raise WouldLoseWork(path, f'has the sheet "{sheets[0]}", which would be lost; write to another file')


@lru_cache(maxsize=1)
def _existing(path: Path, content: str) -> tuple[ReviewFile, list[str]]:
    """A review file and its added sheets. It is looked at before a run and after it, and read again if it changed."""
    with open_source(path) as source:
        return read_review(source), _own_sheets(path) if source.is_workbook else []


def _same(old: Decision, new: Decision | None) -> bool:
    """Whether `new` says all that `old` does."""
    if new is None or not old.extra.items() <= new.extra.items():
        return False
    return all(old.cells[name] in ("", new.cells[name]) for name in ("decision", "corrected", "note"))


def _own_sheets(path: Path) -> list[str]:
    """The sheets that a curator has added to a workbook."""
    from python_calamine import CalamineWorkbook

    workbook = CalamineWorkbook.from_filelike(BytesIO(path.read_bytes()))
    others = [name for name in workbook.sheet_names if name not in SHEETS]
    filled = [name for name in others if workbook.get_sheet_by_name(name, load_merged_cells=False).start]
    return filled if SHEETS[0] in workbook.sheet_names else filled[1:]  # the terms' sheet may have been renamed


def _is_stdout(path: StrPath | None) -> bool:
    return path is None or str(path) == "-"


def _is_stream(path: StrPath) -> bool:
    return _is_stdout(path) or Path(path).is_char_device() or Path(path).is_fifo()
