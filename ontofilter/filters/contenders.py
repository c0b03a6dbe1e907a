"""More concepts for the linker to choose from, for the spans that have passed the gate."""

import numpy as np

from ontofilter.arrays import Array, joined
from ontofilter.features.spans import Spans
from ontofilter.lexicon.candidates import distinct, in_order
from ontofilter.lexicon.lexicon import Lexicon, Role
from ontofilter.lexicon.near import near_names
from ontofilter.lexicon.propose import Proposal


def with_contenders(spans: Spans, kept: Array, promising: Array, proposal: Proposal, lexicon: Lexicon) -> Spans:
    """The `kept` spans. A `promising` one without a concept gets near names.

    A gene gets its namesakes, and a row without a concept for any species that the dictionary lacks.
    """
    rows, heads = spans.rows.compress(np.repeat(kept, spans.sizes)), spans.heads.compress(promising)
    if len(unlinked := heads.compress(heads["id"] | heads["gap_first"] | heads["cut"] == 0)):
        rows = joined([rows, near_names(unlinked, proposal, lexicon)])
    namesakes = [matcher.namesakes(rows, lexicon.unlinked) for matcher in lexicon.matchers(Role.DICTIONARY)]
    return Spans(distinct(in_order(rows, *namesakes), len(lexicon.types), as_rivals=True))
