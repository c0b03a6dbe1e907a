"""More concepts for the linker to choose from, for the spans that have passed the gate."""

import numpy as np

from ontofilter.arrays import Array, first_occurrences
from ontofilter.features.spans import Spans
from ontofilter.lexicon.candidates import NEAR, Candidates, Route
from ontofilter.lexicon.concept import Scope
from ontofilter.lexicon.lexicon import Lexicon
from ontofilter.lexicon.near import near_names
from ontofilter.lexicon.phrases import NO_MATCH
from ontofilter.lexicon.propose import GENE, Proposal
from ontofilter.text.hashing import combine, index_keys


def unlinked_rows(spans: Candidates, lexicon: Lexicon, route: Route) -> Candidates:
    """The same spans and types, without a concept."""
    return spans.replace(concept=lexicon.unlinked(spans.type), level=NO_MATCH, scope=len(Scope), routes=route)


def with_contenders(spans: Spans, promising: Array, proposal: Proposal, lexicon: Lexicon) -> Spans:
    """A promising span without a concept gets near names.

    A gene gets its namesakes, and a row without a concept for any species that the dictionary lacks.
    """
    rows, owner = spans.rows, spans.owner
    unlinked = np.flatnonzero(
        (lexicon.ids(spans.heads.concept) == 0) & (spans.heads.gap_first + spans.heads.cut == 0) & promising
    )
    if len(unlinked):
        position, near = near_names(spans.heads.take(unlinked), proposal, lexicon)
        rows, owner = Candidates.concatenate([rows, near]), np.concatenate([owner, unlinked[position]])

    genes = np.flatnonzero(rows.type == GENE)
    genes = genes[lexicon.facts(rows.concept[genes])["taxon"] > 0]
    listed = rows.take(genes)
    one = lexicon.facts(listed.concept)["namesake"].astype(np.int64)
    routes = listed.routes & NEAR | Route.NAMESAKE
    namesakes = [listed.replace(concept=concept, routes=routes) for concept in (one, lexicon.facts(one)["namesake"])]
    rows = Candidates.concatenate([rows, *namesakes, unlinked_rows(listed, lexicon, Route(0))])
    owner = np.concatenate([owner, np.tile(owner[genes], 3)])
    new: Array = np.flatnonzero(first_occurrences(index_keys(combine(owner, rows.concept))[1]) & (rows.concept >= 0))
    return Spans(rows.take(new[owner[new].argsort(kind="stable")]))
