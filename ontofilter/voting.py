"""The sequence taggers and their vote, without the filter."""

from collections.abc import Sequence

import numpy as np

from ontofilter.columns import Columns
from ontofilter.document import Document
from ontofilter.errors import ModelError
from ontofilter.filters.steps import run_taggers
from ontofilter.lexicon.candidates import text_order
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.propose import Proposal
from ontofilter.model import Model
from ontofilter.results import DECIMALS, candidate_columns, rounded
from ontofilter.taggers.plan import KINDS
from ontofilter.taggers.spans import Found
from ontofilter.taggers.vote import Vote


def vote_columns(
    documents: Sequence[Document], proposal: Proposal, lexicon: Lexicon, model: Model, votes: int
) -> Columns:
    """The spans that at least `votes` of their type's taggers find, or all of them if it has fewer; for 0, any span."""
    if model.taggers is None:
        raise ModelError(model.folder, "this model has no taggers")
    vote = Vote(run_taggers(model.taggers, proposal, lexicon), proposal.short_forms.definitions)
    found = vote.elected(votes) if votes else _every_span(vote)
    rows = lexicon.unlinked.take(found.type)
    rows["first"], rows["last"] = found.first, found.last
    order = text_order(rows)
    order = order[rows["concept"][order] >= 0]
    columns = candidate_columns(documents, proposal.tokens, lexicon, rows.take(order))
    columns.score, each = rounded(found.confidence[order]), vote.votes(found)
    shown = ({kind: round(value, DECIMALS) for kind, value in each[span].items()} for span in order.tolist())
    columns.details["votes"] = dict(enumerate(shown))
    return columns


def _every_span(vote: Vote) -> Found:
    """Each span that a tagger reports, once, with the highest confidence in it."""
    found = Found.concatenate([vote.spans(kind) for kind in KINDS])
    found = found.take(np.argsort(-found.confidence, kind="stable"))
    return found.take(np.unique(np.stack(found[:3], axis=1), axis=0, return_index=True)[1])
