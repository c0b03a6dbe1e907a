"""OBO Graphs JSON."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from ontofilter.formats.json_stream import JsonStream
from ontofilter.formats.sources import Source
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.sources.identifiers import curie
from ontofilter.lexicon.sources.ontology import local_name, term
from ontofilter.lexicon.sources.report import Report


class _Value(msgspec.Struct):
    pred: str = "hasSynonym"
    val: str | float | bool | None = None


class _Meta(msgspec.Struct, rename="camel"):
    synonyms: list[_Value] = []
    xrefs: list[_Value] = []
    basic_property_values: list[_Value] = []
    deprecated: bool = False
    version: str | None = None


class _Node(msgspec.Struct):
    id: str
    lbl: str | None = None
    type: str | None = None
    meta: _Meta | None = None


class _Edge(msgspec.Struct, gc=False):
    sub: str = ""
    pred: str = ""
    obj: str = ""


class _Graphs(JsonStream):
    def parts(self, depth: int = 0) -> Iterator[tuple[str, Any]]:
        """Each node, edge and other member of each graph, with its key."""
        if self._peek() != "{" or depth > 1:
            raise self._error("Expecting a graph")
        for _ in self._members("}"):
            key = str(self._value())
            self._expect(":")
            if self._peek() != "[":
                yield key, self._value()
                continue
            for _ in self._members("]"):
                yield from self.parts(depth + 1) if key == "graphs" else [(key, self._value())]


def read(source: Source, report: Report) -> Iterator[Concept]:
    untyped = "CLASS" if not re.search(rb'"(?:CLASS|PROPERTY)"', source.head) else None  # the type is optional
    stream = _Graphs(source)
    for key, part in stream.parts():
        try:
            if key == "nodes":
                node = msgspec.json.decode(msgspec.json.encode(part), type=_Node)  # refuses lone surrogates too
                if (node.type or untyped) == "CLASS" and (concept := term(node.id, _properties(node), report)):
                    yield concept
            elif key == "edges" and local_name((edge := msgspec.convert(part, _Edge)).pred) in ("is_a", "subClassOf"):
                yield Concept(curie(edge.sub), "", "", "", parents=[curie(edge.obj)])
            elif key == "meta" and part:
                report.version = report.version or msgspec.convert(part, _Meta).version or ""
        except (msgspec.ValidationError, UnicodeError):
            report.fault(source.name, f"character {stream.consumed}", f"is not a valid part of a graph's {key}")


def _properties(node: _Node) -> Iterator[tuple[str, str]]:
    meta = node.meta or _Meta()
    yield "label", node.lbl or ""
    yield "deprecated", str(meta.deprecated)
    yield from ((local_name(each.pred), str(each.val or "")) for each in meta.synonyms + meta.basic_property_values)
    yield from (("hasDbXref", str(xref.val)) for xref in meta.xrefs)
