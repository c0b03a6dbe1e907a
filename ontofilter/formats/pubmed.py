"""PubMed and MEDLINE XML, in the layouts before and since 2017, with book records."""

import re
from collections.abc import Iterator

from ontofilter.document import Document
from ontofilter.formats.assembly import Part, assemble
from ontofilter.formats.chunk import Report
from ontofilter.formats.prose import line
from ontofilter.formats.xml import Element
from ontofilter.formats.xml_records import Layout

ROOTS = (
    "PubmedArticleSet",
    "PubmedBookArticleSet",
    "MedlineCitationSet",
    "BookDocumentSet",
    "PubmedArticle",
    "PubmedBookArticle",
    "MedlineCitation",
    "BookDocument",
)
_START = re.compile(rb"<MedlineCitation[^>]*>\s*<PMID[^>]*>[^<]*</PMID>")


def _trim(record: bytes) -> bytes:
    """Only the PMID, title and abstracts. Authors, headings and the like would take most of the time to parse."""
    start = _START.match(record)
    title, title_end = record.find(b"<ArticleTitle"), record.find(b"</ArticleTitle>")
    if not start or not 0 < title < title_end:
        return record
    kept = [start[0], record[title : title_end + len(b"</ArticleTitle>")]]
    at = start.end()
    while (at := record.find(b"Abstract", at)) > 0:
        tag = b"OtherAbstract" if record.endswith(b"<Other", 0, at) else b"Abstract"
        first = at - len(tag) + len(b"Abstract") - 1
        at += len(b"Abstract")
        if record[first] in b"</":
            end = record.find(b"</%b>" % tag, at)
            if end < 0:
                return record
            at = end + len(tag) + 3
            kept.append(record[first:at])
    return b"".join([*kept, b"</MedlineCitation>"])


def _read(record: Element, report: Report, stem: str) -> Iterator[Document]:
    if record.tag.startswith("Delete"):
        report.counts["deleted"] += len(record)
        return
    pmid, titles, abstract = "", {}, list[Part]()
    for element in record.iter("PMID", "ArticleTitle", "BookTitle", "AbstractText"):
        tag, parent = element.tag, element.getparent()
        if tag == "AbstractText":
            if parent.get("Language", "eng").lower() in ("eng", "en"):
                abstract.append(("abstract", line(element), element.get("Label") or None))
        elif tag != "PMID":
            titles[tag] = line(element)
        elif parent is record:
            pmid = line(element)
    if not pmid:
        raise ValueError("a citation has no PMID")
    yield assemble(pmid, [("title", titles.get("ArticleTitle") or titles.get("BookTitle", ""), None), *abstract])


cut = Layout((b"MedlineCitation", b"BookDocument", b"DeleteCitation", b"DeleteDocument"), 6, _read, _trim).cut
