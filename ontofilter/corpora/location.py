"""Find a corpus in the folder that the user names."""

from pathlib import Path

from ontofilter.errors import InputError
from ontofilter.formats.sources import open_source


def locate(data: Path, corpus: str, marker: str) -> Path:
    """The folder that holds `marker`. `data` is a folder of corpora, its parent, or a clone of the corpus itself."""
    for root in (data / "corpora" / corpus, data / corpus, data):
        for folder in (root, root / "original-data", root / "standoff", root / "data" / corpus):
            if (folder / marker).exists():
                return folder
    raise InputError(data, f"holds no {corpus}/{marker}" if data.is_dir() else "no such folder")


def read_text(path: Path) -> str:
    with open_source(path) as source:
        return source.text()
