"""Build a dictionary folder from files and recipes."""

import difflib
import os
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from ontofilter.errors import InputError, UsageError
from ontofilter.formats.sources import files_under
from ontofilter.lexicon import name_table
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.origin import Origin
from ontofilter.lexicon.recipes.cook import Kitchen
from ontofilter.lexicon.recipes.join import join
from ontofilter.lexicon.recipes.recipe import Recipe, load_recipes
from ontofilter.lexicon.recipes.vague import drop_vague
from ontofilter.lexicon.sources import Report, read_records
from ontofilter.lexicon.sources.gather import gather
from ontofilter.progress import track
from ontofilter.storage import check_replaceable

QUICK, SMALL = 0, 3  # xz presets: users' files can be huge, and the default is shipped


def build_dictionary(
    sources: Sequence[str],
    folder: Path,
    *,
    under: Collection[str] = (),
    type: str | None = None,
    data: Path | None = None,
    mirror: str | None = None,
) -> dict[str, Any]:
    """Build a dictionary from files and recipes' names, and return its description.

    Files are taken as they are. Recipes are pruned and joined; their files come from `data`, or else are downloaded.
    """
    check_replaceable(folder, name_table.KIND)
    recipes, paths = _resolve(sources, folder)
    whole, origins = Report(), list[Origin]()
    manifest: dict[str, Any] = {"under": list(under)}

    def concepts() -> Iterator[Concept]:
        own = (record for path in paths for record in _read(path, bool(under), whole, origins))
        cooked = _cook(recipes, Kitchen(data, mirror, bool(under)), whole, origins) if recipes else ()
        for concept in gather(chain(own, cooked), whole, under):
            concept.type = type or concept.type
            yield concept
        if not whole.read:
            raise InputError(", ".join(sources), "no names are left for a dictionary")
        manifest["sources"] = [origin.description() for origin in origins]
        manifest["skipped"] = dict((+whole.skipped).most_common())

    remaining = concepts()
    first = next(remaining)  # all is read by now, each source with its own progress bar
    tracked = track(chain([first], remaining), "Writing concepts")
    return name_table.write_name_table(folder, tracked, manifest, QUICK if paths else SMALL)


def _resolve(sources: Sequence[str], folder: Path) -> tuple[dict[str, Recipe], list[Path]]:
    """A recipe's name means the recipe, unless a file has it. A folder of that name is written `./name`."""
    book = load_recipes()
    recipes: dict[str, Recipe] = {}
    paths = []
    for source in dict.fromkeys(sources):
        path = Path(source)
        if source in ("default", *book.recipes) and not path.is_file():
            recipes |= {name: book.recipes[name] for name in (book.default if source == "default" else [source])}
        elif source != "-" and not os.path.exists(source):
            close = difflib.get_close_matches(source.lower(), ["default", *book.recipes], 1)
            raise InputError(source, "no such file or recipe" + (f"; did you mean {close[0]}?" if close else ""))
        elif source != "-" and path.resolve().is_relative_to(folder.resolve()):
            raise UsageError(f"{source} would be overwritten, since it is in the output folder; choose another -o")
        else:
            paths.append(path)
    return recipes, paths


def _read(path: Path, hierarchy: bool, whole: Report, origins: list[Origin]) -> Iterator[Concept]:
    origins.append(origin := Origin(path.name, report=Report(headings=whole.headings, replaced=whole.replaced)))
    if (path / f"{name_table.KIND}.json").is_file():
        origin.report.version = name_table.read_info(path)["digest"]
        yield from origin.counted(name_table.read_concepts(path))
        return
    yield from origin.counted(read_records(path, origin.report, hierarchy))
    for file in filter(Path.is_file, files_under(path) if path.is_dir() else [path]):
        origin.note(file)


def _cook(recipes: dict[str, Recipe], kitchen: Kitchen, whole: Report, origins: list[Origin]) -> Iterator[Concept]:
    parts = {}
    for name, recipe in recipes.items():
        origins.append(Origin(name, {"title": recipe.title, "licence": recipe.licence}))
        parts[name] = kitchen.cook(recipe, origins[-1])
    join(parts)
    concepts = list(chain.from_iterable(parts.values()))
    whole.skipped += drop_vague(concepts)
    for concept in concepts:
        concept.parents = []  # matching does not use them
    yield from concepts
    yield from kitchen.links
