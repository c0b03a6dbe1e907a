"""Readers of terminologies. The format is recognised from the content."""

from collections.abc import Collection, Iterator

from ontofilter.errors import InputError
from ontofilter.formats.sources import StrPath, sources
from ontofilter.lexicon.concept import Concept
from ontofilter.lexicon.sources import taxonomy
from ontofilter.lexicon.sources.detect import COMPANIONS, reader_for
from ontofilter.lexicon.sources.gather import gather
from ontofilter.lexicon.sources.report import Report

__all__ = ["Report", "read_records", "read_terminology"]


def read_terminology(path: StrPath, under: Collection[str] = (), report: Report | None = None) -> Iterator[Concept]:
    """The live concepts in a file, a folder or an archive, each once; with `under`, only those branches."""
    report = report or Report()
    return gather(read_records(path, report, hierarchy=bool(under)), report, under)


def read_records(path: StrPath, report: Report, hierarchy: bool = False) -> Iterator[Concept]:
    """The records as the files have them, for `gather`. A file of nothing but parents is read only for `hierarchy`."""
    named = False
    for source in sources(path):
        reader = reader_for(source)
        named |= not source.member and reader in COMPANIONS
        if reader is None or (reader is taxonomy.read_nodes and not hierarchy):
            continue
        stem = source.stem
        for record in reader(source, report):
            record.source = stem
            named = named or bool(record.name or record.synonyms)
            yield record
    if not named:
        raise InputError(path, "holds no names")
