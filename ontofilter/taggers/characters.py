"""The tagger in LingPipe's role: an HMM whose states emit words by character language models, and a rescorer.

The log probability of a string under a back-off model is a sum over the string's n-grams, each of which corrects the
next shorter one. So these models are columns of weights, and run like those of the other taggers.
"""

import numpy as np

from ontofilter.arrays import Array, expand, run_starts
from ontofilter.taggers.attributes import (
    LONGEST_GRAM,
    MOST_CHARACTERS,
    TEXT,
    VALUE_BITS,
    characters,
    gram_attributes,
    word_attributes,
)
from ontofilter.taggers.chain import BEGIN, END, LABEL, LABELS, OUTSIDE, SINGLE, SOURCE, edges_of
from ontofilter.taggers.context import spacing
from ontofilter.taggers.decoding import Chains
from ontofilter.taggers.plan import CHARACTERS, KINDS
from ontofilter.taggers.rescorer import WORTH_RESCORING, Rescorer
from ontofilter.taggers.rows import Rows
from ontofilter.taggers.weights import LANES, Column, Weights
from ontofilter.text.hashing import hash_slices
from ontofilter.text.numbering import numbered
from ontofilter.text.tokens import Tokens

ALPHABET, SMOOTHING, CONTEXT_SMOOTHING, SPACING_SMOOTHING = 100, 8.0, 1.0, 20.0
TEMPER = 0.6  # emissions are less independent than an HMM takes them to be
HELD_OUT, LEAST_WEIGHT = 0.15, 0.2


def fit_characters(tokens: Tokens, labels: Array, seed: int) -> tuple[Column, Array, Rescorer]:
    """Emissions, transitions and rescorer, from each token's label (-1 where it is unknown).

    As in the paper, the rescorer's coefficients are set on 15% of the text, which the language models have not seen.
    """
    rows = Rows(tokens)
    held_out = (np.random.default_rng(seed).random(len(tokens.documents)) < HELD_OUT)[tokens["document"]]
    _, _, rescorer, lattice = _fit_models(tokens, rows, np.where(held_out, -1, labels))
    lattice, right = _judged(lattice, np.where(held_out, labels, -1), WORTH_RESCORING)
    coefficients = _regress(rescorer.signals(tokens, lattice), right)
    column, transitions, rescorer, _ = _fit_models(tokens, rows, labels)
    return column, transitions, rescorer._replace(coefficients=coefficients)


def language_models(codes: Array, start: Array, end: Array, counts: Array) -> tuple[Array, Array, Array]:
    """Witten-Bell models of strings, one for each column of `counts`.

    Returns the n-grams' keys, their weights in each model, and each string's log probability.
    """
    owner, position = expand(0 * start, np.minimum(end - start, MOST_CHARACTERS) + 2)  # with the two edges
    grams = np.zeros((len(owner), LONGEST_GRAM), np.uint32)
    grams[position[:, None] >= np.arange(LONGEST_GRAM)] = gram_attributes(codes, start, end)["key"]
    keys: list[Array] = []
    weights: list[Array] = []
    lower = np.full((len(owner), counts.shape[1]), 1 / ALPHABET)
    shorter = np.zeros(len(owner), np.int64)  # at each position, the number of the n-gram that is one shorter
    for n in range(LONGEST_GRAM):
        at = np.flatnonzero(position >= n)
        number, example = numbered(grams[at, n])
        example = at[example]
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
        keys.append(grams[example, n])
        lower[at], shorter[at] = probability[number], number
    lower[run_starts(owner)] = 1
    return np.concatenate(keys), np.concatenate(weights), _totals(owner, np.log(lower), len(start))


def _fit_models(tokens: Tokens, rows: Rows, labels: Array) -> tuple[Column, Array, Rescorer, Array]:
    column, transitions = _fit_hmm(tokens, rows, labels)
    emissions = Weights.of([column])
    sums = emissions.of_tokens(tokens, rows)
    emissions.add(sums, rows.of_token, spacing(tokens, rows))
    lattice = Chains.of([(KINDS[CHARACTERS], transitions)]).decode(sums, rows)
    judged, right = _judged(lattice, labels, 0)
    start, end = tokens["start"][judged["first"]], tokens["end"][judged["last"]]
    _, distinct, which = np.unique(hash_slices(tokens.codes, start, end), True, True)
    counts = np.sqrt(_totals(which, np.stack([~right, right], axis=1), len(distinct)))
    key, weights, _ = language_models(tokens.codes, start[distinct], end[distinct], counts)
    ratios = np.pad(weights[:, 1:] - weights[:, :1], ((0, 0), (0, LANES - 1)))
    return column, transitions, Rescorer(Weights.of([Column.at(0, key, ratios).above(0.3)]), np.empty(0)), lattice


def _fit_hmm(tokens: Tokens, rows: Rows, labels: Array) -> tuple[Column, Array]:
    words = tokens.vocabulary.words()
    (codes, start, end), keys = characters(words), word_attributes(words)["key"]
    text, example, word = np.unique(keys[keys >> VALUE_BITS == TEXT], True, True)
    word, known = word[tokens["word"]], labels >= 0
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
    parts.append(_fit_spacing(spacing(tokens, rows)["key"][known], labels[known]))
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


def _judged(lattice: Array, labels: Array, least: float) -> tuple[Array, Array]:
    """The spans whose labels are known, and whether each is a mention."""
    known = (labels[lattice["first"]] >= 0) & (labels[lattice["last"]] >= 0)
    lattice = lattice.compress(known & (lattice["confidence"] >= least))
    first, last = lattice["first"], lattice["last"]
    opens = np.isin(labels, (BEGIN, SINGLE))
    mention = np.cumsum(opens)
    right = opens[first] & np.isin(labels[last], (END, SINGLE)) & (mention[first] == mention[last])
    return lattice, right


def _regress(signals: Array, right: Array) -> Array:
    """Logistic regression by damped Newton steps, drawn towards leaving the HMM's odds as they are."""
    prior = np.eye(signals.shape[1])[1]
    coefficients = np.zeros(len(prior))
    for _ in range(30):
        probability = (1 + np.tanh(signals @ coefficients / 2)) / 2
        curvature = (signals.T * (probability * (1 - probability))) @ signals + np.eye(len(prior))
        coefficients += np.linalg.solve(curvature, signals.T @ (right - probability) + prior - coefficients) / 2
    return coefficients


def _totals(group: Array, values: Array, groups: int) -> Array:
    return np.stack([np.bincount(group, column, groups) for column in values.T], axis=1).astype(float)
