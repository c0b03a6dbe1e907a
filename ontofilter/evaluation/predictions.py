"""Read predictions: annotated documents, or a list of mentions whose texts only the gold has."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ontofilter import formats
from ontofilter.corpora import bc2gm
from ontofilter.corpora.gold import is_craft, read_parts
from ontofilter.corpora.labels import standardise
from ontofilter.document import Document
from ontofilter.errors import InputError
from ontofilter.formats.assembly import fits
from ontofilter.formats.cells import unguard
from ontofilter.formats.rows import read_table
from ontofilter.formats.sources import Source, open_source

COLUMNS = {name: [name] for name in ("document", "start", "end", "text", "type", "id", "score")}
NEEDED = ("document", "start", "end", "type")
TABLE_SUFFIXES = (".tsv", ".csv", ".xlsx", ".xls", ".ods")


def read_predictions(path: Path, gold: Mapping[str, Document]) -> tuple[list[Document], bool]:
    """The documents, and whether the file has every one that was processed, with or without mentions."""
    if is_craft(path):
        return [example.document for part in read_parts(path) for example in part], True
    if path.suffix.lower() == ".parquet" and path.is_file():
        return _from_rows(str(path), _parquet_rows(path), gold), False
    if path.is_file() and not path.name.lower().endswith((".zip", ".tar", ".tgz", ".tar.gz")):
        with open_source(path) as source:
            if source.head and source.suffix in TABLE_SUFFIXES:
                return _from_rows(source.name, _table_rows(source), gold), False
            is_official = bc2gm.MENTION.match(source.head[:1000].decode(errors="replace").strip())
        if is_official:
            mentions = bc2gm.read_mentions(path, gold)
            return [Document(id, gold[id].text, [], own) for id, own in mentions.items()], False
    return list(map(standardise, formats.read(path))), True


def _table_rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    table = read_table(source, COLUMNS, required=["start"])
    if absent := [name for name in NEEDED if name not in table.columns]:
        raise InputError(source.name, f"a table of mentions needs the column {absent[0]!r}")
    for row in table.rows:
        yield row.number, [unguard(row.cell(table.columns.get(name))) for name in COLUMNS]


def _parquet_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    import pyarrow.parquet

    try:
        rows = pyarrow.parquet.read_table(path, columns=list(COLUMNS)).to_pylist()
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(path, f"is not a Parquet table with the columns {', '.join(COLUMNS)}") from error
    return enumerate((["" if cell is None else str(cell) for cell in row.values()] for row in rows), 1)


def _from_rows(name: str, rows: Iterable[tuple[int, list[str]]], gold: Mapping[str, Document]) -> list[Document]:
    documents: dict[str, Document] = {}
    for number, (id, start, end, text, type, concept, score) in rows:
        if id not in documents:
            documents[id] = Document(id, gold[id].text if id in gold else "", [], [])
        document, place = documents[id], f"row {number}"
        try:
            mention = document.mention_at([(int(start.removesuffix(".0")), int(end.removesuffix(".0")))], type, concept)
            mention.score = float(score.replace(",", ".")) if score else None
        except ValueError as error:
            raise InputError(name, "start, end and score must be numbers", place) from error
        if id in gold and not fits(document.text, mention.parts, text):
            cause = f"the gold text of document {id!r} has {mention.text!r} at {start}-{end}, not {text!r}"
            raise InputError(name, cause, place)
        document.mentions.append(mention)
    return list(map(standardise, documents.values()))
