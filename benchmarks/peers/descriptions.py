"""Peers of the covariance, subspace, prototype and neighbour methods.

They are scikit-learn and MiniSom, or plain NumPy and SciPy where no library has the method.
None of them sets a threshold from held-out scores, which our `fit` also does.
"""

import warnings
from typing import Any

import numpy as np
from minisom import MiniSom
from scipy.linalg import solve_triangular
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.covariance import MinCovDet, shrunk_covariance
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.neural_network import MLPRegressor

from benchmarks.peers import Peer, in_blocks
from occ_core.arrays import Floats, Ints
from occ_core.models.catalogue import make
from occ_core.models.catalogue.entry import Params
from occ_core.numerics.ellipsoid import needed_shrinkage


def _settings(name: str, params: Params) -> Any:
    """Our parameters with the defaults filled in."""
    return make(name, **params)


def _mahalanobis(params: Params, X: Floats, centre: Floats, cov: Floats, X_new: Floats) -> Floats:
    shrunk = shrunk_covariance(cov, params.get("reg", needed_shrinkage(*X.shape)))
    whitener = solve_triangular(np.linalg.cholesky(shrunk), np.eye(len(cov)), lower=True)

    def score(block: Floats) -> Floats:
        white = whitener @ (block - centre).T
        return -np.einsum("ij,ij->j", white, white)

    return in_blocks(score, X_new, len(cov))


def gauss(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    """A mixture of one: on wide rows it is far faster than `EmpiricalCovariance.mahalanobis`."""
    X = X[y > 0]
    share = params.get("reg", needed_shrinkage(*X.shape))
    ridge = share / (1 - share) * X.var(axis=0).mean()
    model = GaussianMixture(reg_covar=ridge, init_params="random", max_iter=1)
    with warnings.catch_warnings(action="ignore"):
        return np.asarray(model.fit(X).score_samples(X_new))


def robust_gauss(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    X = X[y > 0]
    centre, scatter, squares = X.mean(axis=0), np.cov(X.T), np.ones(len(X))
    for _ in range(200):
        previous, squares = squares, -_mahalanobis({}, X, centre, scatter, X)
        if np.abs(squares / previous - 1).max() < 1e-3:
            break
        centre = np.average(X, axis=0, weights=squares**-0.25)
        scatter = (X - centre).T / squares @ (X - centre)
        scatter /= np.trace(scatter)
    return _mahalanobis(params, X, centre, scatter, X_new)


def mcd(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    kept = _settings("mcd_gauss_dd", params).support_fraction
    with warnings.catch_warnings(action="ignore"):
        found = MinCovDet(support_fraction=kept, random_state=0).fit(X[y > 0])
    return _mahalanobis(params, X[y > 0], found.location_, found.covariance_, X_new)


def mog(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    ours, X = _settings("mog_dd", params), X[y > 0]
    count = ours.n_target or int(np.clip(len(X) // (10 * X.shape[1]), 1, 5))
    model = GaussianMixture(
        count,
        covariance_type=ours.covariance,
        reg_covar=0.01 * X.var(axis=0).mean(),
        n_init=ours.restarts if count > 1 else 1,
        random_state=0,
    )
    return np.asarray(model.fit(X).score_samples(X_new))


def pca(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    model = PCA(params.get("n_components", 0.9), random_state=0).fit(X[y > 0])
    along = model.transform(X_new)[:, : X.shape[1] - 1]
    centred = X_new - model.mean_
    return np.einsum("ij,ij->i", along, along) - np.einsum("ij,ij->i", centred, centred)


def autoencoder(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    ours, X = _settings("autoenc_dd", params), X[y > 0]
    Z, Z_new = ((rows - X.mean(axis=0)) / X.std(axis=0) for rows in (X, X_new))
    model = MLPRegressor(
        hidden_layer_sizes=[ours.n_hidden or min(5, X.shape[1] - 1)],
        activation="tanh",
        solver="lbfgs",
        alpha=ours.decay * len(X) / X.shape[1],
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore"):
        return -np.square(model.fit(Z, Z).predict(Z_new) - Z_new).sum(axis=1)


def kmeans(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    ours = _settings("kmeans_dd", params)
    model = KMeans(ours.k, n_init=ours.restarts, random_state=0).fit(X[y > 0])
    return -np.asarray(model.transform(X_new).min(axis=1))


def kcenter(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    ours, X = _settings("kcenter_dd", params), X[y > 0]
    D = euclidean_distances(X)

    def search(first: int) -> tuple[float, list[int]]:
        centres, radius = [first], np.inf
        while len(centres) < ours.k:
            centres.append(D[centres].min(axis=0).argmax())
        while (reach := D[centres].min(axis=0).max()) < radius:
            radius, labels = reach, D[centres].argmin(axis=0)
            groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
            centres = [rows[D[np.ix_(rows, rows)].max(axis=1).argmin()] for rows in groups]
        return radius, centres

    best = min(map(search, np.random.default_rng(0).integers(len(X), size=ours.restarts)))[1]
    return -np.asarray(euclidean_distances(X[best], X_new).min(axis=0))


def som(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    rows, columns = (*_settings("som_dd", params).grid, 1)[:2]
    model = MiniSom(rows, columns, X.shape[1], random_seed=0)
    model.random_weights_init(X[y > 0])
    model.train_random(X[y > 0], 25 * min(10 * rows * columns, 4 * int((y > 0).sum())))
    neurons = model.get_weights().reshape(-1, X.shape[1])
    return -np.asarray(euclidean_distances(neurons, X_new, squared=True).min(axis=0))


def mst(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    X = np.unique(X[y > 0], axis=0)
    tree = minimum_spanning_tree(cdist(X, X)).tocoo()

    def score(block: Floats) -> Floats:
        D = euclidean_distances(X, block, squared=True)
        lengths = tree.data[:, None] ** 2
        along = (D[tree.row] - D[tree.col] + lengths) / 2
        t = np.clip(along / lengths, 0, 1)
        return -(D[tree.row] - t * (2 * along - t * lengths)).min(axis=0)

    return in_blocks(score, X_new, len(X))


def nndd(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    rows = np.unique(X[y > 0], axis=0)
    search = NearestNeighbors(n_neighbors=_settings("nndd", params).k).fit(rows)
    distances, indices = search.kneighbors(X_new)
    return -distances[:, -1] / search.kneighbors()[0][indices[:, -1], -1]


def knndd(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    ours, X = _settings("knndd", params), X[y > 0]
    distances, indices = NearestNeighbors(n_neighbors=ours.k).fit(X).kneighbors(X_new)
    if ours.variant == "delta":
        return -np.square(X[indices].mean(axis=1) - X_new).sum(axis=1)
    return -(distances[:, -1] if ours.variant == "kappa" else np.square(distances).mean(axis=1))


def lof(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    model = LocalOutlierFactor(params.get("k", 20), novelty=True)
    return np.asarray(model.fit(np.unique(X[y > 0], axis=0)).score_samples(X_new))


def alp(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    X = np.unique(X[y > 0], axis=0)
    k = params.get("k", round(5.5 * np.log(len(X))))
    n_local = params.get("n_local", round(6 * np.log(len(X))))
    search = NearestNeighbors(n_neighbors=max(k, n_local)).fit(X)
    spacings = search.kneighbors(n_neighbors=k)[0]
    weights = np.arange(n_local, 0, -1) / (n_local * (n_local + 1) / 2)

    distances, indices = search.kneighbors(X_new)  # already on all cores

    def score(rows: Any) -> Floats:
        usual = weights @ spacings[indices[rows[:, 0], :n_local]]
        return np.sort(usual / (usual + distances[rows[:, 0], :k])) @ np.arange(1.0, k + 1)

    numbers: Any = np.arange(len(X_new))[:, None]
    return in_blocks(score, numbers, k * n_local)


PEERS = {
    "gauss_dd": Peer("scikit-learn GaussianMixture", gauss, 0.99),
    "rob_gauss_dd": Peer("SciPy", robust_gauss, 0.97),
    "mcd_gauss_dd": Peer("scikit-learn MinCovDet", mcd, 0.9, most_columns=60),
    "mog_dd": Peer("scikit-learn GaussianMixture", mog, 0.9),
    "pca_dd": Peer("scikit-learn PCA", pca),
    # On wide rows the peer stops at a much higher error than ours.
    "autoenc_dd": Peer("scikit-learn MLPRegressor", autoencoder, 0.7),
    "kmeans_dd": Peer("scikit-learn KMeans", kmeans, 0.9),
    "kcenter_dd": Peer("NumPy", kcenter, 0.8),
    # Equally good maps put their neurons in different places.
    "som_dd": Peer("MiniSom", som, 0.7),
    "mst_dd": Peer("SciPy", mst),
    "nndd": Peer("scikit-learn NearestNeighbors", nndd),
    "knndd": Peer("scikit-learn NearestNeighbors", knndd),
    "lof": Peer("scikit-learn LocalOutlierFactor", lof),
    "alp": Peer("scikit-learn NearestNeighbors", alp),
}
