"""A batch's mentions in the compact form in which they travel from a worker to the tally."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array
from ontofilter.document import Alternative, Document

Form = tuple[str, str, str | None, str | None, str | None]
form_of = attrgetter("text", "type", "id", "long_form", "name")


class Sightings(NamedTuple):
    sources: Sequence[str]  # the file of each document
    documents: list[Document]  # without mentions
    forms: list[Form]
    alternatives: list[tuple[Alternative, ...]]  # of each form's first mention
    document: Array  # this and the rest have a row for each mention, a document's kept ones before its dropped ones
    form: Array
    start: Array
    end: Array
    score: Array  # 1 for a mention without one
    kept: Array


def sight(documents: Sequence[Document], per_document: bool = False, sources: Sequence[str] = ()) -> list[Sightings]:
    """The sightings of a batch: of the whole, or of each document."""
    sources = sources or [""] * len(documents)
    if per_document:
        return [_sightings([document], [source]) for document, source in zip(documents, sources, strict=True)]
    return [_sightings(documents, sources)]


def _sightings(documents: Sequence[Document], sources: Sequence[str]) -> Sightings:
    lists = [mentions for document in documents for mentions in (document.mentions, document.dropped)]
    mentions = [mention for mentions in lists for mention in mentions]
    in_list = np.repeat(np.arange(len(lists), dtype=np.int32), np.array([*map(len, lists)], np.int64))
    firsts: dict[Form, int] = {}
    first = np.fromiter(map(firsts.setdefault, map(form_of, mentions), range(len(mentions))), np.int64, len(mentions))
    number = np.empty(len(mentions), np.int32)
    number[list(firsts.values())] = np.arange(len(firsts))
    return Sightings(
        sources,
        [Document(document.id, document.text, document.passages, []) for document in documents],
        list(firsts),
        [mentions[row].alternatives for row in firsts.values()],
        in_list // 2,
        number[first],
        np.array([mention.start for mention in mentions], np.int32),
        np.array([mention.end for mention in mentions], np.int32),
        np.array([1.0 if mention.score is None else mention.score for mention in mentions], np.float64),
        in_list % 2 == 0,
    )


def each_citation_once(batches: Iterable[Sightings]) -> Iterator[tuple[Sightings, Array]]:
    """Each batch, and which of its documents count.

    Documents with a title and a number are one citation if they share the number, and the title or the file.
    A version replaces one in the same or the previous batch; further back, the one that was counted stands.
    """
    counted: set[int] = set()
    waiting: list[tuple[Sightings, Array]] = []
    recent: dict[int, tuple[Array, int]] = {}
    for batch in batches:
        counts = np.ones(len(batch.documents), bool)
        latest: dict[int, tuple[Array, int]] = {}
        for position, document in enumerate(batch.documents):
            marks = _citation_marks(document, batch.sources[position])
            if not counted.isdisjoint(marks):
                counts[position] = False
                continue
            for mark in marks:
                if earlier := latest.get(mark) or recent.pop(mark, None):
                    earlier[0][earlier[1]] = False
                latest[mark] = (counts, position)
        counted.update(recent)
        yield from waiting
        waiting, recent = [(batch, counts)], latest
    yield from waiting


def _citation_marks(document: Document, source: str) -> tuple[int, ...]:
    title = document.passages[0] if document.passages else None
    if title is None or title.kind != "title" or not document.id.isdigit():
        return ()
    return hash((document.id, document.text[title.start : title.end])), hash((source, None, document.id))
