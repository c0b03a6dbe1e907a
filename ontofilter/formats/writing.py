"""The output formats. Any process renders batches into pieces; one process puts the pieces in order."""

import gzip
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, cast

import msgspec

from ontofilter.columns import Columns
from ontofilter.document import Document, batches
from ontofilter.errors import UsageError
from ontofilter.formats import (
    bioc_writer,
    brat,
    conll,
    html,
    json_records,
    mention_table,
    parquet,
    pubannotation,
    pubtator,
    terminal,
)
from ontofilter.formats.reading import format_named
from ontofilter.formats.sources import StrPath
from ontofilter.storage import atomic

Put = Callable[[bytes], None]


class Writer(NamedTuple):
    suffix: str  # empty for a folder
    render: Callable[[Columns], bytes]
    header: bytes = b""
    separator: bytes = b""
    footer: bytes = b""


def _by_document(
    suffix: str, render: Callable[[Document], str], header: bytes = b"", separator: bytes = b"", footer: bytes = b""
) -> Writer:
    def render_all(columns: Columns) -> bytes:
        return separator.join([render(document).encode() for document in columns.to_documents()])

    return Writer(suffix, render_all, header, separator, footer)


def _render_delimited(columns: Columns, separator: str) -> bytes:
    from ontofilter.formats.delimited import render  # and with it numba, which other formats do without

    return render(columns, separator)


def _delimited(suffix: str, separator: str) -> Writer:
    header = separator.join(mention_table.HEADER) + "\n"
    return Writer(suffix, partial(_render_delimited, separator=separator), header.encode())


def _brat_files(columns: Columns) -> bytes:
    return msgspec.msgpack.encode([(doc.id, doc.text, brat.render(doc)) for doc in columns.to_documents()])


WRITERS = {
    "jsonl": Writer(".jsonl", lambda columns: json_records.render(columns.to_documents())),
    "tsv": _delimited(".tsv", "\t"),
    "csv": _delimited(".csv", ","),
    "parquet": Writer(".parquet", parquet.render),
    "bioc-xml": _by_document(".bioc.xml", bioc_writer.render_xml, bioc_writer.XML_HEADER, b"", bioc_writer.XML_FOOTER),
    "bioc-json": _by_document(
        ".bioc.json", bioc_writer.render_json, bioc_writer.JSON_HEADER, b",\n", bioc_writer.JSON_FOOTER
    ),
    "pubtator": _by_document(".pubtator", pubtator.render),
    "brat": Writer("", _brat_files),
    "pubannotation": _by_document(".pubannotation.json", pubannotation.render, b"[\n", b",\n", b"\n]\n"),
    "conll": _by_document(".conll", conll.render),
    "html": _by_document(".html", html.render, html.HEADER, b"", html.FOOTER),
    "table": _by_document(".txt", terminal.render, separator=b"\n"),
}
SYNONYMS = {"bioc": "bioc-xml", "pubannotation-json": "pubannotation"}
SUFFIXES = {writer.suffix: name for name, writer in WRITERS.items() if writer.suffix}
SUFFIXES |= {".xml": "bioc-xml", ".json": "bioc-json", ".ndjson": "jsonl", ".htm": "html"}


def output_format(path: StrPath | None, format: str | None = None) -> str:
    """The format of that name, or else the one that the path's suffix stands for."""
    if format:
        return format_named(format, WRITERS, SYNONYMS)
    if path is None or os.fspath(path) in ("-", os.devnull, "/dev/stdout"):
        return "jsonl"
    name = Path(path).name.lower().removesuffix(".gz")
    for suffix, found in SUFFIXES.items():
        if name.endswith(suffix):
            return found
    raise UsageError(f"{path}: the name does not tell the format; end it in one of {' '.join(SUFFIXES)}, or use --to")


def render(columns: Columns, format: str) -> bytes:
    """A batch as a piece of output."""
    return WRITERS[format].render(columns)


def write(documents: Document | Iterable[Document], path: StrPath, format: str | None = None) -> None:
    """Write documents with their mentions. The file appears whole or not at all; `-` is standard output."""
    format = output_format(path, format)
    with open_output(path, format) as put:
        for batch in batches(documents):
            put(render(Columns.of(batch), format))


@contextmanager
def open_output(path: StrPath | None, format: str, inputs: Iterable[StrPath] = ()) -> Iterator[Put]:
    """Yield a function that takes the pieces in order. Nothing among or inside `inputs` is overwritten."""
    target = None if path is None or os.fspath(path) == "-" else Path(path)
    if format == "brat":
        if target is None:
            raise UsageError("brat output is a folder of files; name it with -o")
        with _brat_folder(target, list(inputs)) as put:
            yield put
        return
    if target:
        _protect([target], inputs)
    with _stream(target) as stream, parquet.sink(stream) if format == "parquet" else _joined(stream, format) as put:
        yield put


def _protect(targets: Iterable[Path], inputs: Iterable[StrPath]) -> None:
    if not (existing := [target for target in targets if target.is_file()]):
        return
    names = [os.fspath(path) for path in inputs]
    names += filter(None, [brat.partner(name) for name in names])
    taken = {_identity(0 if name == "-" else name) for name in names} - {None}
    for target in existing:
        if not taken.isdisjoint(map(_identity, (target, *target.resolve().parents))):
            raise UsageError(f"{target}: is an input, and would be overwritten; choose another output")


def _identity(file: StrPath | int) -> tuple[int, int] | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_dev, status.st_ino


@contextmanager
def _stream(target: Path | None) -> Iterator[IO[bytes]]:
    if target is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif target.is_dir():
        raise UsageError(f"{target}: is a folder, and this format is written to a file")
    elif target.exists() and not target.is_file():  # a pipe or device is written to, not replaced
        with target.open("wb") as stream:
            yield stream
    else:
        with atomic(target) as draft, _create(draft, target.suffix.lower() == ".gz") as stream:
            yield stream


def _create(path: Path, compressed: bool) -> AbstractContextManager[IO[bytes]]:
    return cast(IO[bytes], gzip.GzipFile(path, "wb", compresslevel=3, mtime=0)) if compressed else path.open("wb")


@contextmanager
def _joined(stream: IO[bytes], format: str) -> Iterator[Put]:
    writer, separator = WRITERS[format], b""

    def put(piece: bytes) -> None:
        nonlocal separator
        if piece:
            stream.write(separator)
            stream.write(piece)
            separator = writer.separator

    stream.write(writer.header)
    yield put
    stream.write(writer.footer)


@contextmanager
def _brat_folder(target: Path, inputs: list[StrPath]) -> Iterator[Put]:
    """The files are moved in once all are written. Other files in the folder stay."""
    if target.is_file():
        raise UsageError(f"{target}: is a file, and brat output is a folder")
    home = target if target.is_dir() else target.parent
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=home) as scratch:
        folder = brat.Folder(Path(scratch, "new"))
        folder.path.mkdir()

        def put(piece: bytes) -> None:
            for files in msgspec.msgpack.decode(piece) if piece else ():
                folder.add(*files)

        yield put
        if not target.exists():
            folder.path.rename(target)
            return
        names = os.listdir(folder.path)
        _protect([target / name for name in names], inputs)
        for name in names:
            os.replace(folder.path / name, target / name)
