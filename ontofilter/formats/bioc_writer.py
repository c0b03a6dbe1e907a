"""Writes BioC, in XML and JSON. Offsets count code points, and each collection and document says so."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import Any

import msgspec

from ontofilter.document import Document, Mention, Passage
from ontofilter.formats.bioc import UNIT, UNIT_KEY, Annotation, Location, Record, Unit

XML_HEADER = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n<collection>\n'
    f'<source>ontofilter</source><date></date><key></key><infon key="{UNIT_KEY}">{UNIT}</infon>\n'
).encode()
XML_FOOTER = b"</collection>\n"
JSON_HEADER = f'{{"source":"ontofilter","date":"","key":"","infons":{{"{UNIT_KEY}":"{UNIT}"}},"documents":[\n'.encode()
JSON_FOOTER = b"\n]}\n"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render_json(document: Document) -> str:
    return msgspec.json.encode(_record(document)).decode()


def render_xml(document: Document) -> str:
    record = _record(document)
    lines = [f"<document><id>{_escape(document.id)}</id>{_infons(record.infons)}"]
    for passage in record.passages:
        text = _escape(passage.text or "")
        lines.append(f"<passage>{_infons(passage.infons)}<offset>{passage.offset}</offset><text>{text}</text>")
        for annotation in passage.annotations:
            places = "".join([f'<location offset="{at.offset}" length="{at.length}"/>' for at in annotation.locations])
            content = f"{_infons(annotation.infons)}{places}<text>{_escape(annotation.text or '')}</text>"
            lines.append(f'<annotation id="{annotation.id}">{content}</annotation>')
        lines.append("</passage>")
    return "\n".join([*lines, "</document>\n"])


def _record(document: Document) -> Record:
    passages = document.passages
    starts = [passage.start for passage in passages]
    owners = [bisect_right(starts, mention.start) - 1 for mention in document.mentions]
    if not passages or any(at < 0 or m.end > passages[at].end for at, m in zip(owners, document.mentions, strict=True)):
        passages, owners = [Passage("paragraph", 0, len(document.text))], [0] * len(owners)
    units = [
        Unit(p.start, {"type": p.kind} | ({"label": p.label} if p.label else {}), document.text[p.start : p.end])
        for p in passages
    ]
    for number, (owner, mention) in enumerate(zip(owners, document.mentions, strict=True), 1):
        units[owner].annotations.append(_annotation(number, mention, document.text))
    return Record(document.id, {UNIT_KEY: UNIT}, units)


def _annotation(number: int, mention: Mention, text: str) -> Annotation:
    infons = {
        "type": mention.type,
        "identifier": mention.id,
        "name": mention.name,
        "xrefs": "|".join(mention.xrefs),
        "score": None if mention.score is None else str(mention.score),
        "long_form": mention.long_form,
    }
    quoted = " ".join(text[start:end] for start, end in mention.spans) if mention.spans else mention.text
    locations = [Location(start, end - start) for start, end in mention.parts]
    return Annotation(str(number), {key: value for key, value in infons.items() if value}, quoted, locations)


def _infons(infons: dict[str, Any]) -> str:
    return "".join(map(_infon, infons, infons.values()))


@lru_cache(1 << 16)
def _infon(key: str, value: str) -> str:
    return f'<infon key="{key}">{_escape(value)}</infon>'


def _escape(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text if text.isprintable() else _NOT_XML.sub(" ", text).replace("\r", "&#13;")
