"""What a worker makes of its documents for a review."""

import warnings
from collections.abc import Sequence
from difflib import get_close_matches
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ontofilter.columns import Columns
from ontofilter.document import TYPES, Document, type_spelling
from ontofilter.errors import OntofilterWarning
from ontofilter.review.sightings import Sightings, sight
from ontofilter.settings import Settings

if TYPE_CHECKING:
    from ontofilter.batch.job import Job

NEED_THE_MODEL = {"model", "dictionaries", "terms"}  # options that make the filter run again on its own output


class Gathered(NamedTuple):
    sightings: list[Sightings]
    changed: int  # mentions, by decisions
    settings: dict[str, str]  # as a review file states them


def gather(job: "Job", files: Sequence[tuple[str, list[Document]]], per_document: bool = False) -> Gathered:
    """Run the filter on the documents that have not been through it, and take the others as they stand."""
    marked = []
    for _, documents in files:
        has_scores = any(document.mentions and document.mentions[0].score is not None for document in documents)
        for document in documents:
            is_done = (document.filtered or has_scores) and not document.settings
            marked.append((is_done and NEED_THE_MODEL.isdisjoint(job.options), document))
    annotated, changed = [], 0
    described: dict[str, str] = {}
    for (is_done, _), alike in groupby(marked, lambda pair: (pair[0], pair[1].settings)):
        documents = [document for _, document in alike]
        settings = job.settings_for(documents[0])
        if is_done:
            columns = _narrowed(documents, settings, job)
            described |= _described(settings, "that of the input", settings.threshold)
        else:
            recognizer = job.recognizer(settings)
            columns = recognizer.annotate(documents, "filter", with_dropped=True)
            described |= _described(settings, Path(settings.model).name, recognizer.threshold)
        annotated += columns.to_documents()
        changed += columns.changed
    sources = [name for name, documents in files for _ in documents]
    return Gathered(sight(annotated, per_document, sources), changed, described)


def _narrowed(documents: list[Document], settings: Settings, job: "Job") -> Columns:
    """The filter's output, under the options that need no scoring."""
    changed, threshold = 0, settings.threshold or 0.0
    recognizer = job.recognizer(settings) if settings.decisions else None
    for document in documents if threshold else ():
        document.dropped = [*document.dropped, *(m for m in document.mentions if (m.score or 0.0) < threshold)]
        document.mentions = [m for m in document.mentions if (m.score or 0.0) >= threshold]
    if recognizer and recognizer.decisions:
        changed = sum(recognizer.decisions.apply(document, recognizer.concept) for document in documents)
    types = {*settings.types, *map(type_spelling, settings.types)}
    for name in sorted(types.difference(TYPES)):  # the input may have types of its own, so this is no error
        if (close := get_close_matches(name, TYPES, 1, 0.8)) and close[0] not in types:
            warnings.warn(f"unknown type {name!r}; did you mean {close[0]}?", OntofilterWarning, stacklevel=2)
    for document in documents if types else ():
        document.mentions = [m for m in document.mentions if m.type in types]
        document.dropped = [m for m in document.dropped if m.type in types]
    columns = Columns.of(documents)
    if settings.overlaps == "longest":
        from ontofilter.filters.overlaps import longest

        columns = columns.take(longest(columns))
    columns.changed = changed
    return columns


def _described(settings: Settings, model: str, threshold: float | None) -> dict[str, str]:
    """Files go by their names alone, since a review is passed around."""

    def names(*paths: str | None) -> str:
        return ", ".join(Path(path).name for path in paths if path)

    described = {
        "model": model,
        "threshold": "" if threshold is None else f"{threshold:g}",
        "dictionaries": names(*settings.dictionaries),
        "term lists": names(*settings.terms),
        "types": ", ".join(settings.types),
        "overlaps": settings.overlaps,
        "decisions": names(settings.decisions),
    }
    return {name: value for name, value in described.items() if value}
