import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.neighbors import LocalOutlierFactor

from occ_core.models.catalogue import make
from occ_core.models.thresholds import held_out_threshold
from tests.models.reference import cases_of

X, NEW = np.split(np.random.default_rng(0).normal(size=(90, 3)), [60])


def fitted(case):
    return make(case.method, threshold_rule="training", **case.params).fit(case.targets)


@cases_of("knndd")
def test_knn_matches_dd_tools(case):
    model = fitted(case)
    case.check_model(model)
    case.check_fitted(k=model.k_)


@cases_of("nndd")
def test_nndd_matches_dd_tools(case):
    case.check_model(fitted(case))


@cases_of("mst_dd")
def test_mst_matches_dd_tools(case):
    model = fitted(case)
    case.check_model(model)
    edges = np.subtract(*model.centers_[model.edges_.T])
    case.check_fitted(tree_length=np.linalg.norm(edges, axis=1).sum())


def test_two_rows_give_a_sausage():
    model = make("mst_dd").fit([[0, 0], [2, 0], [2, 0]])
    probes = [[1, 0], [1, 0.5], [-3, 4], [3.5, 0]]
    np.testing.assert_allclose(model.score_samples(probes), [0, -0.5, -5, -1.5])
    assert list(model.predict(probes)) == [1, 1, -1, 1]


def test_knn_counts_copies_as_neighbours():
    repeated = np.vstack([X, X[:20], X[:5]])
    nearest = np.sort(cdist(NEW, repeated, "sqeuclidean"), axis=1)[:, :4]
    model = make("knndd", k=4, variant="gamma").fit(repeated)
    np.testing.assert_allclose(-model.score_samples(NEW), nearest.mean(axis=1))


@pytest.mark.parametrize(
    ("name", "params"),
    [("nndd", {}), ("nndd", {"k": 3}), ("knndd", {}), ("knndd", {"variant": "delta"})],
)
def test_the_threshold_is_that_of_leaving_each_row_out(name, params):
    scores = [
        make(name, **params).fit(np.delete(X, i, axis=0)).score_samples(X[[i]])[0]
        for i in range(len(X))
    ]
    for fracrej in (0.1, 0.4):
        model = make(name, fracrej=fracrej, **params).fit(X)
        assert model.offset_ == pytest.approx(held_out_threshold(np.array(scores), fracrej))


def test_lof_matches_scikit_learn():
    peer = LocalOutlierFactor(7, novelty=True).fit(X)
    model = make("lof", k=7, threshold_rule="training").fit(X)
    np.testing.assert_allclose(model.score_samples(NEW), peer.score_samples(NEW), rtol=1e-8)
    assert (peer.negative_outlier_factor_ < model.offset_).sum() == 6


def test_alp_follows_its_definition():
    k, n_local = 23, 25  # 5.5 ln 60 and 6 ln 60
    among = np.sort(cdist(X, X), axis=1)[:, 1:]
    expected = []
    for distances in cdist(NEW, X):
        order = np.argsort(distances)
        usual = np.average(among[order[:n_local], :k], axis=0, weights=range(n_local, 0, -1))
        proximities = usual / (usual + distances[order[:k]])
        expected.append(np.average(sorted(proximities, reverse=True), weights=range(k, 0, -1)))
    np.testing.assert_allclose(make("alp").fit(X).score_samples(NEW), expected)


@pytest.mark.parametrize("name", ["lof", "alp"])
def test_local_methods_judge_by_the_spacing_nearby(name):
    rng = np.random.default_rng(0)
    targets = np.vstack([0.05 * rng.normal(size=(150, 2)), 20 + 3 * rng.normal(size=(150, 2))])
    assert list(make(name).fit(targets).predict([[0.5, 0], [22, 20]])) == [-1, 1]
