"""The tagger in LingPipe's role: an HMM whose states emit words by character language models, and a rescorer.

The log probability of a string under a back-off model is a sum over the string's n-grams, each of which corrects the
next shorter one. So these models are columns of weights, and run like those of the other taggers.
"""

from typing import NamedTuple

import numpy as np

from ontofilter.arrays import Array, run_starts
from ontofilter.taggers.attributes import (
    LONGEST_GRAM,
    character_grams,
    characters,
    gram_attributes,
    keys_of,
    word_attributes,
)
from ontofilter.taggers.chain import BEGIN, END, LABEL, LABELS, OUTSIDE, SINGLE, SOURCE, Chain, Lattice, edges_of
from ontofilter.taggers.context import spacing
from ontofilter.taggers.plan import CHARACTERS, KINDS
from ontofilter.taggers.rows import Rows
from ontofilter.taggers.weights import LANES, UNIT, Column, Weights, lanes, spread
from ontofilter.text.hashing import HASH, hash_slices, index_keys
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import PUNCTUATION, Words, word_kind

ALPHABET, SMOOTHING, CONTEXT_SMOOTHING, SPACING_SMOOTHING = 100, 8.0, 1.0, 20.0
TEMPER = 0.6  # emissions are less independent than an HMM takes them to be
HELD_OUT, WORTH_RESCORING, LEAST_WEIGHT = 0.15, 0.02, 0.2


class Rescorer(NamedTuple):
    """Reads a span's characters across its tokens, as a name and as one of the HMM's mistakes."""

    weights: Weights
    coefficients: Array

    def __call__(self, tokens: Tokens, lattice: Lattice) -> Lattice:
        lattice = Lattice(*(column[lattice.probability >= WORTH_RESCORING] for column in lattice))
        odds = (self.signals(tokens, lattice) * self.coefficients).sum(axis=1)
        return lattice._replace(probability=_logistic(odds).astype(np.float32))

    def signals(self, tokens: Tokens, lattice: Lattice) -> Array:
        first, last, probability = lattice
        start, end = tokens.start[first], tokens.end[last]
        _, distinct, which = np.unique(hash_slices(tokens.codes, start, end)[:, HASH], True, True)
        sums = np.zeros((len(distinct), 1), np.uint64)
        self.weights.add(sums, np.arange(len(sums)), [gram_attributes(tokens.codes, start[distinct], end[distinct])])
        ratio, size = lanes(sums)[0, which, 0] * UNIT, end - start
        kind = tokens.vocabulary.column(word_kind)
        cuts = tokens.attached[np.stack([first, last + 1])] & (
            kind[tokens.word.take(np.stack([first - 1, last + 1]), mode="clip")] != PUNCTUATION
        )
        odds = np.log(probability / (1.001 - probability))
        return np.stack([np.ones(len(odds)), odds, ratio / np.sqrt(size), ratio / size, np.log(size), *cuts], axis=1)


def fit_characters(tokens: Tokens, labels: Array, seed: int) -> tuple[Column, Array, Rescorer]:
    """Emissions, transitions and rescorer, from each token's label (-1 where it is unknown).

    As in the paper, the rescorer's coefficients are set on 15% of the text, which the language models have not seen.
    """
    rows = Rows(tokens)
    held_out = (np.random.default_rng(seed).random(len(tokens.documents)) < HELD_OUT)[tokens.document]
    _, _, rescorer, lattice = _fit_models(tokens, rows, np.where(held_out, -1, labels))
    lattice, right = _judged(lattice, np.where(held_out, labels, -1), WORTH_RESCORING)
    coefficients = _regress(rescorer.signals(tokens, lattice), right)
    column, transitions, rescorer, _ = _fit_models(tokens, rows, labels)
    return column, transitions, rescorer._replace(coefficients=coefficients)


def language_models(codes: Array, start: Array, end: Array, counts: Array) -> tuple[Array, Array, Array]:
    """Witten-Bell models of strings, one for each column of `counts`.

    Returns the n-grams' keys, their weights in each model, and each string's log probability.
    """
    owner, grams = character_grams(codes, start, end)
    keys: list[Array] = []
    weights: list[Array] = []
    lower = np.full((len(owner), counts.shape[1]), 1 / ALPHABET)
    shorter = np.zeros(len(owner), np.int64)  # at each position, the number of the n-gram that is one shorter
    for n in range(LONGEST_GRAM):
        at = np.flatnonzero(grams[:, n])
        number = index_keys(grams[at, n])[1]
        example = np.empty(number.max(initial=-1) + 1, np.int64)
        example[number] = at
        history = shorter[example - 1]
        seen = _totals(number, counts[owner[at]] * ~run_starts(owner)[at, None], len(example))
        histories = len(weights[-1]) if n else 1
        novelty = SMOOTHING * _totals(history, seen > 0, histories) + 1e-9
        total = _totals(history, seen, histories) + novelty
        probability = (seen + novelty[history] * lower[example]) / total[history]
        weights.append(np.log(probability / lower[example]))
        if n:
            weights[-2] += np.log(novelty / total)
            weights[-1] -= np.log(novelty / total)[history]
        else:
            weights[-1][~seen.any(axis=1)] = 0  # the opening edge is given, not predicted
        keys.append(keys_of("gram", grams[example, n]))
        lower[at], shorter[at] = probability[number], number
    lower[run_starts(owner)] = 1
    return np.concatenate(keys), np.concatenate(weights), _totals(owner, np.log(lower), len(start))


def _fit_models(tokens: Tokens, rows: Rows, labels: Array) -> tuple[Column, Array, Rescorer, Lattice]:
    words = Words(tokens.vocabulary.words)
    column, transitions = _fit_hmm(tokens, rows, labels)
    emissions = Weights.of([column])
    sums = spread(emissions.of_words(len(words.text), word_attributes(words)), tokens.word, rows)
    emissions.add(sums, rows.of_token, [spacing(tokens, rows)])
    lattice = Chain(KINDS[CHARACTERS], transitions).decode(lanes(sums)[0], rows)
    (first, last, _), right = _judged(lattice, labels, 0)
    start, end = tokens.start[first], tokens.end[last]
    _, distinct, which = np.unique(hash_slices(tokens.codes, start, end)[:, HASH], True, True)
    counts = np.sqrt(_totals(which, np.stack([~right, right], axis=1), len(distinct)))
    key, weights, _ = language_models(tokens.codes, start[distinct], end[distinct], counts)
    ratios = np.pad(weights[:, 1:] - weights[:, :1], ((0, 0), (0, LANES - 1)))
    return column, transitions, Rescorer(Weights.of([Column.at(0, key, ratios).above(0.3)]), np.empty(0)), lattice


def _fit_hmm(tokens: Tokens, rows: Rows, labels: Array) -> tuple[Column, Array]:
    codes, start, end = characters(Words(tokens.vocabulary.words))
    text, example, word = np.unique(keys_of("text", hash_slices(codes, start, end)[:, HASH]), True, True)
    word, known = word[tokens.word], labels >= 0
    counts = _totals(word[known], labels[known, None] == LABELS, len(text))
    used = np.flatnonzero(counts.any(axis=1))
    text, counts, spelled = text[used], counts[used], example[used]
    key, weights, spelling = language_models(codes, start[spelled], end[spelled], counts > 0)
    novelty = (counts > 0).sum(axis=0) + 1
    remembered = np.log1p(counts / novelty / np.exp(spelling))
    parts = [Column.at(0, keys, values[:, 1:] - values[:, :1]) for keys, values in ((key, weights), (text, remembered))]

    # The words next to a name have states of their own.
    before, after = rows.neighbours(np.maximum(labels, OUTSIDE))
    for offset, neighbour, edge in ((1, after, BEGIN), (-1, before, END)):
        beside = np.isin(neighbour, (edge, SINGLE)) & (labels == OUTSIDE)
        expected = counts[:, OUTSIDE] * beside.sum() / max(counts[:, OUTSIDE].sum(), 1)
        seen = np.bincount(word[beside], minlength=len(example))[used]
        ratio = np.log((seen + CONTEXT_SMOOTHING) / (expected + CONTEXT_SMOOTHING)) / TEMPER
        parts.append(Column.at(offset, text, np.outer(ratio, np.isin(LABELS[1:], (edge, SINGLE)))))
    parts.append(_fit_spacing(spacing(tokens, rows).key[known], labels[known]))
    key, offsets, values = map(np.concatenate, zip(*parts, strict=True))

    edges = edges_of(1)
    pairs = _totals(before[known], labels[known, None] == LABELS, len(LABELS))[edges[:, SOURCE], edges[:, LABEL]] + 0.5
    transitions = np.log(pairs / np.bincount(edges[:, SOURCE], pairs)[edges[:, SOURCE]])
    transitions += TEMPER * np.log(novelty / (novelty + counts.sum(axis=0)))[edges[:, LABEL]]
    return Column(key, offsets, values * TEMPER).above(LEAST_WEIGHT), transitions


def _fit_spacing(keys: Array, labels: Array) -> Column:
    """A state also emits the pattern of spaces and shapes around its word."""
    key, pattern = np.unique(keys, return_inverse=True)
    counts = _totals(pattern, labels[:, None] == LABELS, len(key))
    prior = (counts.sum(axis=0) + 1) / (len(labels) + len(LABELS))
    ratios = np.log(counts / prior + SPACING_SMOOTHING)
    return Column.at(0, key, ratios[:, 1:] - ratios[:, :1])


def _judged(lattice: Lattice, labels: Array, least: float) -> tuple[Lattice, Array]:
    """The spans whose labels are known, and whether each is a mention."""
    kept = (labels[lattice.first] >= 0) & (labels[lattice.last] >= 0) & (lattice.probability >= least)
    first, last, probability = (column[kept] for column in lattice)
    opens = np.isin(labels, (BEGIN, SINGLE))
    mention = np.cumsum(opens)
    right = opens[first] & np.isin(labels[last], (END, SINGLE)) & (mention[first] == mention[last])
    return Lattice(first, last, probability), right


def _regress(signals: Array, right: Array) -> Array:
    """Logistic regression by damped Newton steps, drawn towards leaving the HMM's odds as they are."""
    prior = np.eye(signals.shape[1])[1]
    coefficients = np.zeros(len(prior))
    for _ in range(30):
        probability = _logistic(signals @ coefficients)
        curvature = (signals.T * (probability * (1 - probability))) @ signals + np.eye(len(prior))
        coefficients += np.linalg.solve(curvature, signals.T @ (right - probability) + prior - coefficients) / 2
    return coefficients


def _logistic(odds: Array) -> Array:
    probability: Array = (1 + np.tanh(odds / 2)) / 2
    return probability


def _totals(group: Array, values: Array, groups: int) -> Array:
    return np.stack([np.bincount(group, column, groups) for column in values.T], axis=1).astype(float)
