"""`ontofilter candidates`"""

from typing import Any

import click

from ontofilter.cli.options import annotate, input_options, name_options, output_options, worker_options


@click.command("candidates")
@input_options
@output_options
@name_options
@worker_options
def command(**options: Any) -> None:
    """List every dictionary match, unscored.

    An INPUT is a file, a folder, an archive or - for standard input.

    \b
    Examples:
      ontofilter candidates article.xml -o candidates.tsv
      ontofilter candidates article.xml --terms terms.csv | ontofilter filter
    """
    annotate(options, "candidates")
