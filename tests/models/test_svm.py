"""The biased SVM and the one-class SVM against libsvm."""

import tracemalloc

import numpy as np
import pytest
from sklearn import svm

from occ_core.errors import OccError
from occ_core.models.catalogue import METHODS
from occ_core.models.descriptions.ocsvm import OneClassSVM
from occ_core.models.kernel_machine import DENSE_ROWS
from occ_core.models.learners.biased_svm import BiasedSVM
from occ_core.searching.sampling import training_sample


def sample(n):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 3))
    y = ((X[:, 0] > 0.5) & (rng.random(n) < 0.5)).astype(int)
    return X, y, rng.normal(size=(200, 3))


def libsvm_scores(X, y, X_new, gamma, c_unlabeled, c_multiplier):
    weights = {1: c_multiplier} if c_multiplier else {1: (y == 0).sum() / y.sum()}
    model = svm.SVC(gamma=gamma, C=c_unlabeled, class_weight=weights, tol=1e-7)
    return model.fit(X, y).decision_function(X_new)


@pytest.mark.parametrize("n", [300, DENSE_ROWS + 200])
@pytest.mark.parametrize("params", [(0.5, 1.0, 4.0), (0.05, 0.01, 3.3), (5.0, 3.0, None)])
def test_biased_svm_is_a_weighted_svc(n, params):
    X, y, X_new = sample(n)
    model = BiasedSVM(*params).fit(X, y)
    expected = libsvm_scores(X, y, X_new, *params)
    np.testing.assert_allclose(model.decision_function(X_new), expected, atol=0.01)


def test_warm_starts_reach_the_same_models_in_any_order():
    X, y, X_new = sample(200)
    grid = [
        {"gamma": gamma, "c_unlabeled": cost, "c_multiplier": multiplier}
        for multiplier in (30, 3.3, 0.7)
        for cost in (7, 0.003, 0.2)
        for gamma in (4, 0.3)
    ]
    for params, scores in zip(grid, BiasedSVM.score_grid(grid, X, y, X_new), strict=True):
        np.testing.assert_allclose(scores, libsvm_scores(X, y, X_new, **params), atol=0.01)


def test_an_undetermined_intercept_is_midway():
    """With balanced classes and a tiny cost every weight is at its bound, and rounding decides
    which end of the allowed range libsvm takes. That would not be stable across folds."""
    X, y, _ = sample(300)
    scores = BiasedSVM(0.05, 0.01).fit(X, y).score_samples(X)
    assert np.ptp(scores - libsvm_scores(X, y, X, 0.05, 0.01, None)) < 1e-6
    assert scores[y == 1].max() == pytest.approx(-scores[y == 0].min())


def test_one_bad_model_does_not_stop_its_grid():
    good, bad = BiasedSVM.score_grid([{}, {"gamma": -1}], *sample(100))
    assert np.isfinite(good).all()
    assert isinstance(bad, OccError)


def test_known_negatives_count_as_negatives():
    X, y, X_new = sample(200)
    with_negatives = np.where((y == 0) & (X[:, 0] < 0), -1, y)
    scores = [BiasedSVM().fit(X, labels).score_samples(X_new) for labels in (y, with_negatives)]
    np.testing.assert_array_equal(*scores)


@pytest.mark.parametrize("n", [100, 1500])
@pytest.mark.parametrize(("gamma", "nu"), [(0.3, 0.1), (3.0, 0.003), (0.01, 0.77)])
def test_ocsvm_is_libsvms(n, gamma, nu):
    X, _, X_new = sample(n)
    expected = svm.OneClassSVM(gamma=gamma, nu=nu, tol=1e-9).fit(X).decision_function(X_new)
    scores = OneClassSVM(gamma, nu).fit(X).decision_function(X_new)
    np.testing.assert_allclose(scores, expected, atol=1e-4 * nu * n)


def test_many_rows_need_no_full_kernel_matrix():
    X, _, _ = sample(20_000)
    OneClassSVM().fit(X[:1000])  # compiling takes memory too
    tracemalloc.start()
    model = OneClassSVM(nu=0.05).fit(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * len(X) ** 2 / 10
    assert np.mean(model.predict(X) < 0) == pytest.approx(0.05, abs=0.005)


@pytest.mark.parametrize(("positives", "kept"), [(100, (2000, 100)), (5000, (1500, 1500))])
def test_a_search_gives_the_biased_svm_fewer_unlabeled_rows_for_few_positives(positives, kept):
    y = np.repeat([1, 0], [positives, 10_000])
    rows = training_sample(METHODS["biased_svm"], y, np.random.default_rng(0).random(len(y)))
    assert tuple(np.bincount(y[rows])) == kept
