"""PubTator: a title line, an abstract line, and a line for each mention or relation."""

import re
from collections.abc import Iterator

from ontofilter.document import Document, Passage
from ontofilter.formats.assembly import Annotator
from ontofilter.formats.chunk import Chunk, Report
from ontofilter.formats.line_records import cut_lines, one_line, split_lines
from ontofilter.formats.sources import Source

TITLE_LINE = rb"[^\t\r\n|]+\|t\|"
_TEXT = re.compile(r"([^\t|]+)\|([ta])\|")
_MENTION = re.compile(r"([^\t]+)\t(\d{1,12})\t(\d{1,12})\t([^\t]*)\t([^\t]*)(?:\t([^\t]*))?")
_FBK_MENTION = re.compile(r"([^\t]+)\tT\d+\t([^\t]+)\t(\d{1,12})\t(\d{1,12})\t([^\t]*)")


def cut(source: Source, options: object) -> Iterator[Chunk]:
    return cut_lines(source, TITLE_LINE, 1, _parse)


def _parse(report: Report, data: bytes, first_line: int) -> Iterator[Document]:
    current: Annotator | None = None
    stray = None  # the id of lines without a title, which are reported once
    for number, line in enumerate(split_lines(data, report), first_line):
        if mention := _MENTION.match(line):
            id, start, end, quoted, type, concept = mention.groups("")
        elif mention := _FBK_MENTION.match(line):
            id, type, start, end, quoted, concept = *mention.groups(), ""
        elif text := _TEXT.match(line):
            id, content = text[1].strip(), line[text.end() :]
            if text[2] == "t" or current is None or current.document.id != id:
                if current:
                    yield current.finish()
                current = Annotator(Document(id, "", [], []), report)
            _append(current.document, content, "title" if text[2] == "t" else "abstract")
            continue
        else:
            if line.strip() and not _is_relation_or_comment(line):
                report.fail("neither a title, an abstract, a mention nor a relation", f"line {number}")
            continue
        if current and current.document.id == id.strip():
            current.add([(int(start), int(end))], quoted, type.strip(), concept.strip())
        elif id != stray:
            stray = id
            report.fail(f"a mention of document {id!r} does not follow that document's text", f"line {number}")
    if current:
        yield current.finish()


def _is_relation_or_comment(line: str) -> bool:
    cells = line.split("\t")
    return line.startswith("#") or (
        len(cells) > 2 and not cells[1].lstrip("-").isdigit() and not cells[2][:1].isspace()
    )


def _append(document: Document, text: str, kind: str) -> None:
    if text:
        document.text += "" if kind == "title" else "\n"
        document.passages.append(Passage(kind, len(document.text), len(document.text) + len(text)))
        document.text += text


def render(document: Document) -> str:
    id, text = one_line(document.id).replace("|", "_").strip() or "_", one_line(document.text)
    end = _title_end(document)
    lines = [f"{id}|t|{text[:end]}\n{id}|a|{text[end + 1 :]}\n"]
    for m in document.mentions:
        lines.append(
            f"{id}\t{m.start}\t{m.end}\t{text[m.start : m.end]}\t{one_line(m.type)}\t{one_line(m.id or '-')}\n"
        )
    return "".join(lines) + "\n"


def _title_end(document: Document) -> int:
    """The first break between passages, or else between lines, that no mention crosses."""
    text = document.text
    for end in (document.passages[0].end if document.passages else 0, text.find("\n")):
        if end >= 0 and text[end : end + 1].isspace() and not any(m.start <= end < m.end for m in document.mentions):
            return end
    return len(text)
