"""OBO Graphs JSON."""

from collections.abc import Iterator

import msgspec

from ontofilter.errors import InputError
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


class _Graph(msgspec.Struct):
    nodes: list[msgspec.Raw] = []
    edges: list[_Edge] = []
    meta: _Meta | None = None


class _Document(_Graph):
    graphs: list[_Graph] = []


def read(source: Source, report: Report) -> Iterator[Concept]:
    try:
        data = source.stream.read()
        document = msgspec.json.decode(data, type=_Document)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(source.name, f"broken or truncated OBO Graphs JSON ({error})") from error
    classes = "CLASS" if b'"CLASS"' in data else None  # the type is optional
    for graph in document.graphs or [document]:
        report.version = report.version or (graph.meta and graph.meta.version) or ""
        for number, raw in enumerate(graph.nodes, 1):
            try:
                node = msgspec.json.decode(raw, type=_Node)
            except (msgspec.DecodeError, UnicodeError):
                report.fault(source.name, f"node {number}", "is not an OBO Graphs node")
                continue
            if node.type == classes and (concept := term(node.id, _properties(node), report)):
                yield concept
        for edge in graph.edges:
            if local_name(edge.pred) in ("is_a", "subClassOf"):
                yield Concept(curie(edge.sub), "", "", "", parents=[curie(edge.obj)])


def _properties(node: _Node) -> Iterator[tuple[str, str]]:
    meta = node.meta or _Meta()
    yield "label", node.lbl or ""
    yield "deprecated", str(meta.deprecated)
    yield from ((local_name(each.pred), str(each.val or "")) for each in meta.synonyms + meta.basic_property_values)
    yield from (("hasDbXref", str(xref.val)) for xref in meta.xrefs)
