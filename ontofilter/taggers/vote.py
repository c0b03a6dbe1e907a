"""Each tagger's corrected output, and the spans on which enough of them agree."""

import numpy as np

from ontofilter.arrays import Array
from ontofilter.taggers.plan import KINDS
from ontofilter.taggers.postprocessing import PostProcessor
from ontofilter.taggers.spans import Found, SpanIndex
from ontofilter.taggers.tagging import THRESHOLDS, Tagging


class Vote:
    """Every `type` indexes the tagging's `types`."""

    def __init__(self, tagging: Tagging, definitions: Array) -> None:
        self._type, self._kind, self._voters = tagging.type_of, tagging.kind_of, tagging.voters
        columns = (tagging.lattice[field].astype(np.int64) for field in ("first", "last", "tagger"))
        lattice = Found._make([*columns, tagging.lattice["confidence"].copy()])
        self._plain = lattice.take(lattice.confidence >= THRESHOLDS[self._kind[lattice.type]]).best_apart()
        self._mended = PostProcessor(tagging.tokens, definitions, lattice)(self._plain)

        both = Found.concatenate([lattice, self._mended])
        self._index = SpanIndex(both.first, both.last, self._type[both.type])
        considered, voted = np.split(self._index.numbers, [len(lattice.first)])
        self._beliefs, self._votes = np.zeros((2, len(self._index.example), len(KINDS)), np.float32)
        self._beliefs[considered, self._kind[lattice.type]] = lattice.confidence
        self._votes[voted, self._kind[self._mended.type]] = self._mended.confidence
        self._count = np.bincount(voted, minlength=len(self._votes))
        pool = both.take(self._index.example)
        self._pool = pool._replace(type=self._type[pool.type])

    def spans(self, kind: str, postprocessed: bool = True) -> Found:
        """The output of the taggers of one kind."""
        found = self._mended if postprocessed else self._plain
        found = found.take(self._kind[found.type] == list(KINDS).index(kind))
        return _in_order(found._replace(type=self._type[found.type]))

    def elected(self, minimum: int = 2) -> Found:
        """The spans that `minimum` taggers report, or all where a type has fewer. Of two that overlap, the one with
        more votes and then the higher mean confidence stays."""
        voters = self._voters[self._pool.type]
        elected = self._count >= np.clip(minimum, 1, voters)
        found = self._pool._replace(confidence=np.maximum(self._beliefs, self._votes).sum(axis=1) / voters).take(
            elected
        )
        return _in_order(found.best_apart(self._count[elected] + found.confidence))

    def votes(self, found: Found) -> list[dict[str, float]]:
        """For each of the taggers' spans, the confidence of those that report it."""
        rows = self._votes[self._index.find(*found[:3])].tolist()
        return [{kind: round(value, 4) for kind, value in zip(KINDS, row, strict=True) if value} for row in rows]


def _in_order(found: Found) -> Found:
    return found.take(np.lexsort((found.type, found.last, found.first)))
