import numpy as np
import pytest

from ontofilter.filters.classifiers import CLASSIFIERS
from ontofilter.training.learners import Cases, fit_mlp, fit_trees


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_a_saved_classifier_has_learned_and_scores_each_case_alike_in_any_batch(kind, tmp_path):
    matrix = np.random.default_rng(0).normal(50, 10, (3000, 3)).astype(np.float32)
    right, names = np.abs(matrix[:, 0] - 50) > matrix[:, 1] - 43, ["a", "b", "noise"]
    cases = Cases(matrix, right)
    (fit_mlp(names, cases, [32], 0) if kind == "mlp" else fit_trees(names, cases, 0)).save(tmp_path / kind)
    classifier = CLASSIFIERS[kind].load(tmp_path / kind)
    log_odds = classifier.log_odds(matrix)
    assert ((log_odds > 0) == right).mean() > 0.93
    assert classifier.log_odds(matrix[1001:1008]).tolist() == log_odds[1001:1008].tolist()
    assert np.abs(classifier.contributions(np.array([70, 30, 70], np.float32))).argmin() == 2
