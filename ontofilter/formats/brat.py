"""brat standoff: a .txt file with the text, and an .ann file beside it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from ontofilter.document import Document, Span
from ontofilter.errors import InputError
from ontofilter.formats.assembly import Annotator
from ontofilter.formats.chunk import Chunk, Report
from ontofilter.formats.decoding import decode
from ontofilter.formats.line_records import LINE_BREAKS, one_line, split_lines
from ontofilter.formats.sources import Source, open_source

WAITING_BYTES = 32_000_000  # of an archive's texts, held in case their annotations follow
_ENTITY = re.compile(r"(T\S*)\t(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*) *(?:\t(.*))?$")
_REFERENCE = re.compile(r"N\S*\t\S+ (\S+) (\S+)(?:\t(.*))?")
_LINE = re.compile(f"[^{LINE_BREAKS}]+")


def partner(name: str) -> str | None:
    """The name of the other file of a pair."""
    other = re.sub(r"\.(ann|txt)(?=(\.gz)?$)", lambda found: ".txt" if found[1] == "ann" else ".ann", name)
    return other if other != name else None


def has_partner(source: Source) -> bool:
    other = partner(source.name)
    return other is not None and os.path.isfile(other)


def cut(source: Source, options: object) -> Iterator[Chunk]:
    other = partner(source.name)
    if other is None or not os.path.isfile(other):
        raise InputError(source.name, "brat needs an .ann file and a .txt file of the same name")
    if source.member and source.suffix == ".txt":
        return  # it is read with its annotations
    with open_source(other) as second:
        files = {source.suffix: (source.name, source.read()), second.suffix: (other, second.read())}
    yield _chunk(files[".ann"][0], source.stem, files[".txt"][1], files[".ann"][1])


def _chunk(name: str, id: str, text: bytes, annotations: bytes) -> Chunk:
    return Chunk(name, len(text), _parse, (id, text, annotations))


class Pairing:
    """Brings together the pairs of an archive, whose members come in any order."""

    def __init__(self) -> None:
        self.texts: dict[str, tuple[str, bytes]] = {}
        self.annotations: dict[str, bytes] = {}
        self.size = 0

    def add(self, source: Source) -> Iterator[Chunk]:
        data, other = source.read(), partner(source.name) or ""
        if other in self.texts:
            _, text = self.texts.pop(other)
            self.size -= len(text)
            yield _chunk(source.name, source.stem, text, data)
        elif other in self.annotations:
            yield _chunk(other, source.stem, data, self.annotations.pop(other))
        elif source.suffix == ".ann":
            self.annotations[source.name] = data
        else:
            if source.name in self.texts:  # an archive can hold a name twice
                yield self._release(source.name)
            self.texts[source.name] = source.stem, data
            self.size += len(data)
            while self.size > WAITING_BYTES:
                yield self._release(next(iter(self.texts)))

    def rest(self) -> Iterator[Chunk]:
        yield from map(self._release, list(self.texts))
        for name in self.annotations:
            yield Chunk.of_error(InputError(name, "has no .txt file near it in the archive"))

    def _release(self, name: str) -> Chunk:
        id, text = self.texts.pop(name)
        self.size -= len(text)
        return _chunk(name, id, text, b"") if text else Chunk.of_error(InputError(name, "is empty"))


def _parse(report: Report, id: str, text: bytes, annotations: bytes) -> Iterator[Document]:
    annotator = Annotator(Document.from_text(decode(text, report.path), id), report)
    lines = split_lines(annotations, report)
    references: dict[str, list[tuple[str, str]]] = {}
    for reference in filter(None, map(_REFERENCE.match, lines)):
        references.setdefault(reference[1], []).append((reference[2], reference[3]))
    for number, line in enumerate(lines, 1):
        if entity := _ENTITY.match(line):
            offsets = [int(offset) for offset in re.split("[ ;]", entity[3])]
            parts = _join_lines(annotator.document.text, sorted(zip(offsets[::2], offsets[1::2], strict=True)))
            (concept, name), *others = references.get(entity[1], [("", "")])
            if mention := annotator.add(parts, entity[4], entity[2], concept, name):
                mention.xrefs = tuple(other for other, _ in others)
        elif line.strip() and not re.match(r"[AEMNR*#]\S*\t", line):
            report.fail("not a brat annotation", f"line {number}")
    yield annotator.finish()


def _join_lines(text: str, parts: list[Span]) -> list[Span]:
    """brat cuts a span at each line break; that does not make it discontinuous."""
    joined = parts[:1]
    for start, end in parts[1:]:
        if start > joined[-1][1] and not text[joined[-1][1] : start].strip(LINE_BREAKS):
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return joined


def render(document: Document) -> str:
    """The content of the .ann file."""
    text, lines = document.text, []
    for number, mention in enumerate(document.mentions, 1):
        parts = [found.span() for start, end in mention.parts for found in _LINE.finditer(text, start, end)]
        offsets = ";".join([f"{start} {end}" for start, end in parts or mention.parts])
        quoted = " ".join([text[start:end] for start, end in parts])
        lines.append(f"T{number}\t{_word(mention.type)} {offsets}\t{one_line(quoted)}\n")
        if mention.id:
            lines.append(f"N{number}\tReference T{number} {_word(mention.id)}\t{one_line(mention.name or '')}\n")
    return "".join(lines)


def _word(text: str) -> str:
    return "_".join(text.split()) or "_"


class Folder:
    """Writes pairs of files, under names that stay inside the folder and differ even where case does not count."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.uses: dict[str, int] = {}

    def add(self, id: str, text: str, annotations: str) -> None:
        base = name = re.sub(r"[^\w.+-]|^\.", "_", id).encode()[:200].decode(errors="ignore") or "document"
        while name.casefold() in self.uses:
            self.uses[base.casefold()] += 1
            name = f"{base}-{self.uses[base.casefold()]}"
        self.uses[name.casefold()] = 1
        (self.path / f"{name}.txt").write_bytes(text.encode())
        (self.path / f"{name}.ann").write_bytes(annotations.encode())
