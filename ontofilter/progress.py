"""Progress of long steps. The library is silent; the command line installs a display."""

from collections.abc import Callable, Iterable, Sized
from typing import Any, TypeVar

Item = TypeVar("Item")
Display = Callable[[Iterable[Any], str, int | None], Iterable[Any]]

_display: Display | None = None
bytes_read = 0  # from input files, before any unpacking; the readers add to it


def show_with(display: Display | None) -> None:
    global _display
    _display = display


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    """The same items, counted on the display if there is one."""
    if _display is None:
        return items
    return _display(items, description, len(items) if isinstance(items, Sized) else total)
