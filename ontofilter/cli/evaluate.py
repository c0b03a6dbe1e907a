"""`ontofilter evaluate`"""

import json
from pathlib import Path

import click


@click.command("evaluate")
@click.argument("gold", type=click.Path(path_type=Path))
@click.argument("predicted", type=click.Path(path_type=Path, allow_dash=True), default="-")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write the scores here: .md or .json.")
@click.option("--to", "format", type=click.Choice(["markdown", "json"], case_sensitive=False), help="Their format.")
@click.option("--types", multiple=True, metavar="gene,disease", help="Score only these types.")
@click.option("--errors", type=click.Path(path_type=Path), help="List the errors in context here: .tsv, .csv or -.")
@click.option("--curves", type=click.Path(path_type=Path), help="Draw precision-recall curves in this SVG file.")
@click.option(
    "--bootstrap",
    type=click.IntRange(0, 100_000),
    default=0,
    metavar="SAMPLES",
    help="Add 95% intervals from this many samples of the documents, such as 1000.",
)
@click.option(
    "--dictionary",
    "dictionaries",
    multiple=True,
    default=["default"],
    metavar="default|none|DIR",
    help="The source of retired identifiers and cross-references; may be repeated.",
)
def command(
    gold: Path,
    predicted: Path,
    output: Path | None,
    format: str | None,
    types: tuple[str, ...],
    errors: Path | None,
    curves: Path | None,
    bootstrap: int,
    dictionaries: tuple[str, ...],
) -> None:
    """Score predictions against gold annotations.

    Gives precision, recall and F1 by type, for spans and for concepts. GOLD is any annotated format, or a CRAFT or
    BC2GM folder. Without PREDICTED, standard input is read.

    \b
    Examples:
      ontofilter filter gold.pubtator | ontofilter evaluate gold.pubtator
      ontofilter evaluate gold.pubtator found.jsonl --errors errors.tsv --bootstrap 1000
    """
    from ontofilter.evaluation.comparison import Comparison
    from ontofilter.evaluation.mistakes import as_table
    from ontofilter.formats import open_output

    def write(text: str, path: Path | None) -> None:
        with open_output(path, "jsonl", inputs=[gold, predicted]) as put:  # a format without a header or footer
            put(text.encode(errors="replace"))

    if curves and curves.suffix.lower() != ".svg":
        raise click.BadParameter("curves are drawn as SVG, so the name must end in .svg", param_hint="--curves")
    if errors and errors.suffix.lower() not in ("", ".tsv", ".csv", ".txt"):
        raise click.BadParameter("errors are listed in a .tsv or .csv file", param_hint="--errors")
    if output and not format and output.suffix.lower() not in ("", ".md", ".json", ".txt"):
        raise click.BadParameter("scores are written to a .md or .json file", param_hint="--output")
    comparison = Comparison(gold, predicted, list(filter(None, ",".join(types).split(","))), dictionaries)
    if curves:
        write(comparison.svg(), curves)
    if errors:
        write(as_table(comparison.mistakes(), "," if errors.suffix.lower() == ".csv" else "\t"), errors)
    tables = comparison.tables(bootstrap)
    if format == "json" or (not format and output and output.suffix.lower() == ".json"):
        write(json.dumps({table.title: table.records() for table in tables}, indent=1) + "\n", output)
    else:
        write("\n".join(table.markdown() for table in tables), output)
