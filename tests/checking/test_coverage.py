"""The 90% intervals hold on simulated tables, whatever the labeling."""

import numpy as np
import pytest

from tests.checking.kinds import case, checked, holds, true_figures

pytestmark = pytest.mark.slow

LEARNED_RUNS = 8  # learning is the slow part
TABLES = {
    "fair": {"second_kind": 1},
    "one kind": {},
    "a share of 1%": {"second_kind": 1, "rows": 6000, "share": 0.02},
}


@pytest.mark.parametrize("name", TABLES)
def test_intervals_hold_for_every_model_and_after_learning(name):
    searched, learned = [], []
    for seed in range(20):
        result, _, _, truth = case(**TABLES[name], seed=seed % 4)
        review = checked(result, truth, seed=seed)
        choice = result.choose(seed % len(result.models))
        searched.append(holds(review.measure(choice), true_figures(result, choice, truth)))
        if seed >= LEARNED_RUNS:
            continue
        better = review.learn()
        choice = better.recommend()
        learned.append(holds(better.review().measure(choice), true_figures(better, choice, truth)))
    assert np.mean(searched) >= 0.85
    assert np.mean(learned) >= 0.85
