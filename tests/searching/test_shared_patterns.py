"""Where many rows have the same values, the saved model still does what was promised."""

import numpy as np
import pytest

import occ_core as occ

METHODS = ["logistic", "extra_trees", "knndd", "gauss_dd"]


def zero_inflated(rng, count, share, zeros=0.4):
    X = rng.normal(size=(count, 4)) + 2 * (rng.random(count) < share)[:, None]
    return np.where(rng.random((count, 1)) < zeros, 0.0, X)


def binary(rng, count, share):
    chances = np.where(rng.random((count, 1)) < share, [0.9, 0.8, 0.7, 0.5], 0.3)
    return (rng.random((count, 4)) < chances).astype(float)


def one_category(rng, count, share):
    positive = rng.random(count) < share
    levels = (rng.choice(3, count, p=p) for p in ([0.85, 0.11, 0.04], [0.4, 0.25, 0.35]))
    return np.where(positive, *levels)[:, None].astype(float)


def test_a_common_pattern_is_accepted_or_rejected_whole_and_the_refit_agrees():
    rng = np.random.default_rng(0)
    X = np.r_[zero_inflated(rng, 100, 1), zero_inflated(rng, 400, 0.2)]
    result = occ.search(X, np.repeat([1, 0], [100, 400]), preset="quick")
    zeros = ~X.any(axis=1)
    for recall in (0.5, 0.7, 0.9):
        choice = result.recommend("recall", recall)
        scores = [result.scored(choice)["score"][zeros], result.fit(choice).score_samples(X[zeros])]
        assert len(np.unique(scores)) == 1


@pytest.mark.slow
@pytest.mark.parametrize("draw", [zero_inflated, binary, one_category])
@pytest.mark.parametrize("unlabeled", [0, 500])
def test_intervals_and_the_guarantee_hold_on_discrete_rows(draw, unlabeled):
    held = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        X = np.r_[draw(rng, 200, 1), draw(rng, unlabeled, 0.2)]
        y = np.repeat([1, 0], [200, unlabeled])
        methods = METHODS if unlabeled else METHODS[2:]
        result = occ.search(X, y, methods=methods, folds=5, reserve=60, ensembles=True)
        choice = result.recommend("recall", 0.9)
        model = result.fit(choice)
        positives, others = (model.score_samples(draw(rng, 3000, share)) for share in (1, 0.2))
        recall, flagged = (np.mean(scores >= choice.threshold) for scores in (positives, others))
        tpr, ppp = choice.expected_tpr, choice.expected_ppp
        promised = np.mean(positives >= result.guarantee(choice, 0.9).threshold)
        in_ppp = ppp.low <= flagged <= ppp.high or not unlabeled
        held.append([tpr.low <= recall <= tpr.high, in_ppp, promised >= 0.9])
    # Of 20 runs, a true 90% falls below 15, or a true 95% below 17, about once in 70.
    assert (np.sum(held, axis=0) >= [15, 15, 17]).all(), np.sum(held, axis=0)
