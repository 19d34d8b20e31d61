"""The methods that learn from the shape of the unlabeled rows."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.datasets import make_moons

import occ_core as occ


def test_label_spreading_solves_its_formula():
    rng = np.random.default_rng(0)
    X, X_new, y = rng.normal(size=(80, 3)), rng.normal(size=(30, 3)), np.arange(80) < 15

    def weights(squared):
        reach = np.sort(squared, axis=1)[:, [5]]
        kept = np.where(squared <= reach, np.exp(-5 * squared / reach), 0)
        return kept / kept.sum(axis=1, keepdims=True)

    links = weights(cdist(X, X, "sqeuclidean") + 1e9 * np.eye(80))
    links = (links + links.T) / (links + links.T).sum(axis=1, keepdims=True)
    ratios = np.linalg.solve(np.eye(80) - 0.8 * links, 0.2 * y / y.mean())
    expected = np.log((weights(cdist(X_new, X, "sqeuclidean")) @ ratios + 0.05) / 1.05)
    model = occ.make("label_spreading", k=6, alpha=0.8).fit(X, y)
    np.testing.assert_allclose(model.score_samples(X_new), expected, atol=1e-4)


def test_a_label_travels_along_its_own_moon():
    X, moon = make_moons(1200, noise=0.05, random_state=0)
    y = np.isin(np.arange(600), np.flatnonzero(moon == 0)[:6])
    scores = occ.make("label_spreading", alpha=0.999).fit(X[:600], y).score_samples(X[600:])
    assert scores[moon[600:] == 0].min() > scores[moon[600:] == 1].max()


@pytest.mark.parametrize("noise_columns", [0, 30])
def test_the_shared_mixture_finds_a_planted_density_ratio(noise_columns):
    rng = np.random.default_rng(0)
    inside = multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]])
    outside = multivariate_normal([4, -4], [[2, 0], [0, 0.5]])

    def draw(positives, negatives):
        rows = np.r_[inside.rvs(positives, rng), outside.rvs(negatives, rng)]
        return np.c_[rows, 0.1 * rng.normal(size=(len(rows), noise_columns))]

    X, y = np.r_[draw(300, 2), draw(500, 1500)], np.repeat([1, 0], [302, 2000])
    scores = occ.make("shared_mixture", n_components=2).fit(X, y).score_samples(draw(200, 200))
    # Positives are four times as dense as the unlabeled rows, of which they are a quarter.
    assert np.median(scores[:200]) == pytest.approx(np.log(4), abs=0.05)
    assert np.median(scores[200:]) == pytest.approx(np.log(2.1 / 302 / 0.75), abs=0.1)
