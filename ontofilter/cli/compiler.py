"""Start numba for a command: sooner than it would start itself, and with a word about its one long wait."""

import sys
from importlib import import_module
from typing import Any

from ontofilter.cli import console


def start() -> None:
    if "numba" in sys.modules:
        return
    # numba imports SciPy's linear algebra only to see if it is there. That is a fifth of a short run, and we use none.
    sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
    try:
        import_module("numba.np.arraymath")
    finally:
        del sys.modules["scipy.linalg"]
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
