"""Fit the weights of a CRF or MEMM by AdaGrad, with attributes dropped at random."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, bounds_of
from ontofilter.machine import Unsigned, allocating, compiled
from ontofilter.taggers.attributes import REACH, TEMPLATES, VALUE_BITS
from ontofilter.taggers.chain import (
    BEGIN,
    END,
    INSIDE,
    LABEL,
    LARGEST_SCORE,
    MOST_STATES,
    OUTSIDE,
    SOURCE,
    TARGET,
    condition,
    weigh,
)
from ontofilter.taggers.plan import Kind
from ontofilter.taggers.weights import WINDOW, Column
from ontofilter.text.hashing import scramble
from ontofilter.text.numbering import numbered
from ontofilter.text.tokens import Tokens

RATE, INERTIA, DROPOUT = 0.1, 0.3, 0.3
MARGIN = 1.5  # in training, wrong labels get this head start
LEAST_STRENGTH, ALWAYS_KEPT = 0.27, 30_000
FEWEST_USES, NEGLIGIBLE = 2, 1e-5
TEMPLATE_BITS = 8
TEMPLATE_MASK = (1 << TEMPLATE_BITS) - 1
Text = tuple[Array, Array, Array, Array, Array]  # a design, as the compiled loops take it


class Epoch(NamedTuple):
    sentences: Array
    allowed: Array  # for each token, a bit for each label that is right


class Design:
    """The training text as bags of attributes: one for each token, and after those one for each distinct word.

    An item of a bag is the attribute's first row of weights and its template. It has a row for each offset.
    """

    def __init__(self, tokens: Tokens, of_words: Array, of_tokens: Sequence[Array]) -> None:
        self.sentence_bounds, self.word_bag = tokens.sentence_bounds, tokens["word"].astype(np.int64) + len(tokens)
        uses = np.bincount(tokens["word"], minlength=len(tokens.vocabulary))
        templates: list[tuple[int, int, int]] = []
        owners, items = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
        keys, offsets = [np.empty(0, np.uint32)], [np.empty(0, np.int8)]
        rows = 0
        for attributes, shift in (([of_words], len(tokens)), (of_tokens, 0)):
            for template, owner, key in _by_template(attributes):
                (low, high), family = TEMPLATES[template]
                number, example = numbered(key)
                common = np.bincount(number, uses[owner] if shift else None) >= FEWEST_USES
                first_row = rows + (np.cumsum(common) - 1) * (high - low + 1)
                kept = common[number]
                owners.append((owner[kept] + shift).astype(np.int32))
                items.append(first_row[number[kept]] << TEMPLATE_BITS | len(templates))
                keys.append(np.repeat(key[example[common]], high - low + 1))
                offsets.append(np.tile(np.arange(low, high + 1, dtype=np.int8), common.sum()))
                templates.append((low, high, family))
                rows += len(keys[-1])
        self.templates = np.array(templates, np.int64)
        self.key, self.offset = np.concatenate(keys), np.concatenate(offsets)
        self.bounds = bounds_of(np.bincount(np.concatenate(owners), minlength=len(tokens) + len(uses)))
        self.items, filled = np.empty(self.bounds[-1], np.int64), self.bounds[:-1].copy()
        while owners:
            _fill(self.items, filled, owners.pop(), items.pop())


def _by_template(parts: Sequence[Array]) -> Iterator[tuple[int, Array, Array]]:
    for attributes in parts:
        templates = attributes["key"] >> VALUE_BITS
        for template in np.flatnonzero(np.bincount(templates)).tolist():
            own = attributes.compress(templates == template)
            yield template, own["owner"], own["key"]


def fit(design: Design, stages: Sequence[Sequence[Epoch]], kind: Kind, edges: Array, seed: int) -> tuple[Column, Array]:
    """Each label's weights over label 0, and the edges' weights.

    The step size starts afresh in each stage. The result is the mean over the later epochs of the last.
    """
    random = np.random.default_rng(seed)
    weights = np.zeros((len(design.key), edges[:, LABEL].max() + 2), np.float32)  # and last the squared gradients
    transitions = np.zeros((2, len(edges)))  # likewise
    text = design.sentence_bounds, design.word_bag, design.bounds, design.items, design.templates
    model = weights, transitions, edges, int(kind.families), kind.local, kind.backward

    def run(epochs: Sequence[Epoch]) -> None:
        for sentences, allowed in epochs:
            _epoch(random.permutation(sentences), allowed, int(random.integers(1 << 62)), text, *model)

    for epochs in stages:
        weights[:, -1] = transitions[1] = INERTIA
        run(epochs[: len(epochs) // 2] if epochs is stages[-1] else epochs)
    _freeze_weak(weights)
    later = stages[-1][len(stages[-1]) // 2 :]
    total, total_transitions = np.zeros_like(weights), np.zeros(len(edges))
    for epoch in later:
        run([epoch])
        total += weights
        total_transitions += transitions[0]
    values = (total[:, 1:-1] - total[:, :1]) * ((1 - DROPOUT) / len(later))
    return Column(design.key, design.offset, values), total_transitions / len(later)


def _freeze_weak(weights: Array) -> None:
    """Fix weak attributes at zero, so that the others learn to do without them. This keeps models small and quick."""
    strength = np.ptp(weights[:, :-1], axis=1)
    weak = strength < min(LEAST_STRENGTH, np.sort(strength)[-ALWAYS_KEPT:].min(initial=np.inf))
    weights[weak, :-1], weights[weak, -1] = 0, np.inf


@compiled
def _fill(items: Array, filled: Array, owner: Array, item: Array) -> None:
    for index in range(len(owner)):
        items[filled[owner[index]]] = item[index]
        filled[owner[index]] += 1


@allocating
def _epoch(
    sentences: Array,
    allowed: Array,
    noise: int,
    text: Text,
    weights: Array,
    transitions: Array,
    edges: Array,
    families: int,
    local: bool,
    backward: bool,
) -> None:
    """A step for each sentence. Positions count in the direction of reading, and go on past the sentence's end."""
    labels, is_chain = weights.shape[1] - 1, edges[-1, SOURCE] > 0
    for sentence in sentences:
        begin, end = text[0][sentence], text[0][sentence + 1]
        size, used = end - begin, _sample(text, begin, end, families, backward, noise)
        right, scores = np.ones(size + REACH, np.int64), np.zeros((size + REACH, labels), np.float32)
        for position in range(size):
            right[position] = allowed[end - 1 - position if backward else begin + position]
        for index in range(len(used)):
            row, position = used[index, 0], used[index, 1]
            for label in range(labels):
                scores[position, label] += weights[row, label]
        for position in range(size):
            for label in range(labels):
                scores[position, label] += MARGIN * (1 - (right[position] >> label & 1))
        for position in range(size if local and is_chain else 0):  # as in `decoding._read_scores`
            ahead = scores[position + 1, END] - scores[position + 1, OUTSIDE]
            scores[position, BEGIN] += ahead
            scores[position, INSIDE] += ahead
            scores[position, END] = scores[position, OUTSIDE]

        gradient, of_edges = _gradient(scores, size, transitions[0], edges, right, local)
        norms, behind = np.zeros(size, np.float32), 0.0
        for position in range(size):
            if local and is_chain:
                gradient[position, OUTSIDE] += gradient[position, END] - behind
                gradient[position, END] = behind
                behind = gradient[position, BEGIN] + gradient[position, INSIDE]
            for label in range(labels):
                norms[position] += gradient[position, label] ** 2
        for index in range(len(used)):
            row, position = used[index, 0], used[index, 1]
            if norms[position] > NEGLIGIBLE:
                weights[row, labels] += norms[position]
                stride = np.float32(RATE) / np.sqrt(weights[row, labels])
                for label in range(labels):
                    weights[row, label] += stride * gradient[position, label]
        for edge in range(len(edges) if is_chain else 0):
            transitions[1, edge] += of_edges[edge] ** 2
            transitions[0, edge] += RATE * of_edges[edge] / np.sqrt(transitions[1, edge])


@allocating
def _sample(text: Text, begin: int, end: int, families: int, backward: bool, noise: int) -> Array:
    """The attributes of a sentence that dropout spares: each row of weights, and the position that it scores."""
    _, word_bag, bounds, items, templates = text
    room = bounds[end] - bounds[begin]
    for token in range(begin, end):
        room += bounds[word_bag[token] + 1] - bounds[word_bag[token]]
    used, count, draw = np.empty((room * WINDOW, 2), np.uint32), 0, noise + (begin << 20)
    for token in range(begin, end):
        position, step = (end - 1 - token, -1) if backward else (token - begin, 1)
        for bag in (token, word_bag[token]):
            for index in range(bounds[bag], bounds[bag + 1]):
                template, row = items[index] & TEMPLATE_MASK, items[index] >> TEMPLATE_BITS
                draw += 1
                kept = scramble(Unsigned(draw)) >> Unsigned(54) >= DROPOUT * 1024
                kept &= templates[template, 2] & families != 0
                for offset in range(templates[template, 0], templates[template, 1] + 1):
                    target = position + offset * step
                    used[count, 0], used[count, 1] = row, target
                    count += kept & (target >= 0) & (target < end - begin)
                    row += 1
    return used[:count]


@allocating
def _gradient(
    scores: Array, size: int, transitions: Array, edges: Array, right: Array, local: bool
) -> tuple[Array, Array]:
    """Of the log probability of all right paths: by position and label, and by edge."""
    emissions = np.empty(scores.shape)
    for position in range(len(scores)):
        for label in range(scores.shape[1]):
            score = scores[position, label] - scores[position, 0] if position < size or not label else -np.inf
            emissions[position, label] = np.exp(min(max(score, -LARGEST_SCORE), LARGEST_SCORE))
    expected, room = np.empty((len(scores), len(edges))), np.empty((2, MOST_STATES))
    weigh(expected, emissions, np.exp(transitions), edges, local, room)
    wanted = expected.copy()
    condition(wanted, right, edges, room)
    if not local:
        free = right.copy()
        free[:size] = -1
        condition(expected, free, edges, room)
    gradient = np.zeros(scores.shape, np.float32)
    of_edges, reached = np.zeros(len(edges)), np.zeros((len(scores) + 1, edges[-1, SOURCE] + 1, 2))
    reached[0, 0, 0] = reached[0, 0, 1] = 1
    for position in range(len(scores)):
        for edge in range(len(edges)):
            source, target = edges[edge, SOURCE], edges[edge, TARGET]
            should = reached[position, source, 0] * wanted[position, edge]
            does = reached[position, source, 0 if local else 1] * expected[position, edge]
            reached[position + 1, target, 0] += should
            reached[position + 1, target, 1] += does
            gradient[position, edges[edge, LABEL]] += should - does
            of_edges[edge] += should - does
    return gradient, of_edges
