"""A word about numba's one long wait."""

from functools import cache
from importlib import import_module
from typing import Any

from ontofilter.cli import console


@cache
def start() -> None:
    event = import_module("numba.core.event")

    class Notice(event.Listener):  # type: ignore[name-defined, misc]
        given = False

        def on_start(self, _: Any) -> None:
            if not self.given:
                console.say("Compiling code for this machine (once)...")
            self.given = True

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compile", Notice())
