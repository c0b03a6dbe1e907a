"""BioCreative II gene mentions. Offsets count the characters that are not spaces, and the end is inclusive."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ontofilter.corpora.example import Example
from ontofilter.corpora.location import locate, read_text
from ontofilter.document import Document, Mention
from ontofilter.errors import InputError
from ontofilter.formats.assembly import IN_ORDER
from ontofilter.storage import atomic

GOLD, ALTERNATIVES = "GENE.eval", "ALTGENE.eval"
MENTION = re.compile(r"([^|\s]+)\|(\d{1,9}) (\d{1,9})(?:\||$)")
GENES = frozenset({"gene"})


def read_part(data: Path, part: str) -> list[Example]:
    """`train` or `test`."""
    return read_folder(locate(data, "bc2gm", f"{part}/{GOLD}") / part)


def read_folder(folder: Path) -> list[Example]:
    documents = {}
    for file in sorted(folder.glob("*.in")):
        for _, line in _lines(file):
            id, *sentence = line.split(maxsplit=1)
            documents[id] = Document.from_text("".join(sentence), id)
    if not documents:
        raise InputError(folder, f"has {GOLD} but no .in file with the sentences")
    gold = read_mentions(folder / GOLD, documents)
    accepted = read_mentions(folder / ALTERNATIVES, documents) if (folder / ALTERNATIVES).is_file() else {}
    for id, mentions in gold.items():
        documents[id].mentions = mentions
    return [Example(document, "bc2gm", GENES, id, accepted=accepted.get(id, [])) for id, document in documents.items()]


def read_mentions(file: Path, documents: Mapping[str, Document]) -> dict[str, list[Mention]]:
    """The mentions of a file in the official format, by sentence."""
    mentions: dict[str, list[Mention]] = {}
    for number, line in _lines(file):
        if not (fields := MENTION.match(line)):
            raise InputError(file, "expected SENTENCE|START END|TEXT", f"line {number}")
        id, first, last = fields[1], int(fields[2]), int(fields[3])
        if id not in documents:
            raise InputError(file, f"there is no sentence {id}", f"line {number}")
        places = [place for place, character in enumerate(documents[id].text) if not character.isspace()]
        if not first <= last < len(places):
            raise InputError(file, f"the offsets lie outside sentence {id}", f"line {number}")
        mentions.setdefault(id, []).append(documents[id].mention_at([(places[first], places[last] + 1)], "gene"))
    return {id: sorted(own, key=IN_ORDER) for id, own in mentions.items()}


def write_mentions(documents: Iterable[Document], file: Path) -> None:
    """The genes, in the official format. It has no way to write a discontinuous one."""
    with atomic(file) as draft, draft.open("w", encoding="utf-8") as out:
        for document in documents:
            for start, end in sorted({(m.start, m.end) for m in document.mentions if m.type == "gene" and not m.spans}):
                first, after = (len("".join(document.text[:offset].split())) for offset in (start, end))
                out.write(f"{document.id}|{first} {after - 1}|{document.text[start:end]}\n")


def _lines(file: Path) -> Iterator[tuple[int, str]]:
    lines = (line.strip() for line in re.split(r"\r\n?|\n", read_text(file)))
    return ((number, line) for number, line in enumerate(lines, 1) if line)
