"""The solvers against the conditions of optimality, and against HiGHS."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from occ_core.errors import NotConvergedError, OccError
from occ_core.numerics import lp, qp, span
from occ_core.numerics.gram import LazyGram, StoredGram
from occ_core.numerics.kernels import Linear, Polynomial, Radial
from occ_core.numerics.sphere import smallest_sphere


def random_problem(seed):
    """An SVM dual of any conditioning; rounding makes copies, some with opposite labels."""
    rng = np.random.default_rng(seed)
    n, d = rng.choice([3, 30, 400]), rng.integers(1, 6)
    X = rng.normal(size=(n, d)).round(rng.choice([0, 8]))
    signs = np.r_[1.0, -1.0, np.sign(X[2:, 0] + rng.normal(size=n - 2))]
    kernels = [Radial(10 ** rng.uniform(-3, 2)), Linear((0.0,) * d), Polynomial(2)]
    bounds = signs * np.where(signs > 0, *10 ** rng.uniform(-3, 4, 2))
    return kernels[rng.choice([0, 0, 0, 1, 2])], X, signs, bounds.clip(max=0), bounds.clip(min=0)


@pytest.mark.parametrize("stored", [True, False])
@pytest.mark.parametrize("seed", range(60))
def test_qp_solutions_are_feasible_and_optimal(seed, stored):
    kernel, X, signs, low, high = random_problem(seed)
    K = kernel.matrix(X, X)
    gram = StoredGram(K) if stored else LazyGram(kernel, X)
    solution = qp.solve(gram, low, high, np.zeros(len(X)), -signs, 1e-5)

    weights = solution.weights
    gradient = K @ weights - signs
    assert np.all((low <= weights) & (weights <= high))
    assert abs(weights.sum()) <= 1e-12 * np.abs(weights).sum()
    assert np.all(gradient[weights < high] >= solution.level - 1.1e-5)
    assert np.all(gradient[weights > low] <= solution.level + 1.1e-5)


def test_qp_says_when_it_gives_up(monkeypatch):
    monkeypatch.setattr(qp, "MOST_WORK", 0)
    X, signs = np.random.default_rng(0).normal(size=(200, 5)), np.resize([1.0, -1.0], 200)
    gram = StoredGram(Radial(1.0).matrix(X, X))
    with pytest.raises(NotConvergedError):
        qp.solve(gram, signs.clip(max=0), signs.clip(min=0), np.zeros(200), -signs, 1e-3)


@pytest.fixture
def sphere_problem():
    X = np.random.default_rng(0).normal(size=(150, 6))
    return StoredGram(Radial(0.2).matrix(X, X)), X, np.zeros(150), np.full(150, 1 / 15)


def test_spans_predict_leaving_a_row_out(sphere_problem):
    gram, X, low, high = sphere_problem
    sphere = smallest_sphere(gram, low, high)
    refits = [smallest_sphere(gram, low, high * (np.arange(150) != row)) for row in range(150)]
    exact = np.array([refit.gradient[row] - refit.level for row, refit in enumerate(refits)])

    estimated = span.left_out_depths(gram, X, low, high, sphere)
    naive = sphere.gradient - sphere.level
    assert np.abs(estimated - exact).mean() < 0.1 * np.abs(naive - exact).mean()


def test_refits_stand_in_for_spans_that_would_not_fit_in_memory(sphere_problem, monkeypatch):
    gram, X, low, high = sphere_problem
    sphere = smallest_sphere(gram, low, high)
    estimated = span.left_out_depths(gram, X, low, high, sphere)
    monkeypatch.setattr(span, "MOST_ENTRIES", 0)
    refitted = span.left_out_depths(gram, X, low, high, sphere)
    assert np.mean(refitted < np.quantile(estimated, 0.1)) == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize("seed", range(40))
def test_the_tableau_finds_the_optimum_of_highs(seed):
    rng = np.random.default_rng(seed)
    n, r = rng.integers(10, 80), rng.integers(1, 60)
    distances = cdist(rng.normal(size=(n, 2)), rng.normal(size=(r, 2)))
    D = [distances, np.tanh(distances**2), distances.round(), rng.random((n, r))][seed % 4]
    signs = np.where(np.arange(n) < n * rng.choice([0.7, 1]), 1.0, -1.0)
    cost = 1 / (n * rng.uniform(0.01, 0.5))

    def objective(weights, radius):
        return radius + cost * np.maximum(signs * (D @ weights - radius), 0).sum()

    weights, radius, _ = lp._by_tableau(D, signs, cost)
    assert weights.sum() == pytest.approx(1)
    expected = objective(*lp._by_highs(D, signs, cost))
    assert objective(weights, radius) == pytest.approx(expected, abs=1e-7)


def test_highs_takes_over_from_a_tableau_that_stops_early(monkeypatch):
    D, signs = np.random.default_rng(0).random((30, 20)), np.ones(30)
    expected, _ = lp.tightest_weights(D, signs, 0.3)
    monkeypatch.setattr(lp, "maximise", lambda *tableau: None)
    np.testing.assert_allclose(lp.tightest_weights(D, signs, 0.3)[0], expected, atol=1e-7)


def test_an_infeasible_programme_is_named():
    with pytest.raises(OccError, match="infeasible"):
        lp.tightest_weights(np.array([[2.0], [1.0]]), np.array([1.0, -1.0]), np.inf)
