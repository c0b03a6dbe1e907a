"""`ontofilter convert`"""

from typing import Any

import click

from ontofilter.cli.options import annotate, input_options, output_options, worker_options


@click.command("convert")
@input_options
@output_options
@worker_options
def command(**options: Any) -> None:
    """Write documents in another format, with their annotations.

    \b
    Example:
      ontofilter convert abstracts.nbib -o abstracts.bioc.xml
    """
    annotate(options, None)
