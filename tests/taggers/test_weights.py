import numpy as np

from ontofilter.taggers.attributes import ATTRIBUTE, gram_attributes
from ontofilter.taggers.characters import language_models
from ontofilter.taggers.weights import UNIT, Column, Weights
from ontofilter.text.hashing import code_points


def test_fixed_point_sums_equal_plain_ones():
    random = np.random.default_rng(0)
    columns = [
        Column(random.integers(1, 30, 80), random.integers(-2, 3, 80), random.integers(-300, 300, (80, 4)) * UNIT)
        for _ in range(3)
    ]
    owner, key = random.integers(2, 18, 200), random.integers(1, 40, 200).astype(np.uint64)
    sums, wanted = np.zeros((20, 16), np.int16), np.zeros((3, 20, 4))
    Weights.of(columns).add(sums, np.arange(20), np.array(list(zip(owner, key, strict=True)), ATTRIBUTE))
    for number, column in enumerate(columns):
        use, entry = np.nonzero(key[:, None] == column.key)
        np.add.at(wanted[number], owner[use] + column.offset[entry], column.values[entry])
    assert np.array_equal(sums[:, :12] * UNIT, np.hstack(wanted))


def test_a_language_model_is_a_sum_over_n_grams():
    words = ["kinase", "lipase", "amylase", "the", "then", "rather"]
    end = np.cumsum([len(word) for word in words])
    strings = code_points("".join(words)), end - [len(word) for word in words], end
    key, weights, log_probability = language_models(*strings, np.repeat(np.eye(2), 3, axis=0))
    table, grams = dict(zip(key.tolist(), weights, strict=True)), gram_attributes(*strings)
    sums = np.zeros((len(words), 2))
    np.add.at(sums, grams["owner"], [table[key] for key in grams["key"].tolist()])
    assert np.allclose(np.diff(sums), np.diff(log_probability))
    assert log_probability.argmax(axis=1).tolist() == [0, 0, 0, 1, 1, 1]
