"""`ontofilter filter`"""

from typing import Any

import click

from ontofilter.cli.options import annotate, filter_options, input_options, output_options, worker_options


@click.command("filter")
@input_options
@output_options
@filter_options
@worker_options
def command(**options: Any) -> None:
    """Find concepts, score them and keep the right ones.

    An INPUT holds documents or the output of `candidates`, whose settings then apply here too.

    \b
    Examples:
      ontofilter filter article.xml --types gene,disease -o mentions.tsv
      ontofilter filter baseline/ -o results/ --to parquet --jobs 8
    """
    annotate(options, "filter")
