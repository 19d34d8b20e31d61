"""Logistic regression against scikit-learn, and Maxent against elapid."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from occ_core.errors import OccError
from occ_core.models.catalogue import make
from occ_core.models.learners import maxent
from occ_core.numerics.lasso_logistic import minimise_lasso

ELAPID = pd.read_csv(Path(__file__).parents[1] / "reference" / "elapid" / "maxent.csv")
SITES, PRESENT = ELAPID[["x1", "x2", "x3"]].to_numpy(), ELAPID["y"].to_numpy()


def correlated(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    hidden = rng.normal(size=(rows, 3))
    X = hidden @ rng.normal(size=(3, columns)) + rng.normal(size=(rows, columns))
    return X, (hidden[:, 0] + rng.normal(size=rows) > 1).astype(int)


@pytest.mark.parametrize("shape", [(300, 5), (300, 220), (60, 150)], ids=str)
@pytest.mark.parametrize("C", [0.01, 10.0])
def test_logistic_regression_matches_scikit_learn(shape, C):
    X, y = correlated(*shape)
    X = np.c_[X + 3, X[:, 0], np.full(len(X), 7.0)]
    peer = LogisticRegression(C=C, class_weight="balanced", solver="newton-cholesky", tol=1e-12)
    new = X + np.random.default_rng(1).normal(size=X.shape)
    ours = make("logistic", C=C).fit(X, y).score_samples(new)
    np.testing.assert_allclose(ours, peer.fit(X, y).decision_function(new), atol=5e-3)


@pytest.mark.parametrize("name", ["logistic", "maxent"])
def test_separable_and_badly_scaled_columns_still_converge(name):
    X, y = correlated(200, 4)
    X = np.c_[X * [1e6, 1e-6, 1, 1] + [0, 0, 1e6, 0], y + 0.01 * X[:, 0]]
    np.testing.assert_array_equal(make(name).fit_predict(X, y), 2 * y - 1)


@pytest.mark.parametrize("case", ELAPID.columns[4:-1])
def test_maxent_solves_elapids_problem(case):
    features, beta = case.split()
    # elapid weighs each background row 100 times a presence, and there are 4 rows to a presence.
    model = make("maxent", features=features, beta_multiplier=float(beta), background=400.0)
    scores = model.fit(SITES, PRESENT).score_samples(SITES)
    np.testing.assert_allclose(scores, ELAPID[case] + np.log(400), atol=2e-3)


def test_maxent_ranks_as_elapid_does_by_default():
    scores = make("maxent").fit(SITES, PRESENT).score_samples(SITES)
    assert spearmanr(scores, ELAPID["default"]).statistic > 0.9


def test_maxent_scores_are_a_density_ratio():
    scores = make("maxent").fit(SITES, PRESENT).score_samples(SITES[PRESENT == 0])
    assert np.exp(scores).mean() == pytest.approx(1, abs=0.03)


def test_maxent_does_not_extrapolate():
    model, corner = make("maxent").fit(SITES, PRESENT), SITES.max(axis=0)
    at_corner, beyond = model.score_samples([corner, corner + 100])
    assert beyond == at_corner


def test_maxent_finds_a_hump_among_more_columns_than_it_can_expand():
    X = np.random.default_rng(0).normal(size=(3000, 300))
    truth = np.abs(X[:, 250]) < 0.3
    rows = np.r_[np.flatnonzero(truth)[:100], 1000:1500]
    model = make("maxent", beta_multiplier=4.0).fit(X[rows], np.arange(600) < 100)
    assert roc_auc_score(truth[1500:], model.score_samples(X[1500:])) > 0.9


def test_maxent_on_a_sample_keeps_the_scale_of_its_scores(monkeypatch):
    whole = make("maxent", features="lq").fit(SITES, PRESENT).score_samples(SITES)
    monkeypatch.setattr(maxent, "MOST_ROWS", 200)
    sampled = make("maxent", features="lq").fit(SITES, PRESENT).score_samples(SITES)
    assert 0 < np.median(np.abs(sampled - whole)) < 0.2


@pytest.mark.parametrize("attribute", ["columns_", "pairs_"])
def test_maxent_refuses_indices_beyond_its_columns(attribute):
    state = make("maxent").fit(SITES, PRESENT).state()
    with pytest.raises(OccError, match="damaged"):
        make("maxent").restore(state | {attribute: state[attribute] + 3})


@pytest.mark.parametrize("seed", range(5))
def test_the_lasso_ends_at_an_optimum_even_with_repeated_features(seed):
    X, y = correlated(120, 80, seed)
    features = np.r_[X.T, X.T[:20], X.T[:5] + X.T[5:10], np.ones((1, 120))]
    weight, coef = np.full(120, 1 / 120), np.zeros(len(features))
    penalty = np.r_[np.full(len(coef) - 1, 0.003), 0]
    assert minimise_lasso(features, y.astype(float), weight, penalty, coef)
    gradient = features @ (weight * (expit(coef @ features) - y))
    assert (np.abs(gradient) <= penalty + 1e-6).all()
    used = coef != 0
    np.testing.assert_allclose(gradient[used], -(penalty * np.sign(coef))[used], atol=1e-6)
