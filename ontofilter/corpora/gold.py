"""Gold in whatever form the user has it: any annotated format, or a CRAFT or BC2GM folder."""

from collections.abc import Iterable
from pathlib import Path

from ontofilter import formats
from ontofilter.corpora import bc2gm, craft
from ontofilter.corpora.example import Example
from ontofilter.corpora.labels import families, standardise, type_of
from ontofilter.errors import InputError
from ontofilter.formats.sources import StrPath


def read_gold(paths: Iterable[StrPath], format: str | None = None) -> list[Example]:
    """Examples to train on. Each path labels only the types that occur in it; a corpus gives its training part."""
    examples = []
    for path in map(Path, paths):
        if is_craft(path):
            corpus = craft.Craft(path)
            examples += corpus.examples(corpus.development(), corpus.ontologies())
        else:
            examples += bc2gm.read_part(path, "train") if _is_bc2gm(path) else _read_files(path, format)
    return examples


def read_parts(path: Path, format: str | None = None) -> list[list[Example]]:
    """All of the gold, in the parts that can be scored on their own: CRAFT's articles, and BC2GM's two sets."""
    if is_craft(path):
        corpus = craft.Craft(path)
        return [[example] for example in corpus.examples(corpus.present(), corpus.ontologies(), protein_ids=True)]
    if _is_bc2gm(path):
        return [bc2gm.read_part(path, part) for part in ("train", "test")]
    return [_read_files(path, format)]


def is_craft(path: Path) -> bool:
    return (path / craft.MARKER).is_dir()


def _is_bc2gm(path: Path) -> bool:
    return any((path / inner / "train" / bc2gm.GOLD).is_file() for inner in ("", "original-data"))


def _read_files(path: Path, format: str | None) -> list[Example]:
    if (path / bc2gm.GOLD).is_file() or (path.name == bc2gm.GOLD and path.is_file()):
        return bc2gm.read_folder(path if path.is_dir() else path.parent)
    documents = list(formats.read(path, format))
    if not (types := frozenset(type_of(mention.type) for document in documents for mention in document.mentions)):
        raise InputError(path, "has no annotations")
    examples = [Example(document, str(path), types, document.id, families=families(document)) for document in documents]
    for document in documents:
        standardise(document)
    return examples
