"""Reading and writing documents."""

from ontofilter.formats.chunk import Chunk, Report, Tally
from ontofilter.formats.mention_table import to_frame
from ontofilter.formats.reading import READERS, chunks, read
from ontofilter.formats.writing import WRITERS, open_output, output_format, render, write

__all__ = [
    "READERS",
    "WRITERS",
    "Chunk",
    "Report",
    "Tally",
    "chunks",
    "open_output",
    "output_format",
    "read",
    "render",
    "to_frame",
    "write",
]
