"""CoNLL: a token a line, with its start, end and IOB2 tag."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ontofilter.document import Document, Mention
from ontofilter.formats.assembly import IN_ORDER
from ontofilter.formats.chunk import Chunk, Report
from ontofilter.formats.limits import LONGEST_GAP
from ontofilter.formats.line_records import cut_lines, one_line, split_lines
from ontofilter.formats.sources import Source

FIRST_LINE = rb"# doc_id = "
_TOKEN = re.compile(r"[\w\u0300-\u036f]+|\S")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n\s*\n")
_ROW = re.compile(r"([^\t]+)\t(\d{1,12})\t\d+\t(?:O|([BIES])-([^\t]+))")


def flatten(mentions: list[Mention], length: int) -> list[Mention]:
    """Of mentions that overlap, the longest; then the one with the higher score; then the first."""
    taken, kept = bytearray(length), []
    for mention in sorted(mentions, key=lambda m: (m.start - m.end, -(m.score or 0))):
        if taken.find(1, mention.start, mention.end) < 0:
            taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)
            kept.append(mention)
    return sorted(kept, key=IN_ORDER)


def render(document: Document) -> str:
    text = document.text
    types = {(m.start, m.end): "_".join(m.type.split()) or "_" for m in flatten(document.mentions, len(text))}
    breaks = {found.end() for found in _SENTENCE_END.finditer(text)} | {passage.start for passage in document.passages}
    lines = [f"# doc_id = {one_line(document.id)}"]
    for start, end in pairwise(sorted({0, len(text)}.union(*types))):
        type = types.get((start, end))
        tag = f"B-{type}" if type else "O"
        for token in _TOKEN.finditer(text, start, end):
            first, last = token.span()
            if first in breaks and tag[0] != "I" and len(lines) > 1:
                lines.append("")
            lines.append(f"{token[0]}\t{first}\t{last}\t{tag}")
            if type:
                tag = f"I-{type}"
    return "\n".join(lines) + "\n\n"


def cut(source: Source, options: object) -> Iterator[Chunk]:
    return cut_lines(source, FIRST_LINE, 3, _parse)


def _parse(report: Report, data: bytes, first_line: int) -> Iterator[Document]:
    documents: list[tuple[str, list[re.Match[str]]]] = []
    for number, line in enumerate(split_lines(data, report), first_line):
        if line.startswith(FIRST_LINE.decode()):
            documents.append((line[len(FIRST_LINE) :].strip(), []))
        elif documents and (row := _ROW.match(line)):
            documents[-1][1].append(row)
        elif line.strip() and not line.startswith("# "):
            report.fail("expected a token, its start, its end and a tag, under a `# doc_id =` line", f"line {number}")
    return (_document(id, rows) for id, rows in documents)


def _document(id: str, rows: list[re.Match[str]]) -> Document:
    """The tokens at their offsets, with spaces between."""
    pieces: list[str] = []
    spans: list[tuple[int, int, str]] = []
    end = 0
    for row in rows:
        token, offset, position, type = row.groups()
        previous, start = end, min(max(int(offset), end), end + LONGEST_GAP)
        pieces.append(" " * (start - end) + token)
        end = start + len(token)
        if position:
            continues = position in "IE" and spans and spans[-1][1:] == (previous, type)
            spans.append((spans.pop()[0] if continues else start, end, type))
    document = Document.from_text("".join(pieces), id)
    document.mentions = [document.mention_at([(start, end)], type) for start, end, type in spans]
    return document
