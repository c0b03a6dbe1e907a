"""The command line. A command's module, and what it needs, is imported only when that command runs."""

import gc
import os
import signal
import sys
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click

from ontofilter import __version__
from ontofilter.cli import console
from ontofilter.errors import OntofilterError, UsageError

COMMANDS = "candidates filter tag review explain convert train evaluate benchmark dictionary".split()


def quiet_option() -> click.Option:
    def apply(context: click.Context, parameter: click.Parameter, value: bool) -> None:
        console.quiet |= value

    help = "Show no progress, warnings or summary."
    return click.Option(["-q", "--quiet"], is_flag=True, expose_value=False, callback=apply, help=help)


class Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            if context.resilient_parsing:  # during shell completion
                return None
            hint = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name.lower(), COMMANDS, 1))
            context.fail(f"No such command {name!r}.{hint}")
        command: click.Command = import_module(f"ontofilter.cli.{name}").command
        for leaf in getattr(command, "commands", {name: command}).values():
            if not any(parameter.name == "quiet" for parameter in leaf.params):
                leaf.params.append(quiet_option())
        return command

    def invoke(self, context: click.Context) -> Any:
        try:
            with console.attached():
                return super().invoke(context)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush would complain
            context.exit(0)
        except KeyboardInterrupt:
            console.error("interrupted")
            context.exit(128 + signal.SIGINT)
        except OntofilterError as error:
            console.error(error)
            context.exit(2 if isinstance(error, UsageError) else 1)
        except OSError as error:
            console.error(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
            context.exit(1)


@click.group(cls=Commands, params=[quiet_option()], context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ontofilter")
def ontofilter() -> None:
    """Find biomedical concepts in the literature and link them to ontology identifiers.

    \b
    Example:
      ontofilter candidates article.xml | ontofilter filter --model mlp
    """


def main() -> None:
    for library in ("OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")  # our products are too small to share out
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that unfinished files are cleared away
    gc.set_threshold(200_000)  # few of our many objects are ever in cycles
    try:
        ontofilter(prog_name="ontofilter")
    finally:
        gc.freeze()  # spares the interpreter a last collection
