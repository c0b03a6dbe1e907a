"""The table of mentions as Parquet. Pieces travel as Arrow record batches."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from ontofilter.columns import Columns
from ontofilter.formats.mention_table import HEADER, values

GROUP_ROWS = 100_000


def _schema() -> Any:
    import pyarrow

    types = {"start": pyarrow.int64(), "end": pyarrow.int64(), "score": pyarrow.float64()}
    return pyarrow.schema([(name, types.get(name, pyarrow.string())) for name in HEADER])


def render(columns: Columns) -> bytes:
    import pyarrow

    table, schema = values(columns), _schema()
    arrays = [pyarrow.array(table[field.name], field.type, from_pandas=True) for field in schema]
    return bytes(pyarrow.record_batch(arrays, schema=schema).serialize())


@contextmanager
def sink(stream: IO[bytes]) -> Iterator[Callable[[bytes], None]]:
    import pyarrow.parquet

    schema = _schema()
    held: list[Any] = []

    def flush() -> None:
        writer.write_table(pyarrow.Table.from_batches(held, schema))
        held.clear()

    def put(piece: bytes) -> None:
        if piece:
            held.append(pyarrow.ipc.read_record_batch(pyarrow.py_buffer(piece), schema))
        if sum(map(len, held)) >= GROUP_ROWS:
            flush()

    with pyarrow.parquet.ParquetWriter(stream, schema, compression="zstd") as writer:
        yield put
        flush()
