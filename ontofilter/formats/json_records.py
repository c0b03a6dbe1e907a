"""Documents in JSON, a line each or in lists and collections: our own, BioC, PubAnnotation and flat records."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any

import msgspec

from ontofilter.document import Document
from ontofilter.errors import InputError
from ontofilter.formats import bioc, pubannotation
from ontofilter.formats.assembly import IN_ORDER, fits
from ontofilter.formats.chunk import CHARACTERS, Chunk, Options, Report
from ontofilter.formats.decoding import decode
from ontofilter.formats.document_table import Fields, aliases_for, check_columns
from ontofilter.formats.json_stream import COLLECTION_KEYS, JsonStream
from ontofilter.formats.rows import Row, columns_of
from ontofilter.formats.sources import Source

_OWN = msgspec.json.Decoder(Document)


def cut_lines(source: Source, options: Options) -> Iterator[Chunk]:
    markup = 1 if b'"mentions":[{' not in source.head else 8 if b'"score":' in source.head else 20  # for candidates
    line = 1
    for block in source.blocks(CHARACTERS * markup):
        yield Chunk(source.name, len(block) // markup, _parse_lines, (block, line, source.stem, options))
        line += block.count(b"\n")


def cut_stream(source: Source, options: Options) -> Iterator[Chunk]:
    batch: list[tuple[int, Any]] = []
    stream, number, reached = JsonStream(source), 1, 0

    def chunk() -> Chunk:
        return Chunk(source.name, (stream.consumed - reached) // 4, _parse_values, (batch, source.stem, options))

    try:
        for value in stream.records():
            batch.append((number, value))
            number += 1
            if stream.consumed - reached > CHARACTERS:  # parsed JSON is many times larger
                yield chunk()
                batch, reached = [], stream.consumed
    except InputError:
        yield chunk()
        raise
    yield chunk()


def _parse_lines(report: Report, data: bytes, first_line: int, stem: str, options: Options) -> Iterator[Document]:
    for number, line in enumerate(data.split(b"\n"), first_line):
        try:
            if (document := _own(line)) and not any(options):
                yield _checked(document)
            elif line.strip():
                yield from _documents(json.loads(decode(line, report.path)), report, f"{stem}-{number}", options)
        except json.JSONDecodeError as error:
            report.fail(f"broken or truncated JSON ({error.msg.removesuffix(' at')})", f"line {number}")
        except (ValueError, RecursionError, InputError) as error:
            report.fail(_cause(error), f"line {number}")


def _own(line: bytes) -> Document | None:
    """The quick way for our own output."""
    try:
        return _OWN.decode(line)
    except ValueError:
        return None


def _parse_values(report: Report, values: list[tuple[int, Any]], stem: str, options: Options) -> Iterator[Document]:
    for number, value in values:
        try:
            yield from _documents(value, report, f"{stem}-{number}", options)
        except (ValueError, RecursionError) as error:
            report.fail(_cause(error), f"record {number}")


def _cause(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "holds half of a surrogate pair, which is not a character"
    if isinstance(error, RecursionError):
        return "JSON is nested too deeply"
    return error.cause if isinstance(error, InputError) else str(error)


def _documents(value: Any, report: Report, fallback_id: str, options: Options) -> Iterator[Document]:
    if not isinstance(value, dict):
        raise ValueError("expected a JSON object")
    for key in COLLECTION_KEYS:
        if isinstance(value.get(key), list):
            for member in value[key]:
                yield from _documents(member, report, fallback_id, options)
            return
    if "mentions" in value and "text" in value and not any(options):
        document = _completed(value, fallback_id)
    elif "passages" in value and "text" not in value:
        document = bioc.from_json(value, report, fallback_id)
    elif "text" in value and not value.keys().isdisjoint(("denotations", "tracks", "sourceid")):
        document = pubannotation.from_json(value, report, fallback_id)
    else:
        fields = _fields(tuple(value), options.id_column, tuple(options.text_columns))
        document = fields.document(Row(0, [_cell(cell) for cell in value.values()]), fallback_id)
    msgspec.json.encode(document)  # fails now, not when it is written, if an escape made half a character
    yield document


@lru_cache(256)
def _fields(names: tuple[str, ...], id_column: str | None, text_columns: tuple[str, ...]) -> Fields:
    options = Options(id_column, text_columns)
    columns = columns_of(names, aliases_for(options))
    check_columns(columns, names, options)
    return Fields.of(columns)


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(filter(None, map(_cell, value)))
    if isinstance(value, dict):
        return _cell(value["text"] if "text" in value else list(value.values()))
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # pandas writes a column of ids so, once one is missing
    return "" if value is None or value != value else str(value)


def _completed(value: dict[str, Any], fallback_id: str) -> Document:
    """Our own form, as other programs write it: with only the fields that cannot be derived."""
    text, mentions = value["text"], value["mentions"]
    if not isinstance(text, str) or not isinstance(mentions, list):
        raise ValueError("expected a string in `text` and a list in `mentions`")
    blank = {"text": "", "id": None, "name": None, "xrefs": ()}
    whole = {"passages": [{"kind": "paragraph", "start": 0, "end": len(text)}]} | value
    whole["id"] = _cell(value.get("id")) or fallback_id
    whole["mentions"] = [blank | mention if isinstance(mention, dict) else mention for mention in mentions]
    document = msgspec.convert(whole, Document)
    for mention in document.mentions:
        mention.text = mention.text or text[mention.start : mention.end]
    return _checked(document)


def _checked(document: Document) -> Document:
    text, length = document.text, len(document.text)
    edges = [0, *(edge for passage in document.passages for edge in (passage.start, passage.end)), length]
    if any(earlier > later for earlier, later in pairwise(edges)):
        raise ValueError("passages overlap, are out of order or lie outside the text")
    if text and not document.passages:
        document.passages = Document.from_text(text).passages
    for m in (*document.mentions, *document.dropped):
        if (
            not 0 <= m.start < m.end <= length
            or text[m.start : m.end] != m.text
            or (m.spans and not fits(text, m.spans, None))
        ):
            raise ValueError(f"the mention {m.text[:50]!r} is not at {m.start}-{m.end} of the text")
    document.mentions.sort(key=IN_ORDER)
    return document


def render(documents: list[Document]) -> bytes:
    data = msgspec.json.Encoder().encode_lines(documents)
    # JSON may hold these as they are, but many programs take them for line ends.
    for character in "\x85\u2028\u2029":
        if any(character in document.text for document in documents):
            data = data.replace(character.encode(), b"\\u%04x" % ord(character))
    return data
