"""Chains of labels: the passes that training and decoding share. `room` is two rows of MOST_STATES numbers."""

from functools import cache
from itertools import product

import numpy as np

from ontofilter.arrays import Array
from ontofilter.machine import Int, helper

OUTSIDE, BEGIN, INSIDE, END, SINGLE = LABELS = range(5)  # the four lanes hold each later label's score over OUTSIDE
SOURCE, LABEL, TARGET = range(3)
FLOOR = 0.005  # less probable spans count as impossible
LONGEST_SPAN, LARGEST_SCORE = 100, 60.0
MOST_STATES, MOST_EDGES = 13, 34  # of the second order


@cache
def edges_of(order: int) -> Array:
    """Source state, label and target state of each step. A state is the last `order` labels; state 0 is outside."""

    def valid(labels: tuple[int, ...]) -> bool:
        return all((a in (BEGIN, INSIDE)) == (b in (INSIDE, END)) for a, b in zip(labels, labels[1:], strict=False))

    states = list(filter(valid, product(LABELS, repeat=order)))
    steps = filter(valid, product(LABELS, repeat=order + 1))
    return np.array([(states.index(step[:-1]), step[-1], states.index(step[1:])) for step in steps], np.uint8)


@helper
def weigh(steps: Array, emissions: Array, transitions: Array, edges: Array, local: bool, room: Array) -> None:
    """Fill in the weight of each edge at each row. If `local`, the edges from one state sum to 1."""
    for row in range(len(steps)):
        total = 0.0
        for edge in range(len(edges)):
            steps[row, edge] = emissions[row, edges[edge, LABEL]] * transitions[edge]
        if local:
            for edge in range(len(edges)):
                total = total * (edges[edge, SOURCE] == edges[max(edge - 1, 0), SOURCE]) + steps[row, edge]
                room[0, edges[edge, SOURCE]] = total
            for edge in range(len(edges)):
                steps[row, edge] /= room[0, edges[edge, SOURCE]]


@helper
def condition(steps: Array, allowed: Array, edges: Array, room: Array) -> None:
    """The backward pass. Turn each weight into the probability of the edge, given its source and all rows.

    `allowed` has a bit for each label that a row may take.
    """
    ahead, here, states = room[0], room[1], edges[-1, SOURCE] + 1
    for state in range(states):
        ahead[state] = 1
    for row in range(len(steps) - 1, -1, -1):
        total = 1e-300
        for state in range(states):
            here[state] = 1e-300
        for edge in range(len(edges)):
            steps[row, edge] *= ahead[edges[edge, TARGET]] * (allowed[row] >> edges[edge, LABEL] & 1)
            here[edges[edge, SOURCE]] += steps[row, edge]
        for state in range(states):
            total += here[state]
        for state in range(states):
            ahead[state] = here[state] / total if here[state] > 1e-300 else 0.0
            here[state] = 1 / here[state]
        for edge in range(len(edges)):
            steps[row, edge] *= here[edges[edge, SOURCE]]


@helper
def add_spans(found: Array, count: int, steps: Array, edges: Array, edge_of: Array, room: Array) -> int:
    """The forward pass. Add the first row, last row and probability of each span above FLOOR."""
    reached, following, states = room[0], room[1], edges[-1, SOURCE] + 1
    for state in range(states):
        reached[state] = state == 0
    for first in range(len(steps)):
        for state in range(states):
            following[state] = 0
        single = opened = 0.0
        for edge in range(len(edges)):
            flow = reached[edges[edge, SOURCE]] * steps[first, edge]
            following[edges[edge, TARGET]] += flow
            single += flow * (edges[edge, LABEL] == SINGLE)
            opened += flow * (edges[edge, LABEL] == BEGIN)
        reached, following = following, reached
        # Past its first token a span's state no longer depends on what came before, so the ways into it merge.
        last, closed, state = first, single, Int(-1)
        while True:
            if closed >= FLOOR:
                span, count = found[min(count, len(found) - 1)], count + 1
                span.first, span.last, span.confidence = first, last, closed
            last += 1
            if opened < FLOOR or last == min(len(steps), first + LONGEST_SPAN):
                break
            if state >= 0:
                closed = opened * steps[last, edge_of[state, END]]
                opened *= steps[last, edge_of[state, INSIDE]]
                state = Int(edges[edge_of[state, INSIDE], TARGET])
                continue
            closed = opened = 0.0
            for edge in range(len(edges)):
                if edges[edge, LABEL] == BEGIN:
                    begun = edges[edge, TARGET]
                    flow = following[edges[edge, SOURCE]] * steps[first, edge]
                    closed += flow * steps[last, edge_of[begun, END]]
                    opened += flow * steps[last, edge_of[begun, INSIDE]]
                    state = Int(edges[edge_of[begun, INSIDE], TARGET])
    return count
