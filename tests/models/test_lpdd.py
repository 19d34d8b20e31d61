import numpy as np
import pytest
from scipy.spatial.distance import cdist

from occ_core.errors import OccError
from occ_core.models.descriptions.lpdd import DlpDD, LpDD
from occ_core.numerics import lp

RNG = np.random.default_rng(0)
X, FRESH = RNG.normal(size=(200, 10)), RNG.normal(size=(2000, 10))


def lopsided(A, B):
    """Neither symmetric nor metric, and not 0 from a row to itself."""
    return 0.1 + np.tanh(cdist(A, 0.9 * B, "sqeuclidean") / 8)


@pytest.mark.parametrize("prototypes", [X, FRESH[:40]], ids=["square", "not square"])
def test_non_metric_dissimilarities_meet_fracrej(prototypes):
    model = DlpDD(dissimilarity="precomputed").fit(lopsided(X, prototypes))
    assert 0.05 < np.mean(model.predict(lopsided(FRESH, prototypes)) == -1) < 0.16
    assert (model.predict(lopsided(FRESH + 4, prototypes)) == -1).all()


@pytest.mark.parametrize("model", [DlpDD(), LpDD()])
def test_weights_are_sparse(model):
    assert len(model.fit(X[:, :2]).weights_) < 20
    assert model.weights_.sum() == pytest.approx(1)


def test_lpdd_leaves_out_the_gap_between_clusters():
    clusters = X[:, :2] + np.resize([[-10, 0], [10, 0]], (len(X), 2))
    assert LpDD(s=10).fit(clusters).predict([[-10, 0], [0, 0], [10, 0]]).tolist() == [1, -1, 1]


def test_many_known_negatives_do_not_outvote_the_positives():
    rows, labels = np.vstack([X[:20], FRESH + 3]), np.repeat([1, -1], [20, len(FRESH)])
    accepted = DlpDD().fit(rows, labels).predict(rows) == 1
    assert accepted[:20].mean() > 0.8
    assert accepted[20:].mean() < 0.02


@pytest.mark.parametrize(
    ("model", "rows", "labels", "message"),
    [
        (DlpDD(fracrej=0), X, np.resize([1, -1], len(X)), "infeasible"),
        (DlpDD(dissimilarity="precomputed"), X, None, "negative"),
        (LpDD(s=1e-3), X, None, "too narrow"),
        (LpDD(), np.tile(FRESH, (10, 1)), None, "fewer prototypes"),
    ],
)
def test_refusals_name_their_cause(model, rows, labels, message):
    with pytest.raises(OccError, match=message):
        model.fit(rows, labels)


@pytest.mark.parametrize("s", [0.05, 3.0])
@pytest.mark.parametrize("negatives", [0, 40])
def test_taking_in_prototypes_by_turns_reaches_the_same_optimum(s, negatives, monkeypatch):
    rows = np.random.default_rng(3).normal(size=(600, 4))
    rows[:negatives] += 2
    labels = np.where(np.arange(len(rows)) < negatives, -1, 1)
    monkeypatch.setattr(lp, "_by_highs", None)  # it would hide a wrong answer
    scores = LpDD(s=s).learn(rows, labels).score_samples(rows)
    monkeypatch.setattr(lp, "FIRST_COLUMNS", len(rows))
    np.testing.assert_allclose(scores, LpDD(s=s).learn(rows, labels).score_samples(rows), rtol=1e-7)
