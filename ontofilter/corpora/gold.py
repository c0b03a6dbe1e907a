"""Gold in whatever form the user has it: any annotated format, or a CRAFT or BC2GM folder."""

from collections.abc import Iterable
from pathlib import Path

from ontofilter import formats
from ontofilter.corpora import bc2gm, craft
from ontofilter.corpora.example import Example
from ontofilter.corpora.labels import families, standardise, type_of
from ontofilter.document import Document
from ontofilter.errors import InputError
from ontofilter.formats.sources import StrPath


def read_gold(paths: Iterable[StrPath], format: str | None = None) -> list[Example]:
    """Examples to train on, without the test parts of CRAFT and BC2GM.

    A path is a corpus, which labels only the types that occur in it. Files of one document each, as from `gold/*`,
    are one corpus with the others of their folder.
    """
    examples: list[Example] = []
    singles: dict[Path, dict[tuple[str, str], tuple[Path, Document]]] = {}
    for path in map(Path, paths):
        if is_craft(path):
            corpus = craft.Craft(path)
            examples += corpus.examples(corpus.development(), corpus.ontologies())
        elif parts := _bc2gm_folders(path):
            examples += bc2gm.read_folder(parts[0])
        elif len(documents := list(formats.read(path, format))) == 1 and path.is_file():
            # By id and text, since both files of a brat pair give the same document.
            singles.setdefault(path.parent, {})[documents[0].id, documents[0].text] = path, documents[0]
        else:
            examples += _corpus(path, documents)
    for folder, own in singles.items():
        files, named = zip(*own.values(), strict=True)
        examples += _corpus(folder if len(files) > 1 else files[0], list(named))
    return examples


def read_parts(path: Path) -> list[list[Example]]:
    """All of the gold, in the parts that can be scored on their own: CRAFT's articles, and BC2GM's two sets."""
    if is_craft(path):
        corpus = craft.Craft(path)
        return [[example] for example in corpus.examples(corpus.present(), corpus.ontologies(), protein_ids=True)]
    return list(map(bc2gm.read_folder, _bc2gm_folders(path))) or [_corpus(path, list(formats.read(path)))]


def is_craft(path: Path) -> bool:
    return (path / craft.MARKER).is_dir()


def _bc2gm_folders(path: Path) -> list[Path]:
    """Those of the sets that the path names, the training set first."""
    root = path.parent if path.name == bc2gm.GOLD else path
    inner = ("", "train", "test", "original-data/train", "original-data/test")
    return [root / name for name in inner if (root / name / bc2gm.GOLD).is_file()]


def _corpus(path: Path, documents: list[Document]) -> list[Example]:
    if not (types := frozenset(type_of(mention.type) for document in documents for mention in document.mentions)):
        raise InputError(path, "has no annotations")
    examples = [Example(document, str(path), types, document.id, families=families(document)) for document in documents]
    for document in documents:
        standardise(document)
    return examples
