"""The probability of every plausible span under each tagger. Only the stretches that could hold one are worked out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, Record, collect, record
from ontofilter.machine import Int, Unsigned, compiled, helper
from ontofilter.taggers.chain import (
    BEGIN,
    END,
    FLOOR,
    INSIDE,
    LABEL,
    LABELS,
    LARGEST_SCORE,
    MOST_EDGES,
    MOST_STATES,
    OUTSIDE,
    SINGLE,
    SOURCE,
    TARGET,
    add_spans,
    condition,
    edges_of,
    weigh,
)
from ontofilter.taggers.plan import Kind
from ontofilter.taggers.rows import Rows
from ontofilter.taggers.weights import LANES, UNIT

SPAN = record(int32="first last tagger", float32="confidence")
CHAIN = record(int64="order edges begin inside single", bool="local backward")  # with what transitions add to lanes
SCORES = record(int32="begin inside end single rest", bool="possible")  # of a token, in UNITs
NEVER, LEAST, LARGEST = -(1 << 24), int(np.log(FLOOR) / UNIT), int(LARGEST_SCORE / UNIT)
EXPONENTIALS = np.exp(np.arange(-LARGEST, LARGEST + 1) * UNIT)


class Chains(NamedTuple):
    """A row for each tagger."""

    chains: Array
    edges: Array
    edge_of: Array  # by source and label
    weights: Array

    @classmethod
    def of(cls, taggers: Sequence[tuple[Kind, Array]]) -> "Chains":
        """From each one's kind and transitions."""
        size = len(taggers)
        chains, edges = np.zeros(size, CHAIN), np.zeros((size, MOST_EDGES, 3), np.uint8)
        edge_of, weights = np.full((size, MOST_STATES, len(LABELS)), -1), np.zeros((size, MOST_EDGES))
        for number, (kind, transitions) in enumerate(taggers):
            own = edges_of(kind.order)
            edges[number, : len(own)], weights[number, : len(own)] = own, np.exp(transitions)
            edge_of[number, own[:, SOURCE], own[:, LABEL]] = np.arange(len(own))
            gains = np.rint(_gains(kind, own, edge_of[number], transitions) / UNIT)
            chains[number] = kind.order, len(own), *gains, kind.local, kind.backward
        return cls(chains, edges, edge_of, weights)

    def decode(self, sums: Array, rows: Rows) -> Array:
        """The spans above FLOOR, which may overlap, from each row's four lanes for each tagger."""
        size = int((rows.bounds[1:] - rows.bounds[:-1]).max(initial=0)) + 2
        room = _Room(
            np.empty(size, SCORES),
            np.empty(size, np.int64),
            np.empty(size, np.int64),
            np.empty((size, len(LABELS))),
            np.empty((size, MOST_EDGES)),
            np.empty((2, MOST_STATES)),
        )
        return collect(_decode, SPAN, 2 * len(sums), sums, rows.bounds, rows.of_token, self, room, EXPONENTIALS)


class _Room(NamedTuple):
    """For the work on one sentence."""

    scores: Array
    taken: Array
    allowed: Array
    emissions: Array
    steps: Array
    states: Array


def _gains(kind: Kind, edges: Array, edge_of: Array, transitions: Array) -> Array:
    """About what the transitions add to BEGIN, INSIDE and SINGLE, for a span that stands apart from others."""

    def path(*labels: int) -> float:
        state, total = 0, 0.0
        for label in labels:
            edge = edge_of[state, label]
            state, total = edges[edge, TARGET], total + transitions[edge] - transitions[0]
        return total

    if kind.local:
        return np.array([path(BEGIN), path(BEGIN, INSIDE) - path(BEGIN, END), path(SINGLE)])
    two, three, four = (path(BEGIN, *[INSIDE] * inner, END, OUTSIDE, OUTSIDE) for inner in range(3))
    return np.array([max(two, 2 * three - four), four - three, path(SINGLE, OUTSIDE, OUTSIDE)])


@compiled
def _decode(
    found: Array, sums: Array, bounds: Array, row_of: Array, all: Chains, room: _Room, exponentials: Array
) -> int:
    count: int = Int(0)
    for sentence in range(len(bounds) - 1):
        origin, size = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        for tagger in range(len(all.chains)):
            chain, scores = all.chains[tagger], room.scores[:size]
            if not _read_scores(scores, sums[row_of[origin] : row_of[origin] + size], tagger * LANES, chain):
                continue
            _mark_possible(scores, chain)
            taken = _take(room, scores, chain.order, exponentials)
            steps, edges, begin = room.steps[:taken], all.edges[tagger, : chain.edges], count
            weigh(steps, room.emissions, all.weights[tagger], edges, chain.local, room.states)
            condition(steps, room.allowed, edges, room.states)
            count = add_spans(found, count, steps, edges, all.edge_of[tagger], room.states)
            for number in range(begin, min(count, len(found) - 1)):
                span = found[number]
                first, last = room.taken[span.first], room.taken[span.last]
                first, last = (size - 1 - last, size - 1 - first) if chain.backward else (first, last)
                span.first, span.last, span.tagger = origin + first, origin + last, tagger
    return count


@helper
def _steps(own: Record, chain: Record) -> tuple[int, int, int]:
    """At most what it adds to a span's log odds to begin, go on and end at a token."""
    begin, inside, end = own.begin + chain.begin, own.inside + chain.inside, Int(own.end)
    return (min(begin, 0), min(inside, 0), min(-inside, 0)) if chain.local else (begin, inside, int(end))


@helper
def _read_scores(scores: Array, sums: Array, lane: int, chain: Record) -> bool:
    """In the direction of reading, with the best `rest` of a span after each token. Whether any span is possible.

    A MEMM must choose between ending a span and going on before it reads the next token. Only the difference of those
    two scores counts, which frees the lane of END: it says how well a token continues the span before it.
    """
    rest, best, ahead = NEVER, NEVER, 0
    for position in range(len(scores) - 1, -1, -1):
        own = scores[Unsigned(position)]
        row = sums[Unsigned(len(scores) - 1 - position if chain.backward else position)]
        own.begin, own.inside = row[Unsigned(lane)] + ahead, row[Unsigned(lane + 1)] + ahead
        own.end, own.single, own.rest = row[Unsigned(lane + 2)], row[Unsigned(lane + 3)], rest
        if chain.local:
            ahead, own.end = own.end, 0
        begin, inside, end = _steps(own, chain)
        best, rest = max(best, begin + rest, own.single + chain.single), min(max(end, inside + rest), -NEVER // 2)
    return best > LEAST


@helper
def _mark_possible(scores: Array, chain: Record) -> None:
    """The tokens that lie in a span whose odds against no span, a bound on its probability, reach FLOOR."""
    so_far, continued = NEVER, False
    for position in range(len(scores)):
        own = scores[position]
        begin, inside, _ = _steps(own, chain)
        so_far = min(max(begin, so_far + inside), -NEVER // 2)
        continues = so_far + own.rest > LEAST
        own.possible, continued = continued | continues | (own.single + chain.single > LEAST), continues


@helper
def _take(room: _Room, scores: Array, order: int, exponentials: Array) -> int:
    """The possible tokens, and the steps after them that lead back to state 0."""
    count, since = 0, order + 1
    for position in range(len(scores) + order):
        within = position < len(scores)
        since = 0 if within and scores[position].possible else since + 1
        if since <= order:
            own = scores[position * within]
            room.taken[count], room.allowed[count] = position, -1 if since == 0 else 1 << OUTSIDE
            for label, score in enumerate((np.int32(0), own.begin, own.inside, own.end, own.single)):
                clipped = min(max(score, -LARGEST), LARGEST) if within or label == OUTSIDE else -LARGEST
                room.emissions[count, label] = exponentials[clipped + LARGEST]
            count += 1
    return count
