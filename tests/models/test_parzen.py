import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from sklearn.neighbors import KernelDensity

from occ_core.models.descriptions.parzen import ParzenDD

X = np.random.default_rng(0).standard_t(4, size=(120, 3))


def test_scores_are_log_densities():
    expected = KernelDensity(bandwidth=0.8).fit(X).score_samples(X + 0.3)
    np.testing.assert_allclose(ParzenDD(h=0.8).fit(X).score_samples(X + 0.3), expected)


def test_far_rows_keep_their_order():
    far = np.outer([1e2, 1e3, 1e6], [1, 1, 1])
    expected = logsumexp(-cdist(far, X, "sqeuclidean") / 2, axis=1, b=(2 * np.pi) ** -1.5 / len(X))
    np.testing.assert_allclose(ParzenDD(h=1).fit(X).score_samples(far), expected)


def test_the_width_is_the_leave_one_out_optimum():
    distances = cdist(X, X, "sqeuclidean") + np.diag(np.full(len(X), np.inf))
    widths = np.geomspace(0.2, 3, 600)
    likelihoods = [logsumexp(-distances / 2 / h**2, axis=1).mean() - 3 * np.log(h) for h in widths]
    assert ParzenDD().fit(X).h_ == pytest.approx(widths[np.argmax(likelihoods)], rel=0.005)


@pytest.mark.parametrize("rows", [np.repeat(X, 3, axis=0), np.c_[X, np.ones((len(X), 5))]])
def test_copies_and_constant_columns_leave_the_width_alone(rows):
    assert ParzenDD().fit(rows).h_ == pytest.approx(ParzenDD().fit(X).h_, rel=1e-3)
