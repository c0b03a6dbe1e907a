"""Write concepts as the six-column term list of OGER and the Bio Term Hub."""

import gzip
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ontofilter.errors import UsageError
from ontofilter.formats.cells import guard
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.name_table import read_concepts, read_info
from ontofilter.progress import track
from ontofilter.storage import atomic

HEADER = "cui\tresource\toriginal_id\tterm\tpreferred_term\tentity_type\n"


def export_terms(folders: Sequence[Path], path: Path | None, types: Collection[str] = (), header: bool = False) -> int:
    """Write the dictionaries' names to a file or to standard output, and return their number."""
    known = {type for folder in folders for type in read_info(folder)["types"]}
    if unknown := [type for type in types if type not in known]:
        raise UsageError(f"the dictionary has no type {unknown[0]!r}; it has {', '.join(sorted(known))}")
    if path and any(path.resolve().is_relative_to(folder.resolve()) for folder in folders):
        raise UsageError(f"{path} is inside the dictionary; choose another -o")
    concepts = (concept for folder in folders for concept in read_concepts(folder))
    count = 0
    with ExitStack() as stack:
        stream: Any = sys.stdout.buffer
        if path:
            draft = stack.enter_context(atomic(path)) if path.is_file() or not path.exists() else path  # or a pipe
            stream = stack.enter_context(draft.open("wb"))
            if path.suffix == ".gz":
                stream = stack.enter_context(gzip.open(stream, "wb", 6))
        stream.write(HEADER.encode() * header)
        for line in _lines(each for each in track(concepts, "Exporting concepts") if not types or each.type in types):
            stream.write(line.encode())
            count += 1
        stream.flush()
    return count


def _lines(concepts: Iterable[Concept]) -> Iterator[str]:
    """A line for each name. The format has no quoting, and a backslash escapes."""
    for concept in concepts:
        source, id, preferred, type = map(_cell, (concept.source, concept.id, concept.name, concept.type))
        cui = id.removeprefix("UMLS:") if id.startswith("UMLS:") else "CUI-less"
        for name in (preferred, *(_cell(name) for name, _ in concept.synonyms)):
            yield f"{cui}\t{source}\t{id}\t{name}\t{preferred}\t{type}\n"


def _cell(text: str) -> str:
    return guard(" ".join(text.split()), values=False).replace("\\", "\\\\")
