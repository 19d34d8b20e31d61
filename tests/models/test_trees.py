"""Tree ensembles against scikit-learn and planted truths, and their defence against bad files."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import spearmanr
from sklearn import ensemble
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from occ_core.errors import OccError
from occ_core.models.catalogue import make
from occ_core.numerics.threads import single_core
from occ_core.numerics.trees.bins import bin_columns
from occ_core.numerics.trees.layout import lay_out
from occ_core.numerics.trees.sweep import TILE, sum_leaves

LEARNERS = ["random_forest", "extra_trees", "pu_bagging", "boosted_trees"]


def planted(seed=0, positives=100, unlabeled=800):
    """Positives fill two opposite quadrants of two columns; a third is skewed noise."""
    rng = np.random.default_rng(seed)
    X = np.c_[rng.normal(size=(12_000, 2)), rng.lognormal(0, 3, 12_000)]
    truth = X[:, 0] * X[:, 1] > 0.5
    rows = np.r_[np.flatnonzero(truth)[:positives], 4000 : 4000 + unlabeled]
    return X[rows], (np.arange(len(rows)) < positives).astype(int), X[-2000:], truth[-2000:]


def test_bins_keep_the_order_of_values_and_know_their_range():
    rng = np.random.default_rng(0)
    X = np.c_[rng.lognormal(0, 9, 3000), rng.integers(0, 5, 3000), np.ones(3000), np.arange(3000)]
    bins = bin_columns(X, np.arange(3000) < 50)
    for values, codes, low, high in zip(X.T, *bins, strict=True):
        assert ((low[codes] <= values) & (values <= high[codes])).all()
        assert (high[: codes.max()] < low[1 : int(codes.max()) + 1]).all()
    assert [len(set(codes)) for codes in bins.codes[1:3]] == [5, 1]
    assert len(set(bins.codes[3, :50])) == 50, "each of a few positives can be cut from the next"


def test_one_tree_on_all_rows_is_scikit_learns_tree():
    X, y, *_ = planted(positives=60, unlabeled=150)
    model = make("pu_bagging", n_estimators=1, unlabeled_ratio=10.0, shrinkage=0.0).fit(X, y)
    np.testing.assert_allclose(model.score_samples(X), y, atol=1e-12)
    peer = DecisionTreeClassifier(class_weight="balanced", max_depth=2).fit(X, y).tree_
    # Lower down, equally good cuts are common. We number nodes by level, they by branch.
    for ours, theirs in enumerate([0, peer.children_left[0], peer.children_right[0]]):
        column = X[:, peer.feature[theirs]]
        assert model.feature_[ours] == peer.feature[theirs]
        assert (
            abs(
                (column <= model.threshold_[ours]).mean()
                - (column <= peer.threshold[theirs]).mean()
            )
            < 0.02
        )


def test_shrinkage_damps_a_step_by_its_parents_weight():
    X = np.repeat([0.0, 1.0, 0.0, 1.0], [2, 8, 30, 10])[:, None]
    y = np.repeat([1, 0], [10, 40])
    shares = np.array([2 / (2 + 30 / 4), 8 / (8 + 10 / 4)])
    scores = make("extra_trees", shrinkage=5.0).fit(X, y).score_samples([[0.0], [1.0]])
    np.testing.assert_allclose(scores, 0.5 + (shares - 0.5) * 20 / (20 + 5))


def test_boosting_reaches_the_balanced_log_odds():
    X = np.repeat([0.0, 1.0, 0.0, 1.0], [100, 400, 1500, 500])[:, None]
    y = np.repeat([1, 0], [500, 2000])
    scores = make("boosted_trees").fit(X, y).score_samples([[0.0], [1.0]])
    np.testing.assert_allclose(expit(scores), [0.2 / 0.95, 0.8 / 1.05], atol=0.01)


@pytest.mark.parametrize("name", LEARNERS)
def test_a_planted_region_is_found_as_well_as_by_scikit_learn(name):
    X, y, new, truth = planted()
    model = make(name).fit(X, y)
    peer = ensemble.RandomForestClassifier(50, min_samples_leaf=5, class_weight="balanced")
    expected = peer.set_params(random_state=0).fit(X, y).predict_proba(new)[:, 1]
    scores = model.score_samples(new)
    assert roc_auc_score(truth, scores) > max(0.95, roc_auc_score(truth, expected) - 0.01)
    assert ((model.predict(new) > 0) == truth).mean() > 0.88
    assert len(np.unique(scores[truth])) > 0.9 * truth.sum(), "few ties where a cut may fall"


@pytest.mark.parametrize("name", LEARNERS)
def test_a_fold_and_all_rows_put_positives_at_the_same_score(name):
    X, y, new, truth = planted(positives=300, unlabeled=2000)
    kept = np.arange(len(y)) % 5 > 0
    fold, whole = (make(name).fit(X[r], y[r]).score_samples(new[truth]) for r in (kept, ...))
    assert (whole >= np.quantile(fold, 0.1)).mean() == pytest.approx(0.9, abs=0.05)


@pytest.mark.parametrize("name", [*LEARNERS, "logistic", "maxent"])
def test_known_negatives_count_as_negatives(name):
    X, y, new, _ = planted()
    as_unlabeled, as_known = (make(name).fit(X, y).score_samples(new) for y in (y, 2 * y - 1))
    np.testing.assert_array_equal(as_known, as_unlabeled)


@pytest.mark.parametrize("name", [*LEARNERS, "iforest"])
def test_the_seed_alone_decides_the_trees(name):
    X, y, new, _ = planted()
    with single_core():
        serial = make(name).fit(X, y).score_samples(new)
    np.testing.assert_array_equal(make(name).fit(X, y).score_samples(new), serial)
    assert not np.array_equal(make(name, random_state=1).fit(X, y).score_samples(new), serial)


@pytest.mark.parametrize("name", LEARNERS)
def test_neighbouring_floats_can_be_told_apart(name):
    X = np.repeat([1.0, np.nextafter(1.0, 2)], 20)[:, None]
    y = np.repeat([1, 0], 20)
    np.testing.assert_array_equal(make(name).fit_predict(X, y), 2 * y - 1)


def test_the_isolation_forest_matches_scikit_learn_within_the_targets_range():
    X = np.random.default_rng(0).normal(size=(400, 3)) ** 3
    ours = make("iforest", n_estimators=1000).learn(X, np.ones(400)).score_samples(X)
    theirs = ensemble.IsolationForest(n_estimators=300, random_state=0).fit(X).score_samples(X)
    np.testing.assert_allclose(ours, theirs, atol=0.03)
    assert spearmanr(ours, theirs).statistic > 0.99


def test_isolation_scores_keep_falling_beyond_the_targets_range():
    model = make("iforest").fit(np.random.default_rng(0).normal(size=(200, 5)))
    rows = np.outer([5, 10, 100], np.eye(5)[0])
    assert (np.diff(model.score_samples(rows)) < 0).all()
    assert model.predict(rows)[-1] == -1


def changed(array, place, value):
    array = array.copy()
    array[place] = value
    return array


DAMAGE = {
    "a loop": ("child_", lambda a: changed(a, 1, 0)),
    "a child past the end": ("child_", lambda a: changed(a, 0, len(a) - 1)),
    "a child that wraps round": ("child_", lambda a: changed(a, 0, 2**32 - 1)),
    "signed children": ("child_", lambda a: a.astype(np.int64)),
    "a root past the end": ("roots_", lambda a: changed(a, 0, 10**9)),
    "one tree many times": ("roots_", lambda a: np.tile(a, 2)),
    "a column past the end": ("feature_", lambda a: changed(a, -1, 3)),
    "a leaf that leads on": ("threshold_", lambda a: changed(a, -1, 0.0)),
    "too few thresholds": ("threshold_", lambda a: a[:-1]),
    "too few values": ("value_", lambda a: a[:-1]),
    "a value that is no number": ("value_", lambda a: changed(a, -1, np.nan)),
    "a table of values": ("value_", lambda a: a[:, None]),
    "a list": ("feature_", list),
}


@pytest.mark.parametrize("name", ["random_forest", "boosted_trees", "iforest"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_trees_are_refused(name, damage):
    state = make(name, n_estimators=3).fit(*planted()[:2]).state()
    attribute, change = DAMAGE[damage]
    with pytest.raises(OccError, match="damaged"):
        make(name).restore(state | {attribute: change(state[attribute])})


def walked(model, X):
    """The sum of the leaves that each row reaches, found one step at a time."""
    rows, totals = np.arange(len(X)), np.zeros(len(X))
    for root in model.roots_:
        node = np.full(len(X), root)
        while (model.child_[node] != node).any():
            node = model.child_[node] + (X[rows, model.feature_[node]] > model.threshold_[node])
        totals += model.value_[node]
    return totals


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("rows", [1, 129, TILE + 300])
def test_sweeping_finds_the_leaves_that_a_walk_finds(name, rows):
    X, y, *_ = planted()
    model = make(name, n_estimators=20).fit(X, y)
    # Values on a threshold are the hard ones.
    values = np.r_[model.threshold_[np.isfinite(model.threshold_)], X.ravel(), -1e300, 1e300]
    new = np.random.default_rng(0).choice(values, (rows, 3))
    np.testing.assert_array_equal(model.score_samples(new), walked(model, new))


@pytest.mark.parametrize("name", LEARNERS)
def test_trees_without_a_fork_give_one_score(name):
    model = make(name, n_estimators=3).fit(np.ones((40, 2)), np.arange(40) < 10)
    assert np.ptp(model.score_samples(np.eye(2))) == 0


@pytest.mark.slow
def test_a_tree_may_have_more_leaves_than_two_bytes_can_number():
    X = np.random.default_rng(0).uniform(size=(500_000, 2))
    forest = make("iforest", n_estimators=1, max_samples=len(X)).learn(X, np.ones(len(X)))
    layout = lay_out(forest._trees())
    assert len(layout.leaves) > 2**16
    found = sum_leaves(layout, forest.value_[None, layout.leaves], X[:5000])[0]
    np.testing.assert_array_equal(found, walked(forest, X[:5000]))


@pytest.mark.parametrize("name", LEARNERS)
def test_models_scored_together_score_as_they_do_alone(name):
    X, y, new, _ = planted()
    path = {"n_estimators": 10} if name == "boosted_trees" else {"shrinkage": 20.0}
    changes = [path, {}, {"random_state": 1}, {"random_state": None}, {"random_state": None}]
    models = [make(name, **{"n_estimators": 30} | change).fit(X, y) for change in changes]
    models.append(make(name, n_estimators=30).fit(X[50:], y[50:]))
    alone = [model.score_samples(new) for model in models]
    np.testing.assert_array_equal(models[0].score_fitted(models, new), alone)
