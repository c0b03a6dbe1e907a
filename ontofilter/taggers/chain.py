"""Chains of labels, and the probability of every plausible span under one. All four taggers are decoded here."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, compiled
from ontofilter.taggers.plan import Kind
from ontofilter.taggers.rows import Rows
from ontofilter.taggers.weights import UNIT

OUTSIDE, BEGIN, INSIDE, END, SINGLE = LABELS = range(5)  # the four lanes hold each later label's score over OUTSIDE
SOURCE, LABEL, TARGET = range(3)
FLOOR = 0.005  # less probable spans count as impossible
LONGEST_SPAN, LARGEST_SCORE, NEVER = 100, 60.0, -1e9


# For every 16-bit score; the negative ones index from the end.
EXPONENTIALS = np.exp(np.clip(np.arange(1 << 16).astype(np.int16) * UNIT, -LARGEST_SCORE, LARGEST_SCORE))


class Lattice(NamedTuple):
    """Spans of tokens, which may overlap."""

    first: Array
    last: Array
    probability: Array


@cache
def edges_of(order: int) -> Array:
    """Source state, label and target state of each step. A state is the last `order` labels; state 0 is outside."""

    def valid(labels: tuple[int, ...]) -> bool:
        return all((a in (BEGIN, INSIDE)) == (b in (INSIDE, END)) for a, b in zip(labels, labels[1:], strict=False))

    states = list(filter(valid, product(LABELS, repeat=order)))
    steps = filter(valid, product(LABELS, repeat=order + 1))
    return np.array([(states.index(step[:-1]), step[-1], states.index(step[1:])) for step in steps], np.uint8)


class Chain:
    def __init__(self, kind: Kind, transitions: Array) -> None:
        self.kind, self.edges, self.transitions = kind, edges_of(kind.order), transitions
        self._steps = np.full((self.edges[:, SOURCE].max() + 1, len(LABELS)), -1)
        self._steps[self.edges[:, SOURCE], self.edges[:, LABEL]] = np.arange(len(self.edges))
        self._gains = self._local_gains() if kind.local else self._global_gains()

    def decode(self, scores: Array, rows: Rows) -> Lattice:
        """The spans above FLOOR, from each row's four lanes. Only the stretches that could hold one are worked out."""
        token = rows.token
        if self.kind.backward:
            scores, token = scores.view(np.uint64)[::-1].copy().view(np.int16), token[::-1].copy()
        if self.kind.local:
            scores = look_ahead(scores, token)
        possible = _possible(scores, token, self._gains, self.kind.local)
        needed = possible.copy()
        for distance in range(1, self.kind.order + 1):  # the steps that lead back to state 0
            needed[distance:] |= possible[:-distance]
        taken = np.flatnonzero(needed)
        own = scores.take(taken, axis=0)
        own[token[taken] < 0] = np.iinfo(np.int16).min  # what lies between sentences is no evidence
        emissions = np.ones((len(taken), len(LABELS)))
        emissions[:, 1:] = EXPONENTIALS.take(own)
        steps = np.empty((len(taken), len(self.edges)))
        weigh(steps, emissions, np.exp(self.transitions), self.edges, self.kind.local)
        condition(steps, np.where(possible[taken], -1, 1 << OUTSIDE), self.edges)
        found = np.empty((2 * len(taken), 3))
        while (count := _spans(found, steps, self.edges, self._steps)) > len(found):
            found = np.empty((count, 3))
        ends = token[taken[found[:count, :2].astype(np.int64)]].T
        first, last = ends[::-1] if self.kind.backward else ends
        return Lattice(first, last, found[:count, 2].astype(np.float32))

    def _path(self, *labels: int) -> float:
        state, total = 0, 0.0
        for label in labels:
            edge = self._steps[state, label]
            state, total = self.edges[edge, TARGET], total + self.transitions[edge] - self.transitions[0]
        return total

    def _global_gains(self) -> Array:
        """About what the transitions add to each lane, for a span that stands apart from others."""
        two, three, four = (self._path(BEGIN, *[INSIDE] * inner, END, OUTSIDE, OUTSIDE) for inner in range(3))
        return np.array([max(two, 2 * three - four), four - three, 0, self._path(SINGLE, OUTSIDE, OUTSIDE)])

    def _local_gains(self) -> Array:
        go_on = self._path(BEGIN, INSIDE) - self._path(BEGIN, END)
        return np.array([self._path(BEGIN), go_on, 0, self._path(SINGLE)])


def look_ahead(scores: Array, token: Array) -> Array:
    """A MEMM must choose between ending a span and going on before it reads the next token. Only the difference of
    those two scores counts, which frees the lane of END: it says how well a token continues the span before it."""
    moved, ahead = scores.copy(), scores[1:, END - 1] * (token[1:] >= 0)
    moved[:-1, BEGIN - 1] += ahead
    moved[:-1, INSIDE - 1] += ahead
    moved[:, END - 1] = 0
    return moved


@compiled
def _possible(scores: Array, token: Array, gains: Array, local: bool) -> Array:
    """Whether each row lies in a span whose odds against no span, a bound on its probability, reach FLOOR."""
    least = np.log(FLOOR)
    possible, best_rest = np.empty(len(token), np.bool_), np.empty(len(token))
    rest = NEVER
    for row in range(len(token) - 1, -1, -1):
        inside, end = scores[row, 1] * UNIT + gains[1], scores[row, 2] * UNIT
        if local:
            inside, end = min(inside - end, 0.0), min(end - inside, 0.0)
        best_rest[row] = rest
        rest = max(end, inside + rest) if token[row] >= 0 else NEVER
    so_far, continued = NEVER, False
    for row in range(len(token)):
        begin, inside = scores[row, 0] * UNIT + gains[0], scores[row, 1] * UNIT + gains[1]
        if local:
            begin, inside = min(begin, 0.0), min(inside - scores[row, 2] * UNIT, 0.0)
        so_far = max(begin, so_far + inside) if token[row] >= 0 else NEVER
        continues = so_far + best_rest[row] > least
        possible[row] = continued | continues | ((scores[row, 3] * UNIT + gains[3] > least) & (token[row] >= 0))
        continued = continues
    return possible


@compiled
def weigh(steps: Array, emissions: Array, transitions: Array, edges: Array, local: bool) -> None:
    """Fill in the weight of each edge at each row. If `local`, the edges from one state sum to 1."""
    totals = np.empty(edges[-1, SOURCE] + 1)
    for row in range(len(steps)):
        for edge in range(len(edges)):
            steps[row, edge] = emissions[row, edges[edge, LABEL]] * transitions[edge]
        if local:
            totals[:] = 0
            for edge in range(len(edges)):
                totals[edges[edge, SOURCE]] += steps[row, edge]
            for edge in range(len(edges)):
                steps[row, edge] /= totals[edges[edge, SOURCE]]


@compiled
def condition(steps: Array, allowed: Array, edges: Array) -> None:
    """The backward pass. Turn each weight into the probability of the edge, given its source and all rows.

    `allowed` has a bit for each label that a row may take.
    """
    ahead, here = np.empty(edges[-1, SOURCE] + 1), np.empty(edges[-1, SOURCE] + 1)
    ahead[:] = 1
    for row in range(len(steps) - 1, -1, -1):
        here[:] = 1e-300
        total = 1e-300
        for edge in range(len(edges)):
            steps[row, edge] *= ahead[edges[edge, TARGET]] * (allowed[row] >> edges[edge, LABEL] & 1)
            here[edges[edge, SOURCE]] += steps[row, edge]
        for state in range(len(here)):
            total += here[state]
        for state in range(len(here)):
            ahead[state] = here[state] / total if here[state] > 1e-300 else 0.0
            here[state] = 1 / here[state]
        for edge in range(len(edges)):
            steps[row, edge] *= here[edges[edge, SOURCE]]


@compiled
def _spans(found: Array, steps: Array, edges: Array, edge_of: Array) -> int:
    """The forward pass. Fill `found` with first row, last row and probability as far as it goes; count all."""
    reached, following = np.empty(len(edge_of)), np.empty(len(edge_of))
    reached[:] = 0
    reached[0] = 1
    count = 0
    for first in range(len(steps)):
        following[:] = 0
        single = opened = 0.0
        for edge in range(len(edges)):
            flow = reached[edges[edge, SOURCE]] * steps[first, edge]
            following[edges[edge, TARGET]] += flow
            single += flow * (edges[edge, LABEL] == SINGLE)
            opened += flow * (edges[edge, LABEL] == BEGIN)
        reached, following = following, reached
        # Past its first token a span's state no longer depends on what came before, so the ways into it merge.
        last, closed, state = first, single, np.int64(-1)
        while True:
            if closed >= FLOOR:
                if count < len(found):
                    found[count, 0], found[count, 1], found[count, 2] = first, last, closed
                count += 1
            last += 1
            if opened < FLOOR or last == min(len(steps), first + LONGEST_SPAN):
                break
            if state >= 0:
                closed = opened * steps[last, edge_of[state, END]]
                opened *= steps[last, edge_of[state, INSIDE]]
                state = np.int64(edges[edge_of[state, INSIDE], TARGET])
                continue
            closed = opened = 0.0
            for edge in range(len(edges)):
                if edges[edge, LABEL] == BEGIN:
                    begun = edges[edge, TARGET]
                    flow = following[edges[edge, SOURCE]] * steps[first, edge]
                    closed += flow * steps[last, edge_of[begun, END]]
                    opened += flow * steps[last, edge_of[begun, INSIDE]]
                    state = np.int64(edges[edge_of[begun, INSIDE], TARGET])
    return count
