import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel, sigmoid_kernel

from occ_core.errors import OccError
from occ_core.models.descriptions.incsvdd import IncSVDD
from occ_core.models.descriptions.ksvdd import KSVDD
from occ_core.models.descriptions.svdd import SVDD
from occ_core.numerics import kernels

RNG = np.random.default_rng(0)
X, QUERIES = RNG.normal(size=(700, 3)), 1.5 * RNG.normal(size=(100, 3))
Y = np.where((X[:, 0] > 1) & (RNG.random(700) < 0.5), -1, 1)


def quadratic(A, B):
    return polynomial_kernel(A, B, degree=2, gamma=1)


def assert_same(model, other, queries=QUERIES):
    allowance = 1e-5 * abs(other.offset_)
    assert model.offset_ == pytest.approx(other.offset_, abs=allowance)
    np.testing.assert_allclose(
        model.score_samples(queries), other.score_samples(QUERIES), atol=allowance, rtol=1e-5
    )


@pytest.mark.parametrize("shift", [0, 1e8])
def test_without_slack_a_linear_sphere_is_the_enclosing_ball(shift):
    rows = np.array([[-2.0, 0], [2, 0], [0, 1], [1, -1]]) + shift
    model = KSVDD(fracrej=0, kernel="linear", threshold_rule="training").fit(rows)
    assert model.offset_ == pytest.approx(-4)
    assert model.score_samples([[shift, shift + 3]]) == pytest.approx(-9)


def test_with_no_free_support_vector_the_radius_is_midway():
    rows = np.array([[-3.0], [3], [-1], [1]])
    model = KSVDD(fracrej=0.5, kernel="linear", threshold_rule="training").fit(rows)
    assert model.offset_ == pytest.approx(-(9 + 1) / 2)


def test_outlier_examples_carve_the_boundary():
    hole = 0.05 * QUERIES[:10]
    rows = np.vstack([X[np.linalg.norm(X, axis=1) > 1], hole])
    labels = np.where(np.arange(len(rows)) < len(rows) - 10, 1, -1)
    model = SVDD(sigma=2, fracrej_outlier=0.1, threshold_rule="training")
    assert (model.fit(rows[labels > 0]).predict(hole) == 1).all()
    assert (model.fit(rows, labels).predict(hole) == -1).mean() >= 0.5


def test_a_function_serves_as_the_kernel():
    assert_same(KSVDD(kernel=quadratic).fit(X, Y), KSVDD(kernel="poly").fit(X, Y))


def test_a_precomputed_kernel_takes_each_querys_own_value_last():
    labels = np.where(np.arange(len(X)) % 5, Y, 0)
    model = KSVDD(kernel="precomputed").fit(quadratic(X, X), labels)
    queries = np.column_stack([quadratic(QUERIES, X), quadratic(QUERIES, QUERIES).diagonal()])
    assert_same(model, KSVDD(kernel="poly").fit(X, labels), queries)
    with pytest.raises(OccError, match="701 columns"):
        model.predict(queries[:, :-1])


def test_a_constant_diagonal_need_not_be_given():
    model = KSVDD(kernel="precomputed").fit(rbf_kernel(X, gamma=0.25))
    assert_same(model, SVDD(sigma=2).fit(X), rbf_kernel(QUERIES, X, gamma=0.25))


def test_a_kernel_rounded_to_single_precision_still_solves():
    model = KSVDD(kernel="precomputed").fit(rbf_kernel(X, gamma=0.01).astype(np.float32))
    assert model.offset_ == pytest.approx(SVDD(sigma=10).fit(X).offset_, rel=1e-3)


@pytest.mark.parametrize(
    ("model", "rows", "message"),
    [
        (KSVDD(kernel=sigmoid_kernel), X, "indefinite"),
        (KSVDD(kernel="precomputed"), cdist(X, X), "indefinite"),
        (KSVDD(kernel="precomputed"), np.triu(rbf_kernel(X)), "not symmetric"),
        (KSVDD(kernel="precomputed"), X, "square"),
        (KSVDD(kernel=lambda A, B: 1.0), X, "shape"),
        (KSVDD(kernel="poly", degree=10), X * 1e30, "too large"),
        (KSVDD(kernel="linear", fracrej=0, fracrej_outlier=0), X, "No sphere"),
        (SVDD(C_target=1e-4), X, "C_target"),
        (SVDD(sigma=1e-3), X, "too narrow"),
    ],
)
def test_refusals_name_their_cause(model, rows, message):
    with pytest.raises(OccError, match=message):
        model.fit(rows, Y)


def test_copies_do_not_flatter_the_threshold():
    assert SVDD(sigma=1.5).fit(np.repeat(X[:100], 4, axis=0)).offset_ == pytest.approx(
        SVDD(sigma=1.5).fit(X[:100]).offset_, abs=0.005
    )


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "exponential"])
@pytest.mark.parametrize("params", [{}, {"fracrej_outlier": 0.3}, {"fracrej": 0, "C_outlier": 0.1}])
def test_adding_and_removing_rows_matches_a_batch_fit(kernel, params):
    model = IncSVDD(kernel=kernel, sigma=2, **params)
    for part in np.split(np.arange(len(X)), [60, 61, 62, 300, 310, 699]):
        model.partial_fit(X[part], Y[part])
    assert_same(model, clone(model).fit(X, Y))

    gone = np.union1d(model.support_[::2], np.arange(0, len(X), 7))
    model.remove(X[gone])
    assert_same(model, clone(model).fit(np.delete(X, gone, axis=0), np.delete(Y, gone)))


def test_a_window_follows_drift():
    stream = X + np.linspace(-20, 0, len(X))[:, None] * [1, 0, 0]
    model = IncSVDD(kernel="rbf", sigma=3, window=101)
    for rows in np.array_split(stream, 300):
        model.partial_fit(rows)
    assert_same(model, SVDD(sigma=3).fit(stream[-101:]))
    assert_same(model, clone(model).fit(stream))
    assert (model.predict(stream[:100]) == -1).all()


def test_an_update_evaluates_far_fewer_kernels_than_a_fit(monkeypatch):
    pairs, original = [], kernels.decay

    def counting(values, *arguments, **options):
        pairs.append(values.size)
        return original(values, *arguments, **options)

    monkeypatch.setattr(kernels, "decay", counting)
    rows = np.random.default_rng(1).normal(size=(4020, 3))
    model = IncSVDD(kernel="rbf").fit(rows[:4000])
    batch = sum(pairs)
    for row in rows[4000:]:
        model.partial_fit([row])
    assert (sum(pairs) - batch) / 20 < batch / 10


def test_a_restored_model_goes_on_learning():
    restored = IncSVDD().restore(IncSVDD().fit(X[:300]).state())
    assert_same(restored.partial_fit(X[300:]), IncSVDD().fit(X))


@pytest.mark.parametrize("rows", [QUERIES[:1], X[[0, 0]], X[1:]], ids=["unknown", "twice", "all"])
def test_a_refused_removal_changes_nothing(rows):
    model = IncSVDD().fit(X)
    with pytest.raises(OccError):
        model.remove(rows)
    np.testing.assert_array_equal(model.rows_, X)
    assert_same(model, IncSVDD().fit(X))
