"""Reads BioC, in XML and JSON, with offsets in characters or in UTF-8 bytes."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Struct

from ontofilter.document import Document, Passage, Span
from ontofilter.formats.assembly import Annotator, fits
from ontofilter.formats.chunk import Report
from ontofilter.formats.limits import LONGEST_GAP
from ontofilter.formats.rows import column_key
from ontofilter.formats.xml import Element
from ontofilter.formats.xml_records import Layout

ROOTS = ("collection", "document")
UNIT_KEY, UNIT = "offset_unit", "code points"
_ID_KEYS = (
    "identifier",
    "conceptid",
    "cui",
    "nativeid",
    "originalid",
    "mesh",
    "ncbigene",
    "geneid",
    "organismid",
    "id",
)


class Location(Struct, gc=False):
    offset: int
    length: int


class Annotation(Struct, gc=False):
    id: Any = ""
    infons: dict[str, Any] = {}
    text: str | None = None
    locations: list[Location] = []


class Unit(Struct, gc=False):
    """A passage or a sentence."""

    offset: int = 0
    infons: dict[str, Any] = {}
    text: str | None = None
    sentences: list["Unit"] = []
    annotations: list[Annotation] = []
    relations: Any = ()


class Record(Struct, gc=False):
    id: str | int | None = None
    infons: dict[str, Any] = {}
    passages: list[Unit] = []
    annotations: list[Annotation] = []
    relations: Any = ()


def from_json(value: dict[str, Any], report: Report, fallback_id: str) -> Document:
    return _document(msgspec.convert(value, Record, strict=False), report, fallback_id)


def _from_xml(element: Element, report: Report, stem: str) -> Iterator[Document]:
    unit = _unit(element)
    record = Record(element.findtext("id", "").strip(), unit.infons, unit.sentences, unit.annotations)
    yield _document(record, report, stem)


def _unit(element: Element) -> Unit:
    unit = Unit()
    for child in element:
        tag = child.tag
        if tag == "annotation":
            unit.annotations.append(_annotation(child))
        elif tag == "infon":
            unit.infons[child.get("key", "")] = child.text
        elif tag == "text":
            unit.text = "".join(child.itertext())
        elif tag == "offset":
            unit.offset = _number(child.text)
        elif tag in ("passage", "sentence"):
            unit.sentences.append(_unit(child))
    return unit


def _annotation(element: Element) -> Annotation:
    annotation = Annotation()
    for child in element:
        tag = child.tag
        if tag == "infon":
            annotation.infons[child.get("key", "")] = child.text
        elif tag == "location":
            annotation.locations.append(Location(_number(child.get("offset")), _number(child.get("length"))))
        elif tag == "text":
            annotation.text = child.text
    return annotation


def _number(text: str | None) -> int:
    try:
        return int(text or "")
    except ValueError:
        raise ValueError(f"an offset or length is {text!r}, not a whole number") from None


class _Piece:
    """A unit's text, at its offset in the file and at its start in the document."""

    def __init__(self, unit: Unit, passage: Unit) -> None:
        self.text, self.offset, self.unit, self.passage = unit.text or "", unit.offset, unit, passage
        self.encoded = self.text.encode()
        self.start = 0

    def position(self, offset: int, in_bytes: bool) -> int:
        inside = offset - self.offset
        if in_bytes and inside > 0 and len(self.encoded) > len(self.text):
            inside = len(self.encoded[:inside].decode(errors="ignore")) + max(inside - len(self.encoded), 0)
        return self.start + inside


def _document(record: Record, report: Report, fallback_id: str) -> Document:
    pieces = [
        _Piece(unit, passage)
        for passage in record.passages
        for unit in ([passage] if (passage.text or "").strip() or not passage.sentences else passage.sentences)
    ] or [_Piece(Unit(), Unit())]
    in_bytes = record.infons.get(UNIT_KEY) != UNIT and _counts_bytes(pieces)
    document = _lay_out(fallback_id if record.id in (None, "") else str(record.id), pieces, in_bytes)
    annotator = Annotator(document, report)
    owners = [(record.annotations, pieces)]
    for _, group in groupby(pieces, lambda piece: id(piece.passage)):
        own = list(group)
        passage = own[0].passage
        owners += [(unit.annotations, own) for unit in (passage, *passage.sentences)]
    for annotations, own in owners:
        for annotation in annotations:
            parts = _spans(annotation, own, in_bytes)
            if not fits(document.text, parts, annotation.text):
                other = _spans(annotation, own, not in_bytes)
                parts = other if fits(document.text, other, annotation.text) else parts
            _add(annotator, annotation, parts)
    return annotator.finish()


def _counts_bytes(pieces: list[_Piece]) -> bool:
    """Judge by the annotations, or else by whether the passages follow closely on each other as bytes."""
    if all(piece.text.isascii() for piece in pieces):
        return False
    votes = 0
    for piece in pieces:
        for annotation in piece.unit.annotations if not piece.text.isascii() else ():
            for in_bytes, vote in ((True, 1), (False, -1)):
                votes += vote * fits(piece.text, _spans(annotation, [piece], in_bytes), annotation.text)
    gaps = [after.offset - piece.offset - len(piece.encoded) for piece, after in pairwise(pieces)]
    usual = {gap for gap, piece in zip(gaps, pieces, strict=False) if piece.text.isascii()} or {1}
    return votes > 0 if votes else bool(gaps) and usual.issuperset(gaps)


def _lay_out(id: str, pieces: list[_Piece], in_bytes: bool) -> Document:
    """Keep each piece at its offset where that is possible, with white space between."""
    texts: list[str] = []
    passages: list[Passage] = []
    end = file_end = 0
    current = None
    for piece in pieces:
        gap = piece.offset - file_end
        gap = gap if 0 <= gap <= LONGEST_GAP else int(end > 0)
        piece.start = end + gap
        if not piece.text:
            continue
        texts += [(" " if piece.passage is current else "\n") * gap, piece.text]
        end, file_end = piece.start + len(piece.text), piece.offset + len(piece.encoded if in_bytes else piece.text)
        if piece.passage is current:
            passages[-1].end = end
        else:
            current, infons = piece.passage, piece.passage.infons
            kind = _kind(str(infons.get("type") or "").lower(), not passages or passages[-1].kind == "title")
            label = infons.get("label") or infons.get("section_type")
            passages.append(Passage(kind, piece.start, end, str(label) if label else None))
    return Document(id, "".join(texts), passages, [])


def _kind(type: str, at_top: bool) -> str:
    if type in ("title", "front") and at_top:
        return "title"
    for word, kind in (("caption", "caption"), ("table", "table"), ("title", "heading"), ("heading", "heading")):
        if word in type:
            return kind
    return "abstract" if "abstract" in type else "paragraph"


def _spans(annotation: Annotation, pieces: list[_Piece], in_bytes: bool) -> list[Span]:
    def position(offset: int, end: bool) -> int:
        at = bisect_right(pieces, offset - end, key=attrgetter("offset")) if len(pieces) > 1 else 0
        return pieces[max(at - 1, 0)].position(offset, in_bytes)

    return [(position(at.offset, False), position(at.offset + at.length, True)) for at in annotation.locations]


def _add(annotator: Annotator, annotation: Annotation, parts: list[Span]) -> None:
    infons = {_key(key): str(value) for key, value in annotation.infons.items() if value is not None}
    id = next((infons[key] for key in _ID_KEYS if key in infons), None)
    name = infons.get("name") or infons.get("preferredform")
    if parts and (mention := annotator.add(parts, annotation.text, infons.get("type", ""), id, name)):
        mention.xrefs = tuple(infons["xrefs"].split("|")) if infons.get("xrefs") else ()
        mention.long_form = infons.get("longform")
        with suppress(KeyError, ValueError):
            mention.score = float(infons["score"])


_key = lru_cache(256)(column_key)
cut = Layout((b"document",), 4, _from_xml).cut
