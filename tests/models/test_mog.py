import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from occ_core.errors import OccError
from occ_core.models.catalogue import make
from occ_core.models.thresholds import training_threshold
from tests.models.reference import cases_of

MIDDLES = np.array([[0.0, 0.0], [8.0, 0.0], [0.0, 8.0]])


def groups(seed, each=100):
    return np.repeat(MIDDLES, each, axis=0) + np.random.default_rng(seed).normal(size=(3 * each, 2))


def with_a_hole():
    """Targets in a broad cloud, and known negatives in two tight spots inside it."""
    rng = np.random.default_rng(0)
    spots = np.repeat([[2.0, 0.0], [-2.0, 0.0]], 60, axis=0) + 0.2 * rng.normal(size=(120, 2))
    return np.vstack([3 * rng.normal(size=(300, 2)), spots]), np.repeat([1, -1], [300, 120])


@cases_of("mog_dd")
def test_mog_matches_dd_tools(case):
    X, y = case.training
    model = make("mog_dd", threshold_rule="training", **case.params).fit(X, y)
    if case.compare == "none":
        case.check_fitted(best_mean_loglik=model.score_samples(X).mean())
    elif not case.uses_outliers:
        case.check_model(model, np.exp)
    else:
        background = multivariate_normal(X[y < 0].mean(axis=0), 10 * np.cov(X.T))

        def ratio(rows):  # dd_tools adds a constant, in the data's units, to the divisor
            return np.exp(model.score_samples(rows)) / (1 + 2.220446e-15 / background.pdf(rows))

        threshold = training_threshold(ratio(case.targets), model.fracrej, density=True)
        case.check_scores(ratio(case.queries), threshold, model.predict(case.queries) == 1)


@pytest.mark.parametrize(("ours", "theirs"), [("full",) * 2, ("diag",) * 2, ("sphr", "spherical")])
def test_densities_match_scikit_learn(ours, theirs):
    X, new = groups(0), groups(1)
    ridge = 0.01 * X.var(axis=0, ddof=1).mean()
    peer = GaussianMixture(3, covariance_type=theirs, reg_covar=ridge, random_state=0).fit(X)
    model = make("mog_dd", n_target=3, covariance=ours, reg=0.01).fit(X)
    np.testing.assert_allclose(model.score_samples(new), peer.score_samples(new), atol=0.01)


@pytest.mark.parametrize("covariance", ["full", "diag", "sphr"])
def test_known_negatives_cut_holes_by_default(covariance):
    X, y = with_a_hole()
    probes = [[2, 0], [-2, 0], [0, 2], [1e3, 1e3]]
    model = make("mog_dd", n_target=1, covariance=covariance).fit(X, y)
    assert list(model.predict(probes)) == [-1, -1, 1, -1]
    np.testing.assert_allclose(model.outlier_[0], 1 / 3, atol=0.01)
    assert list(model.set_params(n_outlier=None).fit(X, y).predict(probes)) == [1, 1, 1, -1]


def test_the_background_needs_no_outlier_examples():
    model = make("mog_dd", n_outlier=0).fit(groups(0))
    assert list(model.predict([*MIDDLES, [30, 30]])) == [1, 1, 1, -1]


@pytest.mark.parametrize("covariance", ["full", "diag"])
def test_extending_adds_a_useful_component_and_resets_the_threshold(covariance):
    X, fresh = groups(0), groups(1, 1000)
    model = make("mog_dd", n_target=2, covariance=covariance).fit(X)
    before = model.score_samples(fresh).mean()
    model.extend(X)
    assert model.score_samples(fresh).mean() > before + 0.03
    assert model.target_[0].sum() == pytest.approx(1)
    assert 0.05 < model.target_[0][-1] <= 1 / 3
    assert cdist(model.centers_[-1:], MIDDLES).min() < 1
    assert 0.06 < np.mean(model.predict(fresh) == -1) < 0.15


def test_extending_the_outliers_cuts_one_hole_at_a_time():
    X, y = with_a_hole()
    model = make("mog_dd", n_target=1, n_outlier=None).fit(X, y)
    model.extend(X, y, "outlier").extend(X, y, "outlier")
    assert list(model.predict([[2, 0], [-2, 0], [0, 2]])) == [-1, -1, 1]
    assert model.outlier_[0].sum() == pytest.approx(1)
    assert model.outlier_[0][0] >= 1 / 3 - 1e-9
    with pytest.raises(OccError, match="known negative"):
        model.extend(X[y > 0], which="outlier")


def test_full_covariances_of_very_wide_rows_are_refused():
    with pytest.raises(OccError, match="covariance='diag'"):
        make("mog_dd").fit(np.random.default_rng(0).normal(size=(20, 1001)))
