"""Plain text: a file is a document."""

from collections.abc import Iterator

from ontofilter.document import Document
from ontofilter.formats.chunk import Chunk, Report
from ontofilter.formats.decoding import decode
from ontofilter.formats.sources import Source


def cut(source: Source, options: object) -> Iterator[Chunk]:
    data = source.read()
    yield Chunk(source.name, len(data), _parse, (source.stem, data))


def _parse(report: Report, id: str, data: bytes) -> Iterator[Document]:
    yield Document.from_text(decode(data, report.path), id)
