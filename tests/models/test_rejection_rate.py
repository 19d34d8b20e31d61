"""`fracrej` is the share of fresh positives that a model rejects."""

import numpy as np
import pytest

from occ_core.models.catalogue import METHODS, make

DESCRIPTIONS = [name for name, method in METHODS.items() if method.kind == "one-class"]


def rejected(name, rows, columns, fracrej, seed):
    X, fresh = np.split(np.random.default_rng(seed).normal(size=(rows + 1000, columns)), [rows])
    return np.mean(make(name, fracrej=fracrej).fit(X).predict(fresh) == -1)


@pytest.mark.parametrize("name", DESCRIPTIONS)
@pytest.mark.parametrize("columns", [2, 10])
def test_a_tenth_of_fresh_positives_is_rejected(name, columns):
    assert 0.06 <= np.mean([rejected(name, 200, columns, 0.1, seed) for seed in range(10)]) <= 0.15


@pytest.mark.parametrize("name", ["gauss_dd", "rob_gauss_dd", "mcd_gauss_dd", "pca_dd", "knndd"])
def test_the_share_holds_with_more_columns_than_rows(name):
    assert 0.03 <= np.mean([rejected(name, 80, 200, 0.1, seed) for seed in range(4)]) <= 0.17


@pytest.mark.parametrize("name", ["pca_dd", "kmeans_dd", "lof"])
def test_many_rows_need_only_some_of_the_folds(name):
    assert rejected(name, 6000, 3, 0.3, 0) == pytest.approx(0.3, abs=0.05)


@pytest.mark.parametrize("name", ["knndd", "nndd", "mst_dd", "lof", "alp", "parzen_dd"])
def test_copies_of_rows_do_not_tighten_the_threshold(name):
    X, fresh = np.split(np.random.default_rng(0).normal(size=(1300, 4)), [300])
    assert np.mean(make(name, fracrej=0.1).fit(np.tile(X, (6, 1))).predict(fresh) == -1) < 0.17


@pytest.mark.parametrize("name", ["rob_gauss_dd", "mcd_gauss_dd"])
@pytest.mark.parametrize("shape", [(60, 10), (200, 36)])
def test_robust_gaussians_keep_the_share_under_heavy_tails(name, shape):
    def rejected(rng):
        rows = rng.normal(size=(shape[0] + 1000, shape[1]))
        X, fresh = np.split(rows / np.sqrt(rng.chisquare(3, (len(rows), 1))), [shape[0]])
        return np.mean(make(name).fit(X).predict(fresh) == -1)

    shares = [rejected(np.random.default_rng(seed)) for seed in range(20)]
    assert np.mean(shares) == pytest.approx(0.1, abs=0.03)
