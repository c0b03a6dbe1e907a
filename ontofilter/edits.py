"""Candidates that someone has deleted between `candidates` and `filter`, which proposes them anew."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ontofilter.arrays import Array
from ontofilter.columns import Columns
from ontofilter.document import Document
from ontofilter.lexicon.candidates import span_keys
from ontofilter.settings import Settings
from ontofilter.text.hashing import combine


def from_first_stage(documents: Sequence[Document], settings: Settings) -> list[int]:
    """The documents that list the candidates which these settings give."""

    def first_stage(settings: Settings) -> Settings:
        return replace(settings, threshold=None, decisions=None).with_absolute_paths()

    theirs = {document.settings for document in documents if document.settings}
    alike = {own for own in theirs if first_stage(own) == first_stage(settings)}
    return [number for number, document in enumerate(documents) if document.settings in alike]


def missing_rows(columns: Columns, rows: Array, piped: list[int]) -> Array:
    """Those of some rows that the `piped` documents do not have among their own mentions."""
    documents = columns.documents
    counts = np.bincount(columns.document[rows], minlength=len(documents)).tolist()
    edited = {
        number: {(mention.start, mention.end, mention.id) for mention in documents[number].mentions}
        for number in piped
        if len(documents[number].mentions) < counts[number]
    }
    rows = rows[np.isin(columns.document[rows], list(edited))]
    described = np.stack([columns.document, columns.start, columns.end, columns.label], axis=1)[rows].tolist()
    gone = [(start, end, columns.labels[label].id) not in edited[owner] for owner, start, end, label in described]
    missing: Array = rows[np.array(gone, bool)]
    return missing


def banned_keys(rows: Array) -> Array:
    """Also those without an identifier, or a tagger would bring the span back unlinked."""
    return np.append(_keys(rows, rows["id"]), _keys(rows, 0 * rows["id"]))


def without(rows: Array, banned: Array) -> Array:
    return rows.compress(~np.isin(_keys(rows, rows["id"]), banned)) if len(banned) else rows


def _keys(rows: Array, ids: Array) -> Array:
    return combine(span_keys(rows), ids)
