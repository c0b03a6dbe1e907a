from collections import Counter
from itertools import product

import numpy as np
import pytest

from ontofilter.document import Document
from ontofilter.taggers.chain import BEGIN, END, FLOOR, INSIDE, LABELS, OUTSIDE, SINGLE, edges_of
from ontofilter.taggers.decoding import Chains
from ontofilter.taggers.plan import Family, Kind
from ontofilter.taggers.rows import Rows
from ontofilter.taggers.weights import UNIT
from ontofilter.text.tokens import Tokens
from ontofilter.text.vocabulary import Vocabulary

SIZE = 5


def enumerated(scores, transitions, kind):
    """Each span's probability, by weighing every sequence of labels."""
    steps = {(s, label): (t, w) for (s, label, t), w in zip(edges_of(kind.order).tolist(), transitions, strict=True)}
    scores = np.vstack([np.pad(scores, ((0, 0), (1, 0))), [[0, -60, -60, -60, -60]] * 2])
    if kind.local:
        scores[: SIZE - 1, [BEGIN, INSIDE]] += scores[1:SIZE, [END]]
        scores[:SIZE, END] = 0
    spans, total = Counter(), 0
    for labels in product(LABELS, repeat=SIZE):
        state, weight = 0, 1
        for row, label in zip(scores, (*labels, OUTSIDE, OUTSIDE), strict=True):
            options = {o: np.exp(row[o] + steps[state, o][1]) for o in LABELS if (state, o) in steps}
            if label not in options:
                break
            weight *= options[label] / (sum(options.values()) if kind.local else 1)
            state = steps[state, label][0]
        else:
            total += weight
            firsts = [n for n, label in enumerate(labels) if label in (BEGIN, SINGLE)]
            lasts = [n for n, label in enumerate(labels) if label in (END, SINGLE)]
            spans.update(dict.fromkeys(zip(firsts, lasts, strict=True), weight))
    return {span: weight / total for span, weight in spans.items()}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("order", "local", "backward"), [(1, False, False), (2, False, False), (2, True, True)])
def test_probabilities_are_those_of_all_label_sequences(order, local, backward, seed):
    random, kind = np.random.default_rng(seed), Kind(order, Family.SPELLING, 0.5, local, backward)
    rows = Rows(Tokens([Document.from_text("word " * SIZE)], Vocabulary()))
    scores = random.normal(-seed / UNIT, 2 / UNIT, (rows.count, 4)).astype(np.int16)
    transitions = random.normal(0, 0.3, len(edges_of(order)))
    wanted = enumerated(scores[rows.of_token[:-1]][:: -1 if backward else 1] * UNIT, transitions, kind)
    if backward:
        wanted = {(SIZE - 1 - last, SIZE - 1 - first): value for (first, last), value in wanted.items()}
    found = {(a, b): value for a, b, _, value in Chains.of([(kind, transitions)]).decode(scores, rows).tolist()}
    assert found
    for span, probability in wanted.items():
        assert found.get(span, 0) == pytest.approx(probability, abs=3 * FLOOR)


def test_no_span_crosses_a_sentence():
    rows = Rows(Tokens([Document.from_text("One two. Three four.")], Vocabulary()))
    scores = np.tile(np.array([0, 30000, 0, -30000], np.int16), (rows.count, 1))
    found = Chains.of([(Kind(2, Family.SPELLING, 0.5), np.zeros(len(edges_of(2))))]).decode(scores, rows)
    assert (found["first"].tolist(), found["last"].tolist()) == ([0, 3], [2, 5])
