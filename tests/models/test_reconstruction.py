import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.decomposition import PCA

from occ_core.errors import OccError
from occ_core.models.catalogue import make
from occ_core.models.descriptions.autoencoder import _Network
from tests.models.reference import cases_of


@cases_of("pca_dd")
def test_pca_matches_dd_tools(case):
    model = make("pca_dd", threshold_rule="training", **case.params).fit(case.targets)
    case.check_model(model)
    case.check_fitted(n_components=model.n_components_)


@pytest.mark.parametrize("units", [np.ones(40), np.geomspace(1, 1e3, 40)])
def test_pca_on_wide_rows_matches_scikit_learn(units):
    X, new = np.split(np.random.default_rng(0).normal(size=(30, 40)) * units, [15])
    peer = PCA(4, svd_solver="full").fit(X)
    expected = np.square(new - peer.inverse_transform(peer.transform(new))).sum(axis=1)
    np.testing.assert_allclose(-make("pca_dd", n_components=4).fit(X).score_samples(new), expected)


def test_pca_never_keeps_every_direction():
    X = np.random.default_rng(0).normal(size=(50, 3))
    assert make("pca_dd", variance=1).fit(X).n_components_ == 2
    assert make("pca_dd", variance=1).fit(np.column_stack([X, X])).n_components_ == 2
    with pytest.raises(OccError, match="below the number of columns"):
        make("pca_dd", n_components=3).fit(X)


def test_autoencoder_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(30, 4))
    network, weights = _Network(Z - Z.mean(axis=0), 0.01), rng.normal(size=10)
    expected = approx_fprime(weights, lambda w: network.loss(w)[0])
    np.testing.assert_allclose(network.loss(weights)[1], expected, atol=1e-5)


def test_autoencoder_learns_a_planted_plane_and_where_it_ends():
    rng = np.random.default_rng(0)
    plane = rng.normal(size=(2, 8))
    X, fresh = np.split(rng.normal(size=(600, 2)) @ plane + 0.05 * rng.normal(size=(600, 8)), 2)
    model = make("autoenc_dd", n_hidden=2).fit(X)
    best_plane = make("pca_dd", n_components=2).fit(X / X.std(axis=0))
    noise = -best_plane.score_samples(fresh / X.std(axis=0)).mean()
    assert -model.score_samples(fresh).mean() < 1.5 * noise
    assert (model.predict(fresh + rng.normal(size=fresh.shape)) == -1).all()
    assert (model.predict(20 * plane) == -1).all()


def test_autoencoder_has_a_bottleneck_by_default():
    X = np.random.default_rng(0).normal(size=(50, 3))
    assert make("autoenc_dd").fit(X).encoder_.shape == (3, 2)
    with pytest.raises(OccError, match="two columns"):
        make("autoenc_dd").fit(X[:, :1])
