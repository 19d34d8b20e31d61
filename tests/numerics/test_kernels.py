import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from occ_core.numerics.distances import squared_distances, typical_squared_distance
from occ_core.numerics.exponential import decay
from occ_core.numerics.kernels import TILE_ROWS, Polynomial, Radial, kernel_sums, rounded_sums


@pytest.fixture
def rows():
    return np.random.default_rng(0).normal(size=(60, 4))


@pytest.mark.parametrize("shift", [0, 1e7])
@pytest.mark.parametrize("stray", [0, 1e9])
def test_distances_keep_their_digits(rows, shift, stray):
    rows = np.vstack([rows[:20] + stray, rows[20:]]) + shift
    expected = cdist(rows, rows, "sqeuclidean")
    np.testing.assert_allclose(squared_distances(rows, rows), expected, rtol=1e-6, atol=0)


def test_distances_stay_finite(rows):
    assert np.isfinite(squared_distances(rows * 1e300, rows)).all()


def test_typical_distance_ignores_copies(rows):
    assert typical_squared_distance(np.repeat([[0.0], [3.0]], [200, 2], axis=0)) == 9
    assert typical_squared_distance(np.ones((5, 2))) == 1


def test_decay_is_exact_and_never_denormal():
    x = np.linspace(0, 149, 100_001)
    np.testing.assert_allclose(decay(x, 1), np.exp(-x), rtol=5e-14)
    assert decay(np.array([0.0, 710.0, 1e300]), 1).tolist() == [1, 0, 0]


def test_sums_of_several_kernels_over_several_tiles(rows):
    rng = np.random.default_rng(1)
    many = rng.normal(size=(2 * TILE_ROWS + 50, 4))
    weights = rng.normal(size=(len(many), 2)) * (rng.random((len(many), 1)) < 0.98)
    kernels = {
        Radial(0.3): rbf_kernel(rows, many, gamma=0.3),
        Polynomial(3): polynomial_kernel(rows, many, degree=3, gamma=1),
        Radial(0.5, squared=False): np.exp(-0.5 * cdist(rows, many)),
    }
    sums = kernel_sums(rows, many, [(kernel, weights) for kernel in kernels])
    np.testing.assert_allclose(sums, np.hstack([K @ weights for K in kernels.values()]), atol=1e-9)


@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (1, 1e9), (1e-60, 0), (1e60, 0)])
@pytest.mark.parametrize("heaviest", [50, 1e7])
def test_rounded_sums_keep_three_decimals_in_any_unit(unit, shift, heaviest):
    rng = np.random.default_rng(2)
    centres, X = rng.normal(size=(2, 700, 5))
    centres[0], X[:2] = 1e6, [[1e6], [1e100]]
    centres, X = centres * unit + shift, X * unit + shift
    weights = rng.uniform(-heaviest, heaviest, (700, 2)) * (rng.random((700, 2)) < 0.7)
    rates = np.array([0.05, 3.0]) / unit**2
    expected = [np.exp(-rate * cdist(X, centres, "sqeuclidean")) @ weights for rate in rates]
    found = rounded_sums(X, centres, [(Radial(rate), weights) for rate in rates])
    np.testing.assert_allclose(found, np.hstack(expected), rtol=1e-7, atol=1e-3)


def test_a_rounded_sum_is_the_same_to_the_last_bit_in_any_company():
    rng = np.random.default_rng(3)
    centres, X = rng.normal(size=(2, 300, 3))
    terms = [(Radial(0.5), rng.normal(size=(300, 1)))]
    parts = [rounded_sums(part, centres, terms) for part in np.split(X, [1, 8, 200])]
    np.testing.assert_array_equal(np.vstack(parts), rounded_sums(X, centres, terms))
