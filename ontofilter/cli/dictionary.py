"""`ontofilter dictionary`: build, describe, search and export dictionaries."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from ontofilter.cli import console
from ontofilter.errors import UsageError

dictionary_argument = click.argument("dictionary", required=False)
dictionary_option = click.option(
    "--dictionary", "dictionaries", multiple=True, metavar="default|DIR", help="The dictionary; may be repeated."
)


@click.group("dictionary")
def command() -> None:
    """Build, describe, search and export dictionaries.

    \b
    Example:
      ontofilter dictionary lookup "breast cancer"
    """


@command.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="The dictionary folder to write.")
@click.option("--under", multiple=True, metavar="ID", help="Keep only this concept and those below; may be repeated.")
@click.option("--type", "type_", metavar="TYPE", help="Give every concept this type.")
@click.option(
    "--data",
    envvar="ONTOFILTER_DATA",
    show_envvar=True,
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    help="A folder with copies of the recipes' files. What it lacks is downloaded.",
)
@click.option("--mirror", metavar="URL", help="Download the recipes' files from here instead of their publishers.")
def build(
    sources: tuple[str, ...],
    output: Path,
    under: tuple[str, ...],
    type_: str | None,
    data: Path | None,
    mirror: str | None,
) -> None:
    """Build a dictionary from terminology files or recipes.

    A SOURCE is a file, a folder, an archive, or the name of a recipe, which downloads the publisher's current
    release. `ontofilter dictionary recipes` lists them.

    \b
    Examples:
      ontofilter dictionary build terms.csv -o my-dictionary
      ontofilter dictionary build go --under GO:0005575 -o components
    """
    from ontofilter.lexicon.build import build_dictionary
    from ontofilter.lexicon.lexicon import Lexicon

    roots = [id.strip() for ids in under for id in ids.split(",")]
    description = build_dictionary(sources, output, under=roots, type=type_, data=data, mirror=mirror)
    Lexicon.open([str(output.absolute())])  # now, so that the first use is quick
    for line in _describe(str(output), description, skipped=True):
        console.say(line)


@command.command()
def recipes() -> None:
    """List the terminologies that `build` can download.

    \b
    Example:
      ontofilter dictionary recipes
    """
    from ontofilter.lexicon.recipes.recipe import load_recipes

    book = load_recipes()
    click.echo(f"{'default':15}{', '.join(book.default)}")
    for name, recipe in book.recipes.items():
        click.echo(f"{name:15}{recipe.title}; {recipe.licence}")


@command.command()
@dictionary_argument
@dictionary_option
@click.option("--json", "as_json", is_flag=True, help="Everything, with hashes and skipped names, as JSON.")
def info(dictionary: str | None, dictionaries: tuple[str, ...], as_json: bool) -> None:
    """Show a dictionary's types, sources, versions and licences.

    \b
    Example:
      ontofilter dictionary info
    """
    from ontofilter.lexicon.lexicon import dictionary_folder
    from ontofilter.lexicon.name_table import read_info

    for name in _chosen(dictionary, dictionaries):
        description = read_info(dictionary_folder(name))
        click.echo(json.dumps(description, indent=1) if as_json else "\n".join(_describe(name, description)))


@command.command()
@click.argument("words", nargs=-1, required=True, metavar="NAME")
@dictionary_option
@click.option("--terms", multiple=True, metavar="FILE", help="A term list or ontology to search too; may be repeated.")
def lookup(words: tuple[str, ...], dictionaries: tuple[str, ...], terms: tuple[str, ...]) -> None:
    """Show the concepts that a name or an identifier matches.

    \b
    Example:
      ontofilter dictionary lookup TNF-α
    """
    from ontofilter.lexicon.lexicon import Lexicon

    lexicon, name = Lexicon.open(dictionaries or ("default",), terms), " ".join(words)
    rows: dict[str | None, tuple[str | None, ...]] = {}
    for entry in sorted(lexicon.lookup(name), key=lambda entry: (entry.name != name, entry.scope)):
        label, how = entry.label, (entry.name, entry.scope.name.lower(), entry.source)
        rows.setdefault(f"{label.id} {label.type}", (label.id, label.type, label.name, *how, " ".join(label.xrefs)))
    for id in lexicon.equivalents(name):
        if found := lexicon.concept(id):
            rows.setdefault(f"{id} {found.type}", (id, found.type, found.name, name, "", "", " ".join(found.xrefs)))
    if not rows:
        click.echo(f"No concept has the name or identifier {name!r}.", err=True)
        return
    table = [("id", "type", "name", "matched", "scope", "source", "xrefs"), *rows.values()]
    terminal = sys.stdout.isatty()
    widths = [max(len(cell or "") + 1 for cell in column) * terminal for column in zip(*table, strict=True)]
    for row in table:
        cells = ((cell or "").ljust(width) for cell, width in zip(row, widths, strict=True))
        click.echo((" " if terminal else "\t").join(cells).rstrip(" "))


@command.command()
@dictionary_argument
@dictionary_option
@click.option("-o", "--output", type=click.Path(path_type=Path, dir_okay=False), help="A .tsv or .tsv.gz file.")
@click.option("--types", metavar="gene,disease", help="Only these types.")
@click.option("--header", is_flag=True, help="Begin with a row of column names.")
def export(
    dictionary: str | None, dictionaries: tuple[str, ...], output: Path | None, types: str | None, header: bool
) -> None:
    """Write every name in OGER's six-column TSV.

    \b
    Example:
      ontofilter dictionary export --types disease -o diseases.tsv
    """
    from ontofilter.lexicon.export import export_terms
    from ontofilter.lexicon.lexicon import dictionary_folder

    folders = [dictionary_folder(name) for name in _chosen(dictionary, dictionaries)]
    wanted = [type.strip() for type in types.split(",")] if types else []
    count = export_terms(folders, None if output == Path("-") else output, wanted, header)
    console.say(f"Wrote {count:,} names.")


def _chosen(argument: str | None, options: tuple[str, ...]) -> list[str]:
    names = [name for name in (argument, *options) if name] or ["default"]
    if "none" in names:
        raise UsageError("name a dictionary: default, or a folder that `dictionary build` wrote")
    return names


def _describe(name: str, description: dict[str, Any], skipped: bool = False) -> Iterator[str]:
    yield f"{name}: {description['names']:,} names of {description['concepts']:,} concepts"
    for type, counts in description["types"].items():
        yield f"  {type:20}{counts['names']:>12,} names{counts['concepts']:>12,} concepts"
    yield "Sources"
    for source in description["sources"]:
        facts = [source.get("title"), source["version"] and f"version {source['version']}", source.get("licence")]
        yield f"  {source['name']}: " + "; ".join([*filter(None, facts), f"{source['names']:,} names read"])
        yield from _skipped(source) if skipped else ()
    if skipped and description.get("skipped"):
        yield "  all sources together:"
        yield from _skipped(description)


def _skipped(description: dict[str, Any]) -> Iterator[str]:
    return (f"    {count:>10,} skipped: {reason}" for reason, count in description["skipped"].items())
