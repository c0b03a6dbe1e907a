"""Fit the weights of a CRF or MEMM by AdaGrad, with attributes dropped at random."""

from collections.abc import Iterable, Sequence

import numpy as np

from ontofilter.arrays import Array, bounds_of, compiled
from ontofilter.taggers.attributes import REACH, Attributes
from ontofilter.taggers.chain import BEGIN, END, INSIDE, LABEL, LARGEST_SCORE, OUTSIDE, SOURCE, TARGET, condition, weigh
from ontofilter.taggers.plan import Kind
from ontofilter.taggers.weights import WINDOW, Column
from ontofilter.text.hashing import index_keys, scramble
from ontofilter.text.tokens import Tokens

RATE, INERTIA, DROPOUT = 0.1, 0.3, 0.3
MARGIN = 1.5  # in training, wrong labels get this head start
FEWEST_USES, NEGLIGIBLE = 2, 1e-5
TEMPLATE_BITS = 8
TEMPLATE_MASK = (1 << TEMPLATE_BITS) - 1


class Design:
    """The training text as bags of attributes: one for each token, and after those one for each distinct word.

    An item of a bag is the attribute's first row of weights and its template. It has a row for each offset.
    """

    def __init__(self, tokens: Tokens, of_words: Iterable[Attributes], of_tokens: Iterable[Attributes]) -> None:
        self.sentence_bounds, self.word_bag = tokens.sentence_bounds, tokens.word + len(tokens)
        uses = np.bincount(tokens.word, minlength=len(tokens.vocabulary))
        templates, owners, items, keys, offsets = [], [], [], [], []
        rows = 0
        for attributes, shift in ((of_words, len(tokens)), (of_tokens, 0)):
            for owner, key, (low, high), family in attributes:
                number = index_keys(key)[1]
                common = np.bincount(number, uses[owner] if shift else None) >= FEWEST_USES
                distinct = np.empty(len(common), np.uint32)
                distinct[number] = key
                first_row = rows + (np.cumsum(common) - 1) * (high - low + 1)
                kept = common[number]
                owners.append((owner[kept] + shift).astype(np.int32))
                items.append(first_row[number[kept]] << TEMPLATE_BITS | len(templates))
                keys.append(np.repeat(distinct[common], high - low + 1))
                offsets.append(np.tile(np.arange(low, high + 1, dtype=np.int8), common.sum()))
                templates.append((low, high, family))
                rows += len(keys[-1])
        self.templates = np.array(templates, np.int64)
        self.key, self.offset = np.concatenate(keys), np.concatenate(offsets)
        self.bounds = bounds_of(sum(np.bincount(own, minlength=len(tokens) + len(uses)) for own in owners))
        self.items, filled = np.empty(self.bounds[-1], np.int64), self.bounds[:-1].copy()
        while owners:
            _fill(self.items, filled, owners.pop(), items.pop())


def fit(
    design: Design, allowed: Array, stages: Sequence[Sequence[Array]], kind: Kind, edges: Array, seed: int
) -> tuple[Column, Array]:
    """Each label's weights over label 0, and the edges' weights.

    `allowed` has a bit for each label that is right at a token. A stage is a list of epochs, and an epoch lists its
    sentences. The step size starts afresh in each stage. The result is the mean over the later epochs of the last.
    """
    random = np.random.default_rng(seed)
    weights = np.zeros((len(design.key), edges[:, LABEL].max() + 2), np.float32)  # and last the squared gradients
    transitions = np.zeros((2, len(edges)))
    text = design.sentence_bounds, design.word_bag, design.bounds, design.items, design.templates
    total, total_transitions, averaged = np.zeros_like(weights), np.zeros(len(edges)), 0
    for epochs in stages:
        weights[:, -1] = transitions[1] = INERTIA
        for epoch, sentences in enumerate(epochs):
            order, noise = random.permutation(sentences), random.integers(1 << 62)
            _epoch(
                weights,
                transitions,
                order,
                int(kind.families),
                *text,
                allowed,
                edges,
                kind.local,
                kind.backward,
                noise,
                RATE,
                DROPOUT,
                MARGIN,
            )
            if epochs is stages[-1] and epoch >= len(epochs) // 2:
                total += weights
                total_transitions += transitions[0]
                averaged += 1
    values = (total[:, 1:-1] - total[:, :1]) * ((1 - DROPOUT) / averaged)
    return Column(design.key, design.offset, values), total_transitions / averaged


@compiled
def _fill(items: Array, filled: Array, owner: Array, item: Array) -> None:
    for index in range(len(owner)):
        items[filled[owner[index]]] = item[index]
        filled[owner[index]] += 1


@compiled
def _epoch(
    weights: Array,
    transitions: Array,
    sentences: Array,
    families: int,
    sentence_bounds: Array,
    word_bag: Array,
    bounds: Array,
    items: Array,
    templates: Array,
    allowed: Array,
    edges: Array,
    local: bool,
    backward: bool,
    noise: int,
    rate: float,
    dropout: float,
    margin: float,
) -> None:
    labels = weights.shape[1] - 1
    for sentence in sentences:
        begin, end = sentence_bounds[sentence], sentence_bounds[sentence + 1]
        size, room = end - begin, 0
        for token in range(begin, end):
            room += bounds[token + 1] - bounds[token] + bounds[word_bag[token] + 1] - bounds[word_bag[token]]
        used, count = np.empty((room * WINDOW, 2), np.uint32), 0  # a row of weights, and the position that it scores
        right, free = np.ones(size + REACH, np.int64), np.ones(size + REACH, np.int64)
        for token in range(begin, end):
            position, step = (end - 1 - token, -1) if backward else (token - begin, 1)
            right[position], free[position] = allowed[token], -1
            for bag in (token, word_bag[token]):
                for index in range(bounds[bag], bounds[bag + 1]):
                    template, row = items[index] & TEMPLATE_MASK, items[index] >> TEMPLATE_BITS
                    noise += 1
                    kept = scramble(np.uint64(noise)) >> np.uint64(54) >= dropout * 1024
                    kept &= templates[template, 2] & families != 0
                    for offset in range(templates[template, 0], templates[template, 1] + 1):
                        target = position + offset * step
                        used[count, 0], used[count, 1] = row, target
                        count += kept & (target >= 0) & (target < size)
                        row += 1
        scores = np.zeros((size + REACH, labels), np.float32)
        for index in range(count):
            row, position = used[index, 0], used[index, 1]
            for label in range(labels):
                scores[position, label] += weights[row, label]
        for position in range(size):
            for label in range(labels):
                scores[position, label] += margin * (1 - (right[position] >> label & 1))
        looks_ahead = local and backward
        for position in range(size if looks_ahead else 0):
            ahead = scores[position + 1, END] - scores[position + 1, OUTSIDE]
            scores[position, BEGIN] += ahead
            scores[position, INSIDE] += ahead
            scores[position, END] = scores[position, OUTSIDE]
        gradient, norms, of_edges = _gradient(scores, size, transitions[0], edges, right, free, local)
        ahead = 0.0
        for position in range(size if looks_ahead else 0):
            gradient[position, OUTSIDE] += gradient[position, END] - ahead
            gradient[position, END] = ahead
            ahead = gradient[position, BEGIN] + gradient[position, INSIDE]
        for position in range(size):
            for label in range(labels):
                norms[position] += gradient[position, label] ** 2
        for index in range(count):
            row, position = used[index, 0], used[index, 1]
            if norms[position] > NEGLIGIBLE:
                weights[row, labels] += norms[position]
                stride = np.float32(rate) / np.sqrt(weights[row, labels])
                for label in range(labels):
                    weights[row, label] += stride * gradient[position, label]
        for edge in range(len(edges)):
            transitions[1, edge] += of_edges[edge] ** 2
            transitions[0, edge] += rate * of_edges[edge] / np.sqrt(transitions[1, edge])


@compiled
def _gradient(
    scores: Array, size: int, transitions: Array, edges: Array, right: Array, free: Array, local: bool
) -> tuple[Array, Array, Array]:
    """Of the log probability of all right paths: by position and label, its square by position, and by edge."""
    emissions = np.empty(scores.shape)
    for position in range(len(scores)):
        for label in range(scores.shape[1]):
            score = scores[position, label] - scores[position, 0] if position < size or not label else -np.inf
            emissions[position, label] = np.exp(min(max(score, -LARGEST_SCORE), LARGEST_SCORE))
    expected = np.empty((len(scores), len(edges)))
    weigh(expected, emissions, np.exp(transitions), edges, local)
    wanted = expected.copy()
    condition(wanted, right, edges)
    if not local:
        condition(expected, free, edges)
    gradient, norms = np.zeros(scores.shape, np.float32), np.zeros(len(scores), np.float32)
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
    return gradient, norms, of_edges
