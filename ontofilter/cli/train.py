"""`ontofilter train`"""

from typing import Any

import click

from ontofilter.cli import console
from ontofilter.cli.options import dictionary_options


@click.command("train")
@click.argument("gold", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option("-o", "--output", required=True, type=click.Path(), help="The model folder to write.")
@click.option("--classifier", type=click.Choice(["mlp", "lightgbm"], False), default="mlp", show_default=True)
@click.option("--features", default="default", metavar="SET", help="default, baseline, set1 to set4, or a TOML file.")
@dictionary_options
@click.option("--decisions", multiple=True, type=click.Path(), help="A review file whose decisions are extra examples.")
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, help="The same seed gives the same model.")
def command(gold: tuple[str, ...], output: str, dictionaries: tuple[str, ...], **options: Any) -> None:
    """Train a model on annotated documents, and show its cross-validated scores.

    GOLD is PubTator, BioC, brat or any other annotated format, or a CRAFT or BC2GM folder.

    \b
    Example:
      ontofilter train annotated/ -o my-model --classifier lightgbm
    """
    from ontofilter.api import train
    from ontofilter.training.tuning import score_table

    click.echo(score_table(train(gold, output, dictionary=dictionaries, **options)))
    console.say(f"Wrote the model and its card. Use it with --model {output}")
