"""JATS and the NLM journal formats before it, as PubMed Central and publishers use them."""

from collections.abc import Iterator

from ontofilter.document import Document
from ontofilter.formats.assembly import Part, assemble
from ontofilter.formats.chunk import Report
from ontofilter.formats.prose import LANGUAGE, line, name_of, passages
from ontofilter.formats.xml import Element
from ontofilter.formats.xml_records import Layout

ROOTS = ("article", "pmc-articleset", "articles", "OAI-PMH")


def _read(article: Element, report: Report, stem: str) -> Iterator[Document]:
    if not any(name_of(child) in ("front", "body") for child in article):
        raise ValueError("<article> has neither <front> nor <body>, so it is not JATS")
    ids = {id.get("pub-id-type"): line(id) for id in article.iterfind("{*}front/{*}article-meta/{*}article-id")}
    pmc = ids.get("pmc") or ids.get("pmcid")
    id = f"PMC{pmc.removeprefix('PMC')}" if pmc else ids.get("pmid") or ids.get("doi") or stem
    yield assemble(id, _parts(article))


def _parts(element: Element) -> Iterator[Part]:
    for child in element:
        name = name_of(child)
        if name in ("front", "front-stub", "article-meta", "title-group"):
            yield from _parts(child)
        elif name in ("article-title", "subtitle"):
            yield "title", line(child), None
        elif name in ("body", "back", "floats-group", "floats-wrap"):
            yield from passages(child, "paragraph")
        elif _is_english(child, unless_stated=name != "trans-abstract"):
            if name in ("abstract", "trans-abstract"):
                yield from passages(child, "abstract")
            elif name in ("sub-article", "response"):
                yield from (
                    ("heading" if kind == "title" else kind, text, label) for kind, text, label in _parts(child)
                )


def _is_english(element: Element, unless_stated: bool) -> bool:
    language = element.get(LANGUAGE)
    return bool(language.lower().startswith("en")) if language else unless_stated


cut = Layout((b"article",), 3, _read).cut
