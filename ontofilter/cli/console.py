"""Everything that goes to standard error: errors, warnings, progress and the closing summary."""

import os
import sys
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import click

from ontofilter import progress
from ontofilter.errors import OntofilterWarning

quiet = False
_status_shown = _bar_shown = False


def say(message: str, colour: str | None = None) -> None:
    if not quiet:
        _line(message, colour)


def error(cause: object) -> None:
    _line(f"error: {cause}", "red")


def _line(message: str, colour: str | None) -> None:
    status("")
    click.secho(" ".join(message.splitlines()), err=True, fg=None if os.environ.get("NO_COLOR") else colour)


def status(text: str) -> None:
    """A line on the terminal that the next one replaces."""
    global _status_shown
    if text or _status_shown:
        click.echo(f"\r\033[K{text}", err=True, nl=False)
    _status_shown = bool(text)


@contextmanager
def attached() -> Iterator[None]:
    """Show the library's warnings, each once, and its long steps."""
    global quiet
    shown: set[str] = set()

    def show(message: Warning | str, category: type[Warning], *_: Any) -> None:
        if issubclass(category, OntofilterWarning) and str(message) not in shown:
            shown.add(str(message))
            say(f"warning: {message}", "yellow")

    progress.show_with(_track)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", OntofilterWarning)
            warnings.showwarning = show  # type: ignore[assignment]
            yield
    finally:
        progress.show_with(None)
        status("")
        quiet = False


def _track(items: Iterable[Any], description: str, total: int | None) -> Iterator[Any]:
    global _bar_shown
    if quiet or _bar_shown or not sys.stderr.isatty():
        say(f"{description}...")
        yield from items
        return
    from rich.console import Console
    from rich.progress import track

    _bar_shown = True
    try:
        yield from track(items, description, total, console=Console(stderr=True), transient=True)
    finally:
        _bar_shown = False


class Meter:
    """The progress of a run: twice a second on a terminal, and twice a minute in a log."""

    def __init__(self, total_bytes: int) -> None:
        self.total_bytes, self.on_terminal = total_bytes, sys.stderr.isatty()
        self.interval = 0.5 if self.on_terminal else 30
        self.began = self.shown = time.monotonic()
        self.read_before = progress.bytes_read

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def update(self, documents: int, skipped_bytes: int) -> None:
        if quiet or time.monotonic() - self.shown < self.interval:
            return
        self.shown, read = time.monotonic(), progress.bytes_read - self.read_before
        text = f"{documents:,} documents, {documents / self.seconds:,.0f} a second"
        if read and self.total_bytes > skipped_bytes:
            share = min(read / (self.total_bytes - skipped_bytes), 1)
            text += f", {share:.0%} done, {timedelta(seconds=round(self.seconds * (1 - share) / share))} left"
        (status if self.on_terminal else say)(text)
