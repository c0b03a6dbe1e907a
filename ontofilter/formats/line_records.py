"""Cuts line-based formats into chunks of whole records."""

import re
from collections.abc import Callable, Iterable, Iterator

from ontofilter.document import Document
from ontofilter.errors import InputError
from ontofilter.formats import limits
from ontofilter.formats.chunk import CHARACTERS, Chunk, Report
from ontofilter.formats.decoding import decode
from ontofilter.formats.sources import Source

LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_BREAK_OR_TAB = re.compile(f"[\t{LINE_BREAKS}]")


def cut_lines(
    source: Source, record_start: bytes, markup: int, parser: Callable[..., Iterable[Document]]
) -> Iterator[Chunk]:
    """Chunks that begin at a line that matches. The parser gets a report, the bytes and their first line's number."""
    last_start = re.compile(rb"(?s:.*)\n(?=%b)" % record_start)
    held, line = bytearray(), 1
    for block in source.blocks(CHARACTERS * markup):
        searched = max(len(held) - 1, 0)
        held += block
        if found := last_start.match(held, searched):
            data = bytes(held[: found.end()])
            held = held[found.end() :]
            yield Chunk(source.name, len(data) // markup, parser, (data, line))
            line += data.count(b"\n")
        elif len(held) > limits.RECORD_BYTES:
            raise InputError(source.name, limits.LONG_RECORD, f"line {line}")
    yield Chunk(source.name, len(held) // markup, parser, (bytes(held), line))


def split_lines(data: bytes, report: Report) -> list[str]:
    """Lines without their ends. Only LF, CRLF and CR end one."""
    text = decode(data, report.path)
    if "\r" in text:
        text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text.split("\n")


def one_line(text: str) -> str:
    """The same length, with a space for each tab and line break."""
    return text if text.isprintable() else _BREAK_OR_TAB.sub(" ", text)
