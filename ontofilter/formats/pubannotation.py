"""PubAnnotation JSON. A denotation's object is the type; the concept and score are its attributes."""

from typing import Any

import msgspec
from msgspec import Struct

from ontofilter.document import Document
from ontofilter.formats.assembly import Annotator
from ontofilter.formats.chunk import Report


class Range(Struct, gc=False):
    begin: int
    end: int


class Denotation(Struct, gc=False):
    span: Range | list[Range]
    obj: str
    id: str = ""


class Attribute(Struct, gc=False):
    subj: str
    pred: str
    obj: Any
    id: str = ""


class Track(Struct, gc=False):
    denotations: list[Denotation] = []
    attributes: list[Attribute] = []


class Record(Track, kw_only=True):
    text: str
    sourceid: str | int | None = None
    tracks: list[Track] = []


def from_json(value: dict[str, Any], report: Report, fallback_id: str) -> Document:
    record = msgspec.convert(value, Record, strict=False)
    annotator = Annotator(Document.from_text(record.text, str(record.sourceid or fallback_id)), report)
    for track in (record, *record.tracks):
        attributes = {(attribute.subj, attribute.pred): attribute.obj for attribute in track.attributes}
        for denotation in track.denotations:
            ranges = denotation.span if isinstance(denotation.span, list) else [denotation.span]
            id, name, score = (attributes.get((denotation.id, key)) for key in ("identifier", "name", "score"))
            parts = [(part.begin, part.end) for part in ranges]
            mention = annotator.add(parts, None, denotation.obj, str(id or ""), str(name or ""))
            if mention and isinstance(score, float | int):
                mention.score = float(score)
    return annotator.finish()


def render(document: Document) -> str:
    denotations, attributes = [], list[Attribute]()
    for number, mention in enumerate(document.mentions, 1):
        ranges = [Range(*part) for part in mention.parts]
        denotations.append(Denotation(ranges if mention.spans else ranges[0], mention.type, f"T{number}"))
        for key, value in (("identifier", mention.id), ("name", mention.name), ("score", mention.score)):
            if value is not None:
                attributes.append(Attribute(f"T{number}", key, value, f"A{len(attributes) + 1}"))
    database = "PubMed" if document.id.isdigit() else "PMC" if document.id.startswith("PMC") else "unknown"
    record = {"sourcedb": database, "sourceid": document.id, "text": document.text}
    return msgspec.json.encode(record | {"denotations": denotations, "attributes": attributes}).decode()
