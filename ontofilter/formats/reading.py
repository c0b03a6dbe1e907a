"""From a path to documents, by way of chunks."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches

from ontofilter.document import Document
from ontofilter.errors import InputError, UsageError
from ontofilter.formats import bioc, brat, conll, document_table, jats, json_records, medline, pubmed, pubtator, text
from ontofilter.formats.chunk import Chunk, Options, Tally
from ontofilter.formats.detect import detect
from ontofilter.formats.sources import Source, StrPath, walk

READERS: dict[str, Callable[[Source, Options], Iterator[Chunk]]] = {
    "pubmed": pubmed.cut,
    "jats": jats.cut,
    "bioc-xml": bioc.cut,
    "bioc-json": json_records.cut_stream,
    "pubannotation": json_records.cut_stream,
    "json": json_records.cut_stream,
    "jsonl": json_records.cut_lines,
    "pubtator": pubtator.cut,
    "brat": brat.cut,
    "conll": conll.cut,
    "medline": medline.cut,
    "table": document_table.cut,
    "text": text.cut,
}
SYNONYMS = {
    "txt": "text",
    "nxml": "jats",
    "pxml": "pubmed",
    "pubmed-xml": "pubmed",
    "nbib": "medline",
    "ris": "medline",
}
SYNONYMS |= dict.fromkeys(("csv", "tsv", "xlsx"), "table")
# What lies beside the documents in corpora and in PubMed's and PMC's downloads.
NOT_DOCUMENT = re.compile(
    r"(?i)(?:^|/)(?:readme|licen[cs]e|notice|copying)(?:\.\w+)?$"
    r"|\.(?:conf|a[12]|md5|dtd|xsd|key|copyright|log|pdf|docx?|pptx?|jpe?g|gif|png|tiff?|svg|eps|bmp|mp[34g]|mov|avi|wmv|db|ini)$"
)


def read(
    path: StrPath,
    format: str | None = None,
    *,
    id_column: str | None = None,
    text_columns: Sequence[str] = (),
    on_error: Callable[[InputError], object] | None = None,
    tally: Tally | None = None,
) -> Iterator[Document]:
    """The documents of a file, folder or archive, or of standard input for `-`, read as they are needed.

    A bad file or record raises InputError; with `on_error`, that gets the error and reading goes on.
    A `tally` collects counts, such as that of deleted citations.
    """
    tally = tally or Tally()
    tally.on_error = on_error or tally.on_error
    return _parsed(chunks(path, format, id_column=id_column, text_columns=text_columns), tally)


def _parsed(pieces: Iterable[Chunk], tally: Tally) -> Iterator[Document]:
    for chunk in pieces:
        documents, report = chunk.parse()
        yield from documents
        tally.add(report)


def chunks(
    path: StrPath, format: str | None = None, id_column: str | None = None, text_columns: Sequence[str] = ()
) -> Iterator[Chunk]:
    """The input as pieces that any process can parse. Errors in the input travel in them too."""
    options = Options(id_column, (text_columns,) if isinstance(text_columns, str) else tuple(text_columns))
    return _chunks(path, format_named(format, READERS, SYNONYMS) if format else None, options)


def format_named(name: str, known: Iterable[str], synonyms: dict[str, str]) -> str:
    key, known = name.lower().replace("_", "-"), list(known)
    if (key := synonyms.get(key, key)) in known:
        return key
    hint = "".join(f"; did you mean {close}?" for close in get_close_matches(key, known, 1))
    raise UsageError(f"unknown format {name!r} (choose from {', '.join(known)}){hint}")


def _chunks(path: StrPath, format: str | None, options: Options) -> Iterator[Chunk]:
    pairing, files, skipped = brat.Pairing(), 0, 0
    for source in walk(path):
        files += 1
        if isinstance(source, InputError):
            yield _last(Chunk.of_error(source))
        elif source.member and NOT_DOCUMENT.search(str(source.path)):
            skipped += 1
        else:
            yield from _file_chunks(source, format, options, pairing)
    yield from map(_last, pairing.rest())
    if skipped or not files:
        yield _last(Chunk.of_count(os.fspath(path), "skipped", skipped))


def _file_chunks(source: Source, format: str | None, options: Options, pairing: brat.Pairing) -> Iterator[Chunk]:
    held = None  # one is held back, to mark the last
    try:
        may_be_brat = format in (None, "brat") and brat.partner(source.name)
        if may_be_brat and brat.has_partner(source):
            yield from map(_last, brat.cut(source, options))
            return
        if may_be_brat and source.suffix == ".ann":
            format = "brat"
        elif not source.head:
            raise InputError(source.name, "is empty")
        format = format or detect(source, options)
        if may_be_brat and format in ("brat", "text") and source.member and not os.path.exists(source.name):
            yield from map(_last, pairing.add(source))
            return
        for chunk in READERS[format](source, options):
            if held:
                yield held
            held = chunk
    except InputError as error:
        if held:
            yield held
        held = Chunk.of_error(error)
    yield _last(held or Chunk.of_count(source.name, "documents", 0))


def _last(chunk: Chunk) -> Chunk:
    chunk.last = True
    return chunk
