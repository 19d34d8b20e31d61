"""Peers of the kernel and dissimilarity methods: scikit-learn, or plain SciPy."""

from functools import partial

import numpy as np
from scipy import linalg, sparse
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import euclidean_distances, pairwise_kernels, rbf_kernel
from sklearn.neighbors import KernelDensity
from sklearn.svm import SVC, OneClassSVM

from benchmarks.peers import Peer, in_blocks
from occ_core.arrays import Floats, Ints
from occ_core.models.catalogue.entry import Params
from occ_core.models.descriptions.lpdd import LEVEL
from occ_core.numerics.density import likeliest_width
from occ_core.numerics.distances import typical_squared_distance

# A peer has no rule for an unset width, so it is given ours.


def svc(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    positive = y > 0
    model = SVC(
        gamma=params.get("gamma") or 2 / typical_squared_distance(X),
        C=params.get("c_unlabeled", 0.25),
        class_weight={True: params.get("c_multiplier") or (~positive).sum() / positive.sum()},
    )
    return np.asarray(model.fit(X, positive).decision_function(X_new))


def one_class_svm(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    gamma = params.get("gamma") or 1 / typical_squared_distance(X[y > 0])
    model = OneClassSVM(gamma=gamma, nu=params.get("nu", 0.1))
    return np.asarray(model.fit(X[y > 0]).score_samples(X_new))


def svdd(default_kernel: str, params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    """The one-class SVM is the SVDD if k(x, x) is constant. SMO in NumPy solves the others."""
    targets, fracrej = X[y > 0], params.get("fracrej", 0.1)
    kernel = params.get("kernel", default_kernel)
    sigma = params.get("sigma") or typical_squared_distance(targets) ** 0.5
    if kernel == "rbf":
        return one_class_svm({"gamma": sigma**-2, "nu": fracrej}, X, y, X_new)
    if kernel == "exponential":
        model = OneClassSVM(kernel="precomputed", nu=fracrej)
        model.fit(np.exp(euclidean_distances(targets) / -sigma))
        distances = euclidean_distances(X_new, targets[model.support_])
        return np.asarray(np.exp(distances / -sigma) @ model.dual_coef_[0])
    degree = params.get("degree", 2) if kernel == "poly" else 1
    matrix = partial(pairwise_kernels, metric="poly", degree=degree, gamma=1)
    weights = _sphere_weights(matrix(targets), 1 / (fracrej * len(targets)))
    sums = matrix(X_new, targets[weights > 0]) @ weights[weights > 0]
    return np.asarray(2 * sums - ((X_new**2).sum(axis=1) + 1) ** degree)


def _sphere_weights(K: Floats, cost: float) -> Floats:
    diagonal = K.diagonal()
    weights = np.full(len(K), 1 / len(K))
    gradient = K @ weights - diagonal / 2
    while True:
        i = np.where(weights < cost, gradient, np.inf).argmin()
        gaps = np.where(weights > 0, np.maximum(gradient - gradient[i], 0), 0)
        if gaps.max() < 1e-6 * np.median(diagonal):
            return weights
        steps = gaps / np.maximum(diagonal[i] + diagonal - 2 * K[i], 1e-12)
        j = (gaps * steps).argmax()
        step = min(steps[j], cost - weights[i], weights[j])
        weights[[i, j]] += step, -step
        gradient += step * (K[i] - K[j])


def kernel_density(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    # With a single leaf the tree is at its fastest here, and its far densities are right.
    model = KernelDensity(bandwidth=params.get("h") or likeliest_width(X[y > 0]), leaf_size=len(X))
    return np.asarray(model.fit(X[y > 0]).score_samples(X_new))


def minimax(params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    targets = X[y > 0]
    gamma = params["sigma"] ** -2 if "sigma" in params else 1 / typical_squared_distance(targets)
    K = rbf_kernel(targets, gamma=gamma)
    system = np.cov(K, bias=True) + params.get("ridge", 0.01) * np.eye(len(K))
    weights = linalg.solve(system, K.mean(axis=0), assume_a="pos")
    return in_blocks(lambda block: rbf_kernel(block, targets, gamma=gamma) @ weights, X_new, len(K))


def programme(saturating: bool, params: Params, X: Floats, y: Ints, X_new: Floats) -> Floats:
    targets = X[y > 0]
    n = len(targets)
    top = 2 * (params.get("s") or LEVEL * typical_squared_distance(targets))

    def dissimilarities(A: Floats, B: Floats) -> Floats:
        return top * np.tanh(cdist(A, B, "sqeuclidean") / top) if saturating else cdist(A, B)

    D = dissimilarities(targets, targets)
    weights = linprog(
        np.concatenate([np.zeros(n), [1], np.full(n, 1 / (n * params.get("fracrej", 0.1)))]),
        A_ub=sparse.hstack([D / D.mean(), -np.ones((n, 1)), -sparse.eye(n)]),
        b_ub=np.zeros(n),
        A_eq=[np.arange(2 * n + 1) < n],
        b_eq=[1],
    ).x[:n]
    kept, weights = targets[weights > 0], weights[weights > 0]
    return in_blocks(lambda block: -dissimilarities(block, kept) @ weights, X_new, len(kept))


PEERS: dict[str, Peer] = {
    "biased_svm": Peer("scikit-learn SVC", svc),
    # libsvm's tolerance is coarse beside the scores of narrow kernels, where far rows also tie.
    "ocsvm": Peer("scikit-learn OneClassSVM", one_class_svm, agreement=0.99),
    "svdd": Peer("scikit-learn OneClassSVM", partial(svdd, "rbf"), agreement=0.99),
    "ksvdd": Peer("OneClassSVM and NumPy", partial(svdd, "rbf"), agreement=0.99),
    "incsvdd": Peer("OneClassSVM and NumPy", partial(svdd, "linear"), agreement=0.99),
    "parzen_dd": Peer("scikit-learn KernelDensity", kernel_density),
    "mpm_dd": Peer("SciPy", minimax),
    "dlpdd": Peer("SciPy (HiGHS)", partial(programme, False)),
    "lpdd": Peer("SciPy (HiGHS)", partial(programme, True)),
}
