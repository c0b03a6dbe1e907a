"""Tables with a document a row: exports of literature databases, and users' own."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ontofilter.document import Document
from ontofilter.errors import InputError
from ontofilter.formats.assembly import assemble
from ontofilter.formats.chunk import CHARACTERS, Chunk, Options, Report
from ontofilter.formats.rows import Aliases, Row, column_key, read_table
from ontofilter.formats.sources import Source

COLUMNS = {
    "id": (
        *("id", "pmid", "pubmed id", "medline pmid", "document id", "doc id", "article id", "paper id", "record id"),
        *("pmcid", "identifier", "uid", "cord uid", "accession number", "ut", "doi", "document", "key"),
    ),
    "title": ("title", "article title", "document title", "primary title", "paper title", "ti"),
    "abstract": ("abstract", "abstract text", "abstract note", "ab", "summary"),
    "text": ("text", "full text", "body", "body text", "content", "contents", "sentence", "passage", "paragraph"),
}
_MENTION_COLUMNS = {"document", "start", "end", "text"}
_NO_ABSTRACT = "[No abstract available]"  # Scopus


class Fields(NamedTuple):
    """Where a row has its id, and the kind and position of each passage."""

    id: int | None
    passages: tuple[tuple[str, int], ...]

    @classmethod
    def of(cls, columns: dict[str, int]) -> "Fields":
        kinds = {field: field.partition(" ")[0] for field in columns if field != "id"}
        texts = tuple(("paragraph" if kind == "text" else kind, columns[field]) for field, kind in kinds.items())
        return cls(columns.get("id"), texts)

    def document(self, row: Row, fallback_id: str) -> Document:
        texts = [(kind, text, None) for kind, at in self.passages if (text := row.cell(at)) != _NO_ABSTRACT]
        return assemble(row.cell(self.id) or fallback_id, texts)


def aliases_for(options: Options) -> Aliases:
    """The usual names, but for what the options name."""
    aliases: dict[str, Sequence[str]] = {"id": [options.id_column] if options.id_column else COLUMNS["id"]}
    for number, name in enumerate(options.text_columns):
        kind = next(
            (kind for kind in ("title", "abstract") if column_key(name) in map(column_key, COLUMNS[kind])), "text"
        )
        aliases[f"{kind} {number}"] = [name]
    return aliases if options.text_columns else {**COLUMNS, **aliases}


def check_columns(columns: dict[str, int], names: Sequence[str], options: Options) -> None:
    """Raise ValueError if there is no text, or a column that the options name is missing."""
    keys = set(map(column_key, names))
    found = ", ".join(repr(name[:30]) for name in names[:25])
    for name in filter(None, (options.id_column, *options.text_columns)):
        if column_key(name) not in keys:
            raise ValueError(f"has no column {name!r}, only {found}")
    if keys >= _MENTION_COLUMNS and not options.text_columns:
        raise ValueError("is a table of mentions, without the documents' text; write JSON Lines to keep both")
    if not columns.keys() - {"id"}:
        raise ValueError(f"has no title, abstract or text column among {found}; name one with --text-column")


def cut(source: Source, options: Options) -> Iterator[Chunk]:
    aliases = aliases_for(options)
    table = read_table(source, aliases, aliases.keys() - {"id"})
    top = [table.header] if table.header else list(islice(table.rows, 20))
    if not top:
        return
    if not table.header and not options.text_columns and (body := _id_and_text(top, options)) is not None:
        fields, rows = Fields(0, (("paragraph", 1),)), chain(body, table.rows)
    else:
        try:
            check_columns(table.columns, max(top, key=lambda row: len(row.cells)).cells, options)
        except ValueError as error:
            raise InputError(source.name, str(error)) from None
        fields, rows = Fields.of(table.columns), chain(table.rows)
    width = max(len(row.cells) for row in top)
    batch: list[Row] = []
    size = 0
    try:
        for row in rows:
            batch.append(row)
            size += sum(map(len, row.cells))
            if size > CHARACTERS:
                yield Chunk(source.name, size, _parse, (batch, fields, width, source.stem))
                batch, size = [], 0
    except InputError:
        yield Chunk(source.name, size, _parse, (batch, fields, width, source.stem))
        raise
    yield Chunk(source.name, size, _parse, (batch, fields, width, source.stem))


def _id_and_text(top: list[Row], options: Options) -> list[Row] | None:
    """The rows below any header, if the table is just an id and a text."""
    rows = top[next((at for at, row in enumerate(top) if row.cell(1)), 0) :]
    if (
        not rows[0].cell(1)
        or any(any(row.cells[2:]) or " " in row.cells[0] for row in rows[1:])
        or any(rows[0].cells[2:])
    ):
        return None
    first = rows[0].cells[0]
    if options.id_column:
        return rows[1:] if column_key(first) == column_key(options.id_column) else None
    if re.search(r"\d", first):
        return rows
    return rows[1:] if column_key(first).endswith("id") else None


def _parse(report: Report, rows: list[Row], fields: Fields, width: int, stem: str) -> Iterator[Document]:
    for row in rows:
        if any(row.cells[width:]):
            report.fail("has more cells than the header; is a separator in the text not quoted?", f"row {row.number}")
        else:
            yield fields.document(row, f"{stem}-{row.number}")
