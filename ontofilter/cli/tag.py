"""`ontofilter tag`"""

from typing import Any

import click

from ontofilter.cli.options import annotate, input_options, name_options, output_options, worker_options


@click.command("tag")
@input_options
@output_options
@name_options
@click.option("--votes", type=click.IntRange(1, 4), metavar="N", help="How many taggers must agree.  [default: 2]")
@click.option("--each", is_flag=True, help="Show every span that any tagger reports, with the taggers that do.")
@worker_options
def command(each: bool, **options: Any) -> None:
    """Run the sequence taggers and their vote alone.

    Mentions have a type but no identifier. A type with fewer taggers than --votes needs all of its own.

    \b
    Examples:
      ontofilter tag article.xml --types gene
      ontofilter tag article.xml --each
    """
    annotate(options | {"votes": 0} if each else options, "tag")
