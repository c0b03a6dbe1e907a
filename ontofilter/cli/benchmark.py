"""`ontofilter benchmark`"""

from pathlib import Path
from typing import Any

import click


@click.command("benchmark")
@click.argument("name")
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    envvar="ONTOFILTER_DATA",
    show_envvar=True,
    required=True,
    help="A folder of corpora, or a clone of the one corpus.",
)
@click.option("--dev", is_flag=True, help="Score a fifth of the training part in place of the test set, for tuning.")
@click.option(
    "--predictions", type=click.Path(dir_okay=False, path_type=Path), help="Write the filter's mentions here."
)
@click.option("--quick", is_flag=True, help="Score only the full filter, and skip the papers' experiments.")
@click.option("--ablations", is_flag=True, help="Add the CRF without each of its sources of evidence.")
@click.option("--cross-validate", is_flag=True, help="Score the taggers by 5x2 cross-validation on the training part.")
@click.option("--model", metavar="DIR", help="For `default`: score this folder in place of the shipped models.")
@click.option("--dictionary", "dictionaries", multiple=True, metavar="DIR", help="Train with this dictionary.")
def command(name: str, **options: Any) -> None:
    """Train and score by a published protocol.

    NAME is craft, craft-2019, bc2gm, jnlpba, bc5cdr, unseen or default. The results are Markdown tables, with the
    published figures beside ours.

    \b
    Examples:
      ontofilter benchmark craft --data corpora
      ontofilter benchmark bc2gm --data corpora --predictions genes.eval
    """
    from ontofilter.training.benchmarks import Options, benchmark

    for table in benchmark(name, Options(**options)):
        click.echo(table.markdown())
