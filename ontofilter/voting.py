"""The sequence taggers and their vote, without the filter."""

from collections.abc import Sequence

import numpy as np

from ontofilter.columns import Columns
from ontofilter.document import Document
from ontofilter.errors import ModelError
from ontofilter.filters.steps import run_taggers
from ontofilter.lexicon.candidates import Candidates, span_order
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.propose import Proposal
from ontofilter.model import Model
from ontofilter.results import DECIMALS, candidate_columns, rounded
from ontofilter.taggers import Tagging
from ontofilter.taggers.plan import KINDS
from ontofilter.taggers.spans import Found


def vote_columns(
    documents: Sequence[Document], proposal: Proposal, lexicon: Lexicon, model: Model, votes: int
) -> Columns:
    """The spans that at least `votes` of their type's taggers find, or all of them if it has fewer; for 0, any span."""
    if model.taggers is None:
        raise ModelError(model.folder, "this model has no taggers")
    tagging = run_taggers(model.taggers, proposal, lexicon)
    found = tagging.vote(votes) if votes else _every_span(tagging)
    first, last, type = (column.astype(np.int64) for column in (found.first, found.last, found.type))
    concept = lexicon.unlinked(type)
    order = np.argsort(span_order(first, last), kind="stable")
    order = order[concept[order] >= 0]
    columns = candidate_columns(
        documents, proposal.tokens, lexicon, Candidates.of(first, last, concept=concept).take(order)
    )
    columns.score, each = rounded(found.confidence[order]), tagging.votes(found)
    shown = ({kind: round(value, DECIMALS) for kind, value in each[span].items()} for span in order.tolist())
    columns.details["votes"] = dict(enumerate(shown))
    return columns


def _every_span(tagging: Tagging) -> Found:
    """Each span that a tagger reports, once, with the highest confidence in it."""
    found = Found.concatenate([tagging.spans(kind) for kind in KINDS])
    found = found.take(np.argsort(-found.confidence, kind="stable"))
    return found.take(np.unique(np.stack(found[:3], axis=1), axis=0, return_index=True)[1])
