import numpy as np
import pytest
from scipy.spatial.distance import cdist

from occ_core.numerics.neighbours import Neighbours, distinct_rows

SHAPES = {
    "normal": lambda rng, size: rng.normal(size=size),
    "ties": lambda rng, size: rng.integers(0, 12, size).astype(float),
    "far from the origin": lambda rng, size: 1e9 + rng.normal(size=size),
    "tiny": lambda rng, size: 1e-60 * rng.normal(size=size),
    "heavy tails": lambda rng, size: rng.standard_cauchy(size) ** 3,
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("n", "d", "k"), [(5, 3, 5), (333, 1, 7), (700, 40, 30), (6000, 2, 3)])
def test_neighbours_are_exact_and_ties_go_to_the_earlier_row(shape, n, d, k):
    rows, X = np.split(SHAPES[shape](np.random.default_rng(0), (n + 100, d)), [n])
    all_distances = cdist(X, rows, "sqeuclidean")
    expected = np.argsort(all_distances, axis=1, kind="stable")[:, :k]
    distances, indices = Neighbours(rows, k).query(X)
    np.testing.assert_allclose(distances, np.take_along_axis(all_distances, expected, 1))
    if shape != "heavy tails":  # there, rounding alone tells some distances apart
        np.testing.assert_array_equal(indices, expected)


def test_a_row_beyond_single_precision_is_still_measured():
    distances, _ = Neighbours(np.eye(3), 2).query(np.array([[1e60, -1e60, 0.0]]))
    np.testing.assert_allclose(distances, 2e120)


def test_distinct_rows_keep_their_order():
    rows, copy_of = distinct_rows(np.array([[2.0, 0.0], [1.0, 1.0], [2.0, -0.0]]))
    assert rows.tolist() == [[2, 0], [1, 1]]
    assert copy_of.tolist() == [0, 1, 0]
