"""What the taggers made of a batch: each one's spans, their vote, and signals for the filter."""

from collections.abc import Sequence

import numpy as np

from ontofilter.arrays import Array, compiled
from ontofilter.taggers.chain import FLOOR
from ontofilter.taggers.plan import KINDS
from ontofilter.taggers.postprocessing import PostProcessor
from ontofilter.taggers.spans import Found, SpanIndex, best_of_namesakes
from ontofilter.text.short_forms import Definitions
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import spelled_form

WORTH_A_LOOK = 0.03  # mean probability
OPENS, CLOSES, COVERS, BEST, SECOND = range(5)
AROUND = ("start", "end", "least_inside", "most_inside", "runs_left", "runs_right", "rival", "other_type")


class Tagging:
    """Every `type` indexes `types`."""

    FEATURES = (
        *(f"{kind}_confidence" for kind in KINDS),
        *(f"{kind}_vote" for kind in KINDS),
        "votes",
        "confidence",
        "log_odds",
        "document_confidence",
        *AROUND,
    )

    def __init__(
        self,
        tokens: Tokens,
        definitions: Definitions,
        types: Sequence[str],
        taggers: Sequence[tuple[str, str]],
        lattice: Found,
    ) -> None:
        """`taggers` lists types and kinds, and the lattice's `type` column indexes that."""
        self.tokens, self.types = tokens, tuple(types)
        self._type = np.array([self.types.index(type) for type, _ in taggers], np.int64)
        self._kind = np.array([list(KINDS).index(kind) for _, kind in taggers], np.int64)
        self._voters = np.bincount(self._type, minlength=len(types))
        thresholds = np.array([KINDS[kind].threshold for _, kind in taggers])
        self._plain = lattice.take(lattice.confidence >= thresholds[lattice.type]).best_apart()
        self._mended = PostProcessor(tokens, definitions, lattice)(self._plain)

        # A row for each span that any tagger considers, and a last one of zeros for all other spans.
        both = Found.concatenate([lattice, self._mended])
        self._index = SpanIndex(both.first, both.last, self._type[both.type])
        considered, voted = np.split(self._index.numbers, [len(lattice.first)])
        self._beliefs, self._votes = np.zeros((2, len(self._index.example) + 1, len(KINDS)), np.float32)
        self._beliefs[considered, self._kind[lattice.type]] = lattice.confidence
        self._votes[voted, self._kind[self._mended.type]] = self._mended.confidence
        self._count = np.bincount(voted, minlength=len(self._votes))
        first, last, tagger, _ = both.take(self._index.example)
        total = np.bincount(considered, lattice.confidence, len(first))
        self._pool = Found(first, last, self._type[tagger], (total / self._voters[self._type[tagger]]).astype("f4"))

    def spans(self, kind: str, postprocessed: bool = True) -> Found:
        """The output of the taggers of one kind."""
        found = self._mended if postprocessed else self._plain
        found = found.take(self._kind[found.type] == list(KINDS).index(kind))
        return _in_order(found._replace(type=self._type[found.type]))

    def vote(self, minimum: int = 2) -> Found:
        """The spans that `minimum` taggers report, or all where a type has fewer. Of two that overlap, the one with
        more votes and then the higher mean confidence stays."""
        count, voters = self._count[:-1], self._voters[self._pool.type]
        elected = count >= np.clip(minimum, 1, voters)
        confidence = np.maximum(self._beliefs, self._votes)[:-1].sum(axis=1) / voters
        found = self._pool._replace(confidence=confidence).take(elected)
        return _in_order(found.best_apart(count[elected] + found.confidence))

    def votes(self, found: Found) -> list[dict[str, float]]:
        """For each span, the confidence of the taggers that report it."""
        rows = self._votes[self._index.find(*found[:3])].tolist()
        return [{kind: round(value, 4) for kind, value in zip(KINDS, row, strict=True) if value} for row in rows]

    def proposals(self) -> tuple[Array, Array, Array]:
        """First token, last token and type of the spans that any tagger reports or that have some chance."""
        return self._pool.take((self._count[:-1] > 0) | (self._pool.confidence >= WORTH_A_LOOK))[:3]

    def features(self, first: Array, last: Array, type: Array) -> Array:
        """A row of `FEATURES` for each span, whoever proposed it."""
        first, last, type = (column.astype(np.int64, copy=False) for column in (first, last, type))
        row, voters = self._index.find(first, last, type), np.maximum(self._voters, 1)[type]
        confidence = np.append(self._pool.confidence, np.float32(0))[row]
        values = np.empty((len(self.FEATURES), len(row)), np.float32)
        values[: len(KINDS)] = self._beliefs.take(row, axis=0).T
        values[len(KINDS) : 2 * len(KINDS)] = self._votes.take(row, axis=0).T > 0
        values[2 * len(KINDS) : -len(AROUND)] = (
            self._count[row] / voters,
            confidence,
            np.log((confidence + FLOOR / 2) / (1 + FLOOR - confidence)),
            best_of_namesakes(self.tokens, spelled_form, self._pool, first, last, type),
        )
        by_token = np.zeros((len(self.tokens) + 1, len(self.types), SECOND + 1), np.float32)
        _surroundings(values[-len(AROUND) :], by_token, *self._pool, first, last, type, confidence)
        return values.T


def _in_order(found: Found) -> Found:
    return found.take(np.lexsort((found.type, found.last, found.first)))


@compiled
def _surroundings(
    values: Array,
    by_token: Array,
    pool_first: Array,
    pool_last: Array,
    pool_type: Array,
    pool_confidence: Array,
    first: Array,
    last: Array,
    type: Array,
    confidence: Array,
) -> None:
    """Fill in `AROUND` for each span, from the pool's probabilities summed up by token."""
    for span in range(len(pool_first)):
        own, probability = pool_type[span], pool_confidence[span]
        by_token[pool_first[span], own, OPENS] += probability
        by_token[pool_last[span], own, CLOSES] += probability
        for token in range(pool_first[span], pool_last[span] + 1):
            cell = by_token[token, own]
            cell[COVERS] += probability
            cell[SECOND] = max(cell[SECOND], min(cell[BEST], probability))
            cell[BEST] = max(cell[BEST], probability)
    for span in range(len(first)):
        own, least, most, rival, other = type[span], 1.0, 0.0, 0.0, 0.0
        for token in range(first[span], last[span] + 1):
            cell = by_token[token, own]
            least, most = min(least, cell[COVERS]), max(most, cell[COVERS])
            rival = max(rival, cell[SECOND] if cell[BEST] == confidence[span] else cell[BEST])
            for another in range(by_token.shape[1]):
                if another != own:
                    other = max(other, by_token[token, another, COVERS])
        opening, closing = by_token[first[span], own], by_token[last[span], own]
        runs_left, runs_right = opening[COVERS] - opening[OPENS], closing[COVERS] - closing[CLOSES]
        values[0, span], values[1, span], values[2, span], values[3, span] = (
            opening[OPENS],
            closing[CLOSES],
            least,
            most,
        )
        values[4, span], values[5, span], values[6, span], values[7, span] = runs_left, runs_right, rival, other
