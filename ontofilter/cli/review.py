"""`ontofilter review`"""

import os
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ontofilter.cli import console
from ontofilter.cli.options import filter_options, given_settings, input_options, running, worker_options

if TYPE_CHECKING:
    from ontofilter.review import Review
    from ontofilter.review.sightings import Sightings

ON_A_TERMINAL = 40  # terms


@click.command("review")
@input_options
@click.option("-o", "--output", type=click.Path(), help="A file: .html, .xlsx, .csv or .tsv.")
@click.option("--to", metavar="html|xlsx|csv|tsv", help="The format, if the extension does not tell.")
@click.option(
    "--order",
    type=click.Choice(["best", "uncertain"], False),
    default="best",
    help="First the best-supported terms, or those where a decision is worth most.  [default: best]",
)
@click.option("--top", type=click.IntRange(1), metavar="N", help="Only the first N undecided terms.")
@click.option("--per-document", is_flag=True, help="Rank the terms within each document.")
@filter_options
@worker_options
def command(
    output: str | None, to: str | None, order: Any, top: int | None, per_document: bool, **options: Any
) -> None:
    """Rank the terms of many documents, for a curator to accept, reject or correct.

    An INPUT holds documents, or the output of `candidates` or `filter`.

    \b
    Examples:
      ontofilter review pubmed/*.xml.gz -o terms.html
      ontofilter review new/ --decisions terms.xlsx --order uncertain -o terms.xlsx
    """
    from ontofilter.decisions import Decisions
    from ontofilter.review import Review
    from ontofilter.review.gather import gather
    from ontofilter.review.output import check_replaceable, review_format

    format = review_format(output, to)
    for_reading = output in (None, "-") and sys.stdout.isatty() and to in (None, "xlsx")
    if output and os.path.exists(output):
        for name in (*options["inputs"], *options["terms"]):
            if os.path.exists(name) and os.path.samefile(name, output):
                raise click.UsageError(f"{output} is also an input; write to another file.")
    decisions = Decisions.read(given_settings(options)["decisions"]) if options["decisions"] else None
    check_replaceable(output, decisions)
    review, changed = Review(order, top or (ON_A_TERMINAL if for_reading else None), per_document, decisions), 0

    def sightings() -> Iterator["Sightings"]:
        nonlocal changed
        for piece in run.pieces():
            changed += piece.changed
            review.settings |= piece.settings
            yield from piece.sightings

    with running(options, "filter", digest=partial(gather, per_document=per_document)) as run:
        review.settings["input"] = ", ".join(Path(name).name for name in run.inputs[:5]) + ", …" * (len(run.inputs) > 5)
        review.fill(sightings())
        console.status("")
        if review.documents or not run.counts["errors"]:
            _show(review) if for_reading else _write(review, output, format)
            console.say(_summary(review, changed))


def _write(review: "Review", output: str | None, format: str) -> None:
    from ontofilter.review.output import WouldLoseWork, write_review

    try:
        write_review(review, output, format)
    except WouldLoseWork as error:  # someone saved it during the run, and neither their work nor ours is to be lost
        beside = Path(error.path).with_stem(f"{Path(error.path).stem}-{time.strftime('%Y%m%d-%H%M%S')}")
        write_review(review, beside, format)
        raise WouldLoseWork(error.path, f"was edited during the run, so the review went to {beside}") from error


def _show(review: "Review") -> None:
    from ontofilter.review.table import terminal_lines

    click.echo("\n".join(terminal_lines(review)))
    console.say("For a list to decide on, add -o terms.html or -o terms.xlsx.")


def _summary(review: "Review", changed: int) -> str:
    def counted(count: int, noun: str) -> str:
        return f"{count:,} {noun}{'s' * (count != 1)}"

    parts = [f"{counted(review.found, 'term')} found, {len(review.terms):,} listed"]
    if review.repeats:
        parts.append(f"{counted(review.repeats, 'repeated citation')} counted once")
    if review.decisions is not None:
        parts.append(f"{counted(len(review.decisions), 'decision')} carried over")
        parts.append(f"decisions changed {counted(changed, 'mention')}")
    return "; ".join(parts) + "."
