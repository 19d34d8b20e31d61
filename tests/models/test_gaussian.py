import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import chi2

from occ_core.models.catalogue import make
from occ_core.models.thresholds import held_out_threshold, training_threshold
from occ_core.numerics.robust import subset_size, tightest_subset
from tests.models.reference import cases_of

ALL = ["gauss_dd", "rob_gauss_dd", "mcd_gauss_dd"]
ROBUST = ALL[1:]


def precision(model):
    whitener = model.axes_ / model.scale_[:, None] / np.sqrt(model.variances_)
    return whitener @ whitener.T


def check_from_fitted(case, model):
    """Put the reference's centre and precision into a fitted model, and compare its scores."""
    values, axes = np.linalg.eigh(case.fitted["precision"])
    center = np.array(case.fitted["center"])
    model.restore(
        {"center_": center, "scale_": np.ones_like(center), "axes_": axes, "variances_": 1 / values}
    )
    model.offset_ = training_threshold(model.score_samples(case.targets), model.fracrej)
    case.check_model(model)


@cases_of("gauss_dd")
def test_gauss_matches_dd_tools(case):
    case.check_model(make("gauss_dd", threshold_rule="training", **case.params).fit(case.targets))


@cases_of("rob_gauss_dd")
def test_robust_gauss_matches_dd_tools(case):
    model = make("rob_gauss_dd", threshold_rule="training", **case.params).fit(case.targets)
    case.check_fitted(center=model.center_, precision=precision(model))
    check_from_fitted(case, model)


@cases_of("mcd_gauss_dd")
def test_mcd_matches_dd_tools(case):
    X, share = case.targets, case.params["fracrej"]  # there, one number sets both
    model = make("mcd_gauss_dd", fracrej=share, support_fraction=1 - share)
    model.set_params(threshold_rule="training").fit(X)
    h = subset_size(*X.shape, 1 - share)
    subset = tightest_subset(X, h, 500, np.random.default_rng(0))
    case.check_fitted(h=h, raw_det=np.linalg.det(np.cov(X[subset].T)), center=model.center_)
    if case.compare == "from_fitted":
        check_from_fitted(case, model)
    else:
        case.check_model(model)


@pytest.mark.parametrize(("reg", "tolerance"), [(None, 1e-9), (0.2, 0.02)])
def test_the_threshold_is_that_of_leaving_out_each_row_with_its_copies(reg, tolerance):
    rows = np.random.default_rng(0).normal(size=(60, 4))
    X = np.vstack([rows, rows[:15]])
    others = [X[(row != X).any(axis=1)] for row in X]
    scores = [
        make("gauss_dd", reg=reg).fit(rest).score_samples([row])[0]
        for row, rest in zip(X, others, strict=True)
    ]
    expected = held_out_threshold(np.array(scores), 0.1)
    assert make("gauss_dd", reg=reg).fit(X).offset_ == pytest.approx(expected, rel=tolerance)


def test_shrinkage_with_more_columns_than_rows_follows_the_formula():
    X, new = np.split(np.random.default_rng(0).normal(size=(30, 40)), [12])
    S = np.cov(X.T)
    inverse = np.linalg.inv(0.8 * S + 0.2 * np.trace(S) / 40 * np.eye(40))
    expected = cdist(new, [X.mean(axis=0)], "mahalanobis", VI=inverse)[:, 0] ** 2
    np.testing.assert_allclose(-make("gauss_dd", reg=0.2).fit(X).score_samples(new), expected)


@pytest.mark.parametrize("name", [*ALL, "mog_dd", "autoenc_dd"])
def test_defaults_ignore_the_units_of_columns(name):
    rng = np.random.default_rng(0)
    X, new = np.split(rng.normal(size=(400, 3)) @ rng.normal(size=(3, 3)), 2)
    units = np.array([1e-6, 1.0, 1e6])
    plain = make(name).fit(X).decision_function(new)
    rescaled = make(name).fit(X * units).decision_function(new * units)
    np.testing.assert_allclose(rescaled, plain, rtol=1e-4, atol=1e-4)


def test_robust_gauss_has_the_orientation_of_the_data():
    covariance = np.array([[4.0, 1.8], [1.8, 1.0]])
    X = np.random.default_rng(0).multivariate_normal([0, 0], covariance, size=4000)
    model = make("rob_gauss_dd").fit(X)
    np.testing.assert_allclose(np.linalg.inv(precision(model)), covariance, rtol=0.1)


def test_robust_gauss_copes_with_a_row_on_the_centre():
    half = np.random.default_rng(0).normal(size=(30, 2))
    model = make("rob_gauss_dd").fit(np.vstack([half, -half, [[0, 0]]]))
    assert list(model.predict([[0, 0], [0.5, 0.5], [6, 6]])) == [1, 1, -1]


@pytest.mark.parametrize(("rows", "columns"), [(300, 4), (900, 80), (150, 100)])
@pytest.mark.parametrize("away", [6, 1e7])
def test_mcd_ignores_planted_strays(rows, columns, away):
    X = np.random.default_rng(0).normal(size=(rows, columns))
    X[: rows // 5] += away
    model = make("mcd_gauss_dd", fracrej=0.3).fit(X)
    assert np.abs(model.center_).max() < 0.5
    assert -model.score_samples(X[: rows // 5]).max() > chi2.ppf(0.999, columns)


@pytest.mark.parametrize("name", ROBUST)
@pytest.mark.parametrize("ones", [0.12, 0.15, 0.22, 0.3])
@pytest.mark.parametrize("seed", range(3))
def test_a_mostly_constant_column_does_not_open_the_boundary(name, ones, seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.normal(size=(300, 2)), rng.random(300) < ones])
    queries = [[0, 0, 0], [0, 0, 1], [12, 0, 0]]
    assert list(make(name, fracrej=0.05).fit(X).predict(queries)) == [1, 1, -1]
    assert list(make(name).fit(X).predict(queries[::2])) == [1, -1]
