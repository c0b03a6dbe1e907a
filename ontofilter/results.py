"""From candidates to the columns that users' results are made of."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ontofilter.arrays import Array, joined
from ontofilter.columns import Columns, Deferred
from ontofilter.document import Alternative, Document
from ontofilter.lexicon.candidates import LONGEST_CUT, same_span, text_order
from ontofilter.lexicon.lexicon import NOTHING, Lexicon
from ontofilter.machine import compiled
from ontofilter.text.numbering import numbered
from ontofilter.text.tokens import Tokens

if TYPE_CHECKING:
    from ontofilter.judge import Verdicts

MOST_ALTERNATIVES = 5
DECIMALS = 3
Detail = Callable[["Verdicts", Array], dict[int, Any]]  # by position among some spans
_alternative = lru_cache(1 << 14)(Alternative)


def candidate_columns(documents: Sequence[Document], tokens: Tokens, lexicon: Lexicon, rows: Array) -> Columns:
    document, start, end, concept = np.empty((4, len(rows)), np.int64)
    _locate(document, start, end, concept, rows, tokens.table, tokens.offsets)
    label, first = numbered(concept.view(np.uint64))
    order, rank = concept[first].argsort(), np.empty(len(first), np.int64)
    rank[order] = np.arange(len(order))

    def parts() -> dict[int, Any]:
        split = rows["gap_first"].nonzero()[0]
        own, offset = rows.take(split), tokens.offsets[document[split]]
        pause = tokens["end"][own["first"] + own["gap_first"] - 1] - offset
        resumption = tokens["start"][own["first"] + own["gap_last"] + 1] - offset
        edges = (column.tolist() for column in (split, start[split], pause, resumption, end[split]))
        return {row: ((a, b), (c, d)) for row, a, b, c, d in zip(*edges, strict=True)}

    labels = lexicon.stored_labels(concept[first[order]])
    return Columns(documents, document, start, end, rank[label], labels, details={"spans": Deferred(parts)})


@compiled
def _locate(
    document: Array, start: Array, end: Array, concept: Array, rows: Array, tokens: Array, offsets: Array
) -> None:
    for number in range(len(rows)):
        row, owner = rows[number], tokens[rows[number].first].document
        document[number], concept[number] = owner, row.concept
        start[number] = tokens[row.first].start + (row.cut >> 8) - offsets[owner]
        end[number] = tokens[row.last].end - (row.cut & LONGEST_CUT) - offsets[owner]


def mention_columns(
    documents: Sequence[Document], tokens: Tokens, lexicon: Lexicon, chosen: Sequence[tuple["Verdicts", Array]]
) -> Columns:
    """The spans that each mask picks from its verdicts."""
    picked = [(verdicts, mask.nonzero()[0]) for verdicts, mask in chosen]
    found = joined([NOTHING, *(verdicts.view.chosen.take(spans) for verdicts, spans in picked)])
    order = text_order(found)
    columns = candidate_columns(documents, tokens, lexicon, found.take(order))
    columns.score = rounded(np.concatenate([[], *(verdicts.score[spans] for verdicts, spans in picked)])[order])

    def by_row(detail: Detail) -> dict[int, Any]:
        row_of, values = order.argsort().tolist(), dict[int, Any]()
        for verdicts, spans in picked:
            values |= {row_of[position]: value for position, value in detail(verdicts, spans).items()}
            del row_of[: len(spans)]
        return values

    columns.details["alternatives"] = Deferred(partial(by_row, _alternatives))
    columns.details["long_form"] = Deferred(partial(by_row, _long_forms))
    return columns


def rounded(score: Array) -> Array:
    """Scores as users see them, and as thresholds are applied to them."""
    return score.astype(np.float64).round(DECIMALS)


def _alternatives(verdicts: "Verdicts", spans: Array) -> dict[int, Any]:
    """The other concepts, of any type, that the same words could name, the likeliest first."""
    view, found = verdicts.view, np.empty((len(spans), MOST_ALTERNATIVES), np.int64)
    scores = verdicts.score, view.spans.owner, view.link_score
    _best_other_rows(found, spans, view.choice, view.spans.rows, *scores)
    position = (found >= 0).nonzero()[0].tolist()
    labels, alternatives = view.lexicon.labels(view.spans.rows["concept"][found[found >= 0]]), dict[int, Any]()
    for own, label in zip(position, labels, strict=True):
        alternatives[own] = (*alternatives.get(own, ()), _alternative(label.id, label.name or ""))
    return alternatives


@compiled
def _best_other_rows(
    found: Array, spans: Array, choice: Array, rows: Array, score: Array, owner: Array, link_score: Array
) -> None:
    for position in range(len(spans)):
        best, chosen = found[position], choice[spans[position]]
        for rank in range(len(best)):
            best[rank] = -1
        row = chosen
        while row and same_span(rows[row - 1], rows[chosen]):
            row -= 1
        while row < len(rows) and same_span(rows[row], rows[chosen]):
            other = row if 0 < rows[row].id != rows[chosen].id else -1
            for rank in range(len(best)):
                known = best[rank]
                if other >= 0 and (
                    known < 0 or (score[owner[other]], link_score[other]) > (score[owner[known]], link_score[known])
                ):
                    best[rank], other = other, known
            row += 1


def _long_forms(verdicts: "Verdicts", spans: Array) -> dict[int, Any]:
    view = verdicts.view
    definition = view.keys["definition"][spans]
    position = (definition >= 0).nonzero()[0]
    defined = view.proposal.short_forms.definitions.take(definition[position])
    return dict(zip(position.tolist(), view.tokens.strings(defined["long_first"], defined["long_last"]), strict=True))
