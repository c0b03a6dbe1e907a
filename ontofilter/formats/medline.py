"""The tagged MEDLINE format that PubMed exports as .nbib or .txt, and RIS, which differs only in its tags."""

import re
from collections.abc import Iterator

from ontofilter.document import Document
from ontofilter.formats.assembly import assemble
from ontofilter.formats.chunk import Chunk, Report
from ontofilter.formats.line_records import cut_lines, split_lines
from ontofilter.formats.sources import Source

FIRST_LINE = rb"(?:PMID- |PMC - |TY  - )"
_FIELD = re.compile(r"([A-Z][A-Z\d ]{3})-(?: |$)")
_TITLES, _ABSTRACTS, _IDS = ("TI", "T1", "BTI"), ("AB", "N2"), ("PMID", "PMC", "AN", "DO", "ID")
_WANTED = {*_TITLES, *_ABSTRACTS, *_IDS, "TY"}


def cut(source: Source, options: object) -> Iterator[Chunk]:
    # A PMC record has a PMID too, so only the tag that opens the file tells where records begin.
    first = re.search(rb"(?m)^" + FIRST_LINE, source.head)
    return cut_lines(source, first[0] if first else FIRST_LINE, 3, _parse)


def _parse(report: Report, data: bytes, first_line: int) -> Iterator[Document]:
    fields: dict[str, list[str]] = {}
    value: list[str] = []
    start, after_blank = first_line, False
    for number, line in enumerate(split_lines(data, report), first_line):
        if field := _FIELD.match(line):
            tag = field[1].rstrip()
            if tag in ("PMID", "PMC", "TY") and (tag in fields or (after_blank and fields.keys() - _IDS)):
                yield from _document(fields, report, start)
                fields, start = {}, number
            value = fields.setdefault(tag, []) if tag in _WANTED else []
            value.append(line[6:].strip())
        else:
            value.append(line.strip())
        after_blank = not line.strip()
    yield from _document(fields, report, start)


def _document(fields: dict[str, list[str]], report: Report, line: int) -> Iterator[Document]:
    def first(tags: tuple[str, ...]) -> str:
        return next((text for tag in tags if (text := " ".join(filter(None, fields.get(tag, ()))))), "")

    if len(fields.get("TI", ())) and not first(_IDS) and "TY" not in fields:
        report.fail("a record has no PMID", f"line {line}")
    elif fields:
        yield assemble(
            first(_IDS) or f"line-{line}", [("title", first(_TITLES), None), ("abstract", first(_ABSTRACTS), None)]
        )
