"""Recognises a file's format from how it begins."""

import io
import re
from itertools import islice

from ontofilter.errors import InputError
from ontofilter.formats import bioc, conll, jats, medline, pubmed, pubtator
from ontofilter.formats.chunk import Options
from ontofilter.formats.document_table import COLUMNS
from ontofilter.formats.rows import SEPARATORS, columns_of
from ontofilter.formats.sources import Source
from ontofilter.formats.xml_records import root_of

XML_ROOTS = {"pubmed": pubmed.ROOTS, "jats": jats.ROOTS, "bioc-xml": bioc.ROOTS}
FIRST_LINES = {"pubtator": pubtator.TITLE_LINE, "medline": medline.FIRST_LINE, "conll": conll.FIRST_LINE}
# A file with one of these suffixes is never plain text: if it is not what it claims to be, it is damaged.
CLAIMS = {
    **dict.fromkeys((".xml", ".nxml", ".pxml"), "XML"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "JSON"),
    ".nbib": "MEDLINE",
    ".pubtator": "PubTator",
    ".xlsx": "a workbook",
    ".zip": "a zip archive",
}


def detect(source: Source, options: Options) -> str:
    head = source.head.lstrip()
    if source.is_workbook:
        return "table"
    if head.startswith(b"%PDF-"):
        raise InputError(source.name, "is a PDF; extract its text first")
    if head.startswith(b"PAR1\x15"):
        raise InputError(source.name, "is Parquet, which is written but not read; use JSON Lines")
    if source.is_binary:
        raise InputError(source.name, "unrecognised format: it holds binary data")
    if head.startswith(b"<") and (format := _xml_format(source, head)):
        return format
    if re.match(rb'(?:\[\s*)*\{\s*["}]|\[\s*\]\s*\Z|\[\s*\[\s*\[', head):
        return "jsonl" if _is_json_lines(head) else "json"
    top = b"\n".join(islice((line for line in head.splitlines() if line.strip()), 5))
    for format, first_line in FIRST_LINES.items():
        if re.search(rb"(?m)^" + first_line, top):
            return format
    if source.suffix in (".jsonl", ".ndjson"):
        return "jsonl"
    if source.suffix in CLAIMS:
        raise InputError(source.name, f"unrecognised format: the content is not {CLAIMS[source.suffix]}")
    if re.match(rb"format-version: ?\d", head):
        raise InputError(source.name, "is an ontology, not a document; give it with --terms")
    return "table" if source.suffix in (".csv", ".tsv") or any(options) or _is_table(top) else "text"


def _xml_format(source: Source, head: bytes) -> str | None:
    root = root_of(head)
    for format, roots in XML_ROOTS.items():
        if root in roots:
            return format
    declared = head.startswith((b"<?xml", b"<!"))
    # Text may begin with a tag, as in "<i>Nos2</i> is".
    enclosed = root and (head.rstrip().endswith(b">") or f"</{root}>".encode() not in head) and source.suffix != ".txt"
    if root and (declared or enclosed or root.lower() == "html"):
        raise InputError(source.name, f"unrecognised XML: the root <{root}> is not that of PubMed, JATS or BioC")
    if declared:
        raise InputError(source.name, "broken or truncated XML (no root element)")
    return None


def _is_json_lines(head: bytes) -> bool:
    first, _, rest = head.partition(b"\n")
    if first.startswith(b"[") or re.search(rb'"(?:documents|PubTator3)"\s*:\s*\[', first):
        return False
    return not rest.strip() or first.rstrip().endswith(b"}") or rest.lstrip(b"\r\n").startswith(b"{")


def _is_table(top: bytes) -> bool:
    """Whether a line near the top names two known columns, or each is an id, a tab and a text."""
    lines = list(io.StringIO(top.decode(errors="replace")))
    for line in lines[:-1]:
        for separator in SEPARATORS:
            cells = line.split(separator)
            columns = columns_of(cells, COLUMNS)
            if len(columns) > 1 and (separator == "\t" or not all(cell.startswith(" ") for cell in cells[1:])):
                return True
    rows = [re.fullmatch(r"(?:\w*id|\w*\d{3}\w*)\t[^\t]+", line, re.IGNORECASE) for line in lines]
    return len(rows) > 1 and all(rows)
