"""Gold in whatever form the user has it: any annotated format, or a CRAFT or BC2GM folder."""

from collections.abc import Iterable
from pathlib import Path

from ontofilter import formats
from ontofilter.corpora import bc2gm, craft
from ontofilter.corpora.example import Example
from ontofilter.corpora.labels import standardise
from ontofilter.errors import InputError
from ontofilter.formats.sources import StrPath


def read_gold(paths: Iterable[StrPath], format: str | None = None, with_test: bool = False) -> list[Example]:
    """Each path is a corpus, which labels only the types that occur in it.

    A corpus folder gives its training part, and its test part too if `with_test`.
    """
    return [example for path in paths for example in _read(Path(path), format, with_test)]


def is_craft(path: Path) -> bool:
    return (path / craft.MARKER).is_dir()


def _read(path: Path, format: str | None, with_test: bool) -> list[Example]:
    if is_craft(path):
        corpus = craft.Craft(path)
        return corpus.examples(corpus.present() if with_test else corpus.development(), corpus.ontologies())
    if (path / bc2gm.GOLD).is_file():
        return bc2gm.read_folder(path)
    if any((path / inner / "train" / bc2gm.GOLD).is_file() for inner in ("", "original-data")):
        parts = ["train", "test"] if with_test else ["train"]
        return [example for part in parts for example in bc2gm.read_part(path, part)]
    documents = list(map(standardise, formats.read(path, format)))
    if not (types := frozenset(mention.type for document in documents for mention in document.mentions)):
        raise InputError(path, "has no annotations")
    return [Example(document, str(path), types, document.id) for document in documents]
