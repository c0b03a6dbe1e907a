"""The recipes of `dictionaries/recipes.toml`."""

import datetime
from functools import cache

import msgspec

from ontofilter.resources import data_folder


class File(msgspec.Struct, forbid_unknown_fields=True):
    url: str
    local: list[str] = []  # the names that a copy in a data folder may have instead of the address's own

    @property
    def address(self) -> str:
        return self.url.format(year=datetime.date.today().year)  # MeSH's files are named after their year

    @property
    def name(self) -> str:
        return self.address.rpartition("/")[2]


class Recipe(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    licence: str
    files: list[File]
    prefixes: tuple[str, ...]  # of the concepts to keep
    snapshot: str = ""  # the version of the copies with `snapshot_digest`, where they do not state one
    snapshot_digest: str = ""
    type: str = ""  # where the file's own does not do
    xrefs: tuple[str, ...] = ()  # the prefixes of the cross-references to keep
    rewrite: list[tuple[str, str]] = []  # patterns and their replacements, for every name
    drop: dict[str, str] = {}  # for each reason, a pattern of the names to leave out
    longest: int = 90  # characters in a name
    keep_all: bool = False  # a concept stays even if all its names are dropped, under its preferred one
    add: dict[str, list[str]] = {}  # everyday names that the source lacks


class Recipes(msgspec.Struct, forbid_unknown_fields=True):
    default: list[str]
    recipes: dict[str, Recipe]


@cache
def load_recipes() -> Recipes:
    return msgspec.toml.decode((data_folder("dictionaries") / "recipes.toml").read_bytes(), type=Recipes)
