"""Options that several commands share, and the run that they describe."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ontofilter.cli import compiler, console
from ontofilter.settings import Settings, Stage

if TYPE_CHECKING:
    from ontofilter.batch.run import Run

Command = TypeVar("Command", bound=Callable[..., Any])
Options = dict[str, Any]


def _together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _complete_model(context: click.Context, parameter: click.Parameter, begun: str) -> list[str]:
    return [name for name in ("mlp", "lightgbm") if name.startswith(begun)]


input_options = _together(
    click.argument("inputs", nargs=-1, metavar="[INPUT]...", type=click.Path(allow_dash=True, readable=False)),
    click.option("--from", "input_format", metavar="FORMAT", help="The input format, if its content does not tell."),
    click.option("--id-column", metavar="NAME", help="In a table of documents, the column of identifiers."),
    click.option(
        "--text-column", "text_columns", multiple=True, metavar="NAME", help="A column of text; may be repeated."
    ),
)
output_options = _together(
    click.option("-o", "--output", type=click.Path(), help="A file, whose extension picks the format, or DIR/."),
    click.option("--to", "output_format", metavar="FORMAT", help="jsonl, tsv, csv, parquet, bioc-xml, pubtator, ..."),
)
dictionary_options = _together(
    click.option("--dictionary", "dictionaries", multiple=True, metavar="default|none|DIR", help="May be repeated."),
    click.option("--terms", multiple=True, type=click.Path(), help="A term list or ontology to add; may be repeated."),
)
name_options = _together(
    click.option("--model", metavar="mlp|lightgbm|DIR", shell_complete=_complete_model, help="[default: mlp]"),
    dictionary_options,
    click.option("--types", multiple=True, metavar="gene,disease", help="Only these types."),
    click.option("--overlaps", type=click.Choice(["all", "longest"], False), help="Keep nested mentions or not."),
)
filter_options = _together(
    name_options,
    click.option("--threshold", type=click.FloatRange(0, 1), metavar="P", help="Keep scores of at least P."),
    click.option("--decisions", type=click.Path(), help="A review file with decisions in it."),
)
worker_options = _together(
    click.option("-j", "--jobs", type=click.IntRange(1), default=1, metavar="N", help="Local worker processes."),
    click.option("--scheduler", metavar="ADDRESS", help="The scheduler of a Dask cluster."),
)


def given_settings(options: Options) -> Options:
    """The fields of `Settings` that the user has set, with absolute paths."""
    given = {name: options[name] for name in Settings.__struct_fields__ if options.get(name) not in (None, ())}
    if "types" in given:
        given["types"] = tuple(name.strip() for names in given["types"] for name in names.split(",") if name.strip())
    absolute = Settings(**given).with_absolute_paths()
    return {name: getattr(absolute, name) for name in given}


def input_names(options: Options) -> list[str]:
    if not options["inputs"] and sys.stdin.isatty():
        raise click.UsageError("Give a file or folder, or pipe text in.")
    return list(options["inputs"]) or ["-"]


@contextmanager
def running(options: Options, stage: Stage | None, **job: Any) -> Iterator["Run"]:
    """A run that reports failed inputs as it goes. Afterwards come the summary and, if any failed, exit status 1."""
    from ontofilter.batch.job import Job
    from ontofilter.batch.run import Reading, Run
    from ontofilter.batch.workers import Workers

    inputs = input_names(options)
    if stage and not options["scheduler"]:
        compiler.start()
    meter = console.Meter(sum(map(_size, inputs)))
    run = Run(
        Job(stage, options=given_settings(options), run=os.urandom(8).hex(), **job),
        inputs,
        Reading(options["input_format"], options["id_column"], options["text_columns"]),
        Workers(options["jobs"], options["scheduler"]),
        console.error,
        lambda run: meter.update(run.counts["documents"], run.counts["current bytes"]),
    )
    yield run
    if run.counts["documents"] or not run.counts["errors"]:
        console.say(_summary(run, meter.seconds))
    if run.counts["errors"]:
        raise click.exceptions.Exit(1)


def annotate(options: Options, stage: Stage | None) -> None:
    """The whole of `candidates`, `filter`, `tag` and `convert`."""
    from ontofilter import formats

    path, name = options["output"], options["output_format"]
    is_folder = bool(path) and (path.endswith(("/", os.sep)) or os.path.isdir(path))
    for_reading = not name and path in (None, "-") and sys.stdout.isatty()
    format = "table" if for_reading else formats.output_format(None if is_folder else path, name)
    with running(options, stage, format=format) as run:
        if is_folder and format != "brat":
            run.write_each(Path(path))
        else:
            run.write(path)


def _size(name: str) -> int:
    paths = Path(name).rglob("*") if os.path.isdir(name) else [Path(name)]
    return sum(path.stat().st_size for path in paths if os.path.isfile(path))


def _summary(run: "Run", seconds: float) -> str:
    def counted(name: str, noun: str) -> str:
        return f"{run.counts[name]:,} {noun}{'' if run.counts[name] == 1 else 's'}"

    found = "candidate" if run.job.stage == "candidates" else "mention"
    parts = [counted("documents", "document") + ("" if run.job.digest else f", {counted('mentions', found)}")]
    parts[0] += f" in {seconds:.1f} s"
    remarks = {
        "changed": f"decisions changed {counted('changed', 'mention')}",
        "deleted": f"{counted('deleted', 'citation')} marked as deleted",
        "current": f"{counted('current', 'output')} already up to date",
        "errors": counted("errors", "error"),
        "unwritten": f"{counted('unwritten', 'output')} not written, since the input broke off",
    }
    wanted = {name for name in remarks if run.counts[name]}
    if "decisions" in run.job.options and not run.job.digest:
        wanted.add("changed")
    return "; ".join(parts + [remark for name, remark in remarks.items() if name in wanted]) + "."
