"""Dictionary matches as the sequence taggers see them: spans and types, without concepts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, run_starts
from ontofilter.lexicon.candidates import Candidates, span_order
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import class_form

CLASSED = 5  # the level after those of `phrases`: a name if numbers and Greek letters count as classes


class Lookup(NamedTuple):
    """A row for each span and type, with its best level and scope, sorted by span."""

    first: Array
    last: Array
    type: Array  # index into `types`
    level: Array
    scope: Array
    key: Array  # the phrase in BioTagger-GM's normal form
    types: tuple[str, ...]

    @classmethod
    def of(cls, tokens: Tokens, matches: Candidates, types: Sequence[str]) -> "Lookup":
        span = span_order(matches.first, matches.last)
        order = np.lexsort(((matches.type << 6 | matches.level << 3 | matches.scope), span))
        best = matches.take(order[run_starts(span[order], matches.type[order])])
        key = tokens.keys(class_form, best.first, best.last)
        return cls(best.first, best.last, best.type, best.level, best.scope, key, tuple(types))
