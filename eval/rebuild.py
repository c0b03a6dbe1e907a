"""Rebuild the shipped models from the corpora: the part-of-speech tagger, then the default model in both forms."""

from pathlib import Path

import click
import msgspec

from ontofilter.cli import console
from ontofilter.corpora.craft import Craft
from ontofilter.corpora.default import default_examples, read_protocol
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.model import SHIPPED
from ontofilter.taggers.part_of_speech import train_part_of_speech
from ontofilter.training.fit import train
from ontofilter.training.recipe import TrainingRecipe
from ontofilter.training.tuning import score_table


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), envvar="ONTOFILTER_DATA", required=True)
def rebuild(data: Path) -> None:
    protocol, craft = read_protocol("default"), Craft(data)
    left_out = {*read_protocol("craft")["test"], *protocol["examples"]["craft"]["non_commercial"]}
    trees = craft.folder / "structural-annotation" / "treebank" / "penn"
    with console.attached():
        train_part_of_speech([trees / f"{id}.tree" for id in craft.development() if id not in left_out])
        examples, _ = default_examples(data, Lexicon.open().equivalents)
        scores = train(examples, SHIPPED, msgspec.convert(protocol["training"], TrainingRecipe))
    for classifier, own in scores.items():
        click.echo(f"{classifier}\n\n{score_table(own)}\n")


if __name__ == "__main__":
    rebuild()
