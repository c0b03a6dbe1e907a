"""From token columns to the columns that users' results are made of."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from ontofilter.arrays import Array, bounds_of, first_occurrences, run_starts
from ontofilter.columns import Columns
from ontofilter.document import Alternative, Document
from ontofilter.lexicon.candidates import Candidates
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.text.hashing import index_keys
from ontofilter.text.tokens import Tokens

if TYPE_CHECKING:
    from ontofilter.judge import Verdicts

MOST_ALTERNATIVES = 5
DECIMALS = 3


def candidate_columns(documents: Sequence[Document], tokens: Tokens, lexicon: Lexicon, found: Candidates) -> Columns:
    document = tokens.document[found.first]
    offset = tokens.offsets[document]
    start, end = (edge - offset for edge in found.offsets(tokens))
    label, concepts = _numbered(found.concept)
    split = np.flatnonzero(found.gap_first)
    pause = tokens.end[found.gap_first[split] - 1] - offset[split]
    resumption = tokens.start[found.gap_last[split] + 1] - offset[split]
    parts = np.stack([split, start[split], pause, resumption, end[split]], axis=1).tolist()
    spans = {row: ((a, b), (c, d)) for row, a, b, c, d in parts}
    return Columns(documents, document, start, end, label, lexicon.stored_labels(concepts), details={"spans": spans})


def mention_columns(
    documents: Sequence[Document], tokens: Tokens, lexicon: Lexicon, chosen: Sequence[tuple["Verdicts", Array]]
) -> Columns:
    """The spans that each mask picks from its verdicts."""
    picked = [(verdicts, np.flatnonzero(mask)) for verdicts, mask in chosen]
    found = Candidates.concatenate(verdicts.view.chosen.take(spans) for verdicts, spans in picked)
    order = found.text_order(tokens)
    columns = candidate_columns(documents, tokens, lexicon, found.take(order))
    columns.score = np.concatenate([[], *(rounded(verdicts.score[spans]) for verdicts, spans in picked)])[order]
    row_of = np.argsort(order)
    bounds = pairwise(bounds_of(np.array([len(spans) for _, spans in picked], np.int64)))
    for (verdicts, spans), (begin, end) in zip(picked, bounds, strict=True):
        for name, detail in (("alternatives", _alternatives), ("long_form", _long_forms)):
            positions, values = detail(verdicts, spans)
            rows = row_of[begin:end][positions].tolist()
            columns.details.setdefault(name, {}).update(zip(rows, values, strict=True))
    return columns


def rounded(score: Array) -> Array:
    """Scores as users see them, and as thresholds are applied to them."""
    return score.astype(np.float64).round(DECIMALS)


def _numbered(concepts: Array) -> tuple[Array, Array]:
    """Each concept's position among the distinct ones, and those in ascending order."""
    positions = index_keys(concepts.view(np.uint64))[1]
    distinct = concepts[first_occurrences(positions)]
    order, rank = distinct.argsort(), np.empty(len(distinct), np.int64)
    rank[order] = np.arange(len(order))
    return rank[positions], distinct[order]


def _alternatives(verdicts: "Verdicts", spans: Array) -> tuple[Array, list[Any]]:
    """The other concepts, of any type, that the same words could name, the likeliest first."""
    view = verdicts.view
    position, row = view.spans.rows.rows_at(view.spans.first[spans], view.spans.last[spans])
    other = (row != view.choice[spans[position]]) & (view.row_ids[row] != 0)
    other &= (view.spans.rows.cut + view.spans.rows.gap_first)[row] == (view.chosen.cut + view.chosen.gap_first)[
        spans[position]
    ]
    position, row = position[other], row[other]
    order = np.lexsort((-view.link_score[row], -verdicts.score[view.spans.owner[row]], position))
    label, concepts = _numbered(view.spans.rows.concept[row[order]])
    distinct = [Alternative(label.id or "", label.name or "") for label in view.lexicon.labels(concepts)]
    listed = [distinct[number] for number in label.tolist()]
    begin = np.flatnonzero(run_starts(position))
    bounds = pairwise([*begin.tolist(), len(listed)])
    return position[begin], [tuple(listed[a:b][:MOST_ALTERNATIVES]) for a, b in bounds]


def _long_forms(verdicts: "Verdicts", spans: Array) -> tuple[Array, list[Any]]:
    view = verdicts.view
    position = np.flatnonzero(view.definition[spans] >= 0)
    defined, definition = view.proposal.short_forms.definitions, view.definition[spans[position]]
    return position, view.tokens.strings(defined.long_first[definition], defined.long_last[definition])
