"""Measure ontofilter's speed beside OGER 1.5, with the same names and texts, and print ratios beside their targets.

    python eval/speed.py --data DIR [--oger PROGRAM] [SECTION...]

It needs Linux, the extra `dev` and an idle machine with two cores or more.
"""

import os
import platform
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from timing import sections
from timing.bench import Bench
from timing.measure import Failure
from timing.report import Row, table

SECTIONS = {
    "throughput": sections.throughput,
    "start": sections.start,
    "matching": sections.matching,
    "python": sections.python,
    "scale": sections.scale,
    "formats": sections.formats,
    "commands": sections.commands,
    "first-use": sections.first_use,
    "big-dictionary": sections.big_dictionary,
}
USUAL = [name for name in SECTIONS if name != "big-dictionary"]
Folder = click.Path(path_type=Path, file_okay=False, resolve_path=True)


@click.command(help=__doc__, epilog=f"Sections: {', '.join(SECTIONS)}. The default is all but the last.")
@click.argument("chosen", nargs=-1, type=click.Choice(["all", *SECTIONS]), metavar="[SECTION]...")
@click.option("--data", envvar="ONTOFILTER_DATA", required=True, type=Folder, help="With samples/bulk and corpora/.")
@click.option("--oger", type=click.Path(exists=True, dir_okay=False), help="The program; else it is installed.")
@click.option("--work", type=Folder, help="Keep inputs and OGER's cache here for the next run.")
@click.option("--words", type=click.IntRange(10_000), default=1_000_000, show_default=True, help="Of abstracts.")
@click.option("--names", type=click.IntRange(1), default=20_000_000, show_default=True, help="In the big dictionary.")
@click.option("--cpu-time", is_flag=True, help="On a busy machine: count processor time, except for parallel runs.")
def main(
    chosen: tuple[str, ...], data: Path, oger: str | None, work: Path | None, words: int, names: int, cpu_time: bool
) -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    failed: list[str] = []
    with ExitStack() as stack:
        work = work or Path(stack.enter_context(TemporaryDirectory()))
        bench = Bench(data, work, oger, words, names, cpu_time)
        print(
            f"ontofilter {version('ontofilter')}, Python {platform.python_version()}, {os.cpu_count()} cores "
            f"({_processor()}); {bench.texts.words:,} words in {bench.texts.documents:,} distinct abstracts; "
            f"{'processor' if cpu_time else 'wall-clock'} time.\n"
        )
        for line in table(_rows(bench, SECTIONS if "all" in chosen else chosen or USUAL, failed)):
            print(line, flush=True)
    print(f"\nThe benchmark took {bench.age:.0f} s.", file=sys.stderr)
    if failed:
        sys.exit("\n".join(failed))


def _rows(bench: Bench, names: Iterable[str], failed: list[str]) -> Iterator[Row]:
    """A section that fails does not cost the others their figures."""
    for name in names:
        try:
            yield from SECTIONS[name](bench)
        except Failure as failure:
            failed.append(f"{name}: {failure}")
            yield Row(f"The rest of the section `{name}`", "**failed**")


def _processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), platform.machine())


if __name__ == "__main__":
    main()
