import numpy as np
import pytest

import occ_core as occ
from occ_core.models.catalogue import METHODS
from occ_core.models.catalogue.entry import Scale
from occ_core.models.spec import Spec
from occ_core.searching.presets import SMALL_ROWS
from occ_core.searching.scoring_cost import bill_of
from occ_core.selection.ensembles import Blend
from occ_core.selection.pruning import pruned


def ensemble(own_signal):
    """Four members that see one signal through noise. The last also sees a signal of its own."""
    rng = np.random.default_rng(0)
    y = np.repeat([1, 0], [300, 2000])
    scores = 2 * y - 1 + rng.normal(size=len(y)) + 0.2 * rng.normal(size=(4, len(y)))
    scores[3] += own_signal * (2 * y - 1 + rng.normal(size=len(y)))
    return Blend(np.array([7, 3, 9, 5]), np.full(4, 0.25), np.ones(4), np.zeros(4)), scores, y


def bills(*times):
    return [{member: time} for member, time in enumerate(times)]


def test_an_ensemble_within_the_budget_stays_whole():
    blend, scores, y = ensemble(0)
    assert pruned(blend, scores, y, bills(0.2, 0.2, 0.2, 0.2)) is blend


def test_work_that_members_share_is_paid_for_once():
    blend, scores, y = ensemble(0)
    assert pruned(blend, scores, y, [{"trees": 0.8, own: 0.04} for own in range(4)]) is blend


def test_a_slow_member_that_others_can_imitate_is_dropped():
    blend, scores, y = ensemble(0)
    lighter = pruned(blend, scores, y, bills(0.2, 0.2, 0.2, 4))
    assert lighter.members.tolist() == [7, 3, 9]
    np.testing.assert_allclose(lighter.weights, 1 / 3, atol=0.03)
    assert np.corrcoef(lighter.combine(scores[:3]), blend.combine(scores))[0, 1] > 0.99


def test_a_slow_member_that_knows_more_than_the_others_stays():
    blend, scores, y = ensemble(4)
    assert 5 in pruned(blend, scores, y, bills(0.2, 0.2, 0.2, 4)).members


def test_members_with_identical_scores_can_be_pruned():
    blend, scores, y = ensemble(0)
    lighter = pruned(blend, np.tile(scores[0], (4, 1)), y, bills(4, 0.2, 4, 0.2))
    assert lighter.members.tolist() == [3, 5]
    np.testing.assert_allclose(lighter.weights, 0.5, atol=1e-6)


@pytest.mark.parametrize("name", METHODS)
def test_every_method_has_a_bill(name):
    times = bill_of(Spec(name), Scale(100, 1000, 0, 6, 10.0)).values()
    assert all(0 < time < 100 for time in times)


def disc(rows):
    """300 positives from a disc, then unlabeled rows from all around it."""
    points = np.random.default_rng(0).normal(size=(3 * rows, 2))
    inside = points[rows:][np.hypot(*(points[rows:] - 0.5).T) < 0.8]
    return np.r_[inside[:300], points[: rows - 300]], (np.arange(rows) < 300).astype(int)


@pytest.mark.slow
def test_the_figures_and_the_fitted_model_are_those_of_the_pruned_ensemble():
    X, y = disc(SMALL_ROWS + 1)
    grid = {
        "label_spreading": {"alpha": [0.7, 0.9]},
        "biased_svm": {"gamma": [1.0, 3.0], "c_unlabeled": [0.1, 0.3]},
    }
    result = occ.search(X, y, grid=grid, folds=3, ensembles=True)
    ((number, blend),) = result.matrix.blends.items()
    assert set(result.models["method"][blend.members]) == {"biased_svm"}
    np.testing.assert_allclose(result.scores[number], blend.combine(result.scores[blend.members]))

    model = result.fit(result.choose(number))
    assert len(model.members) == len(blend.members)
    np.testing.assert_array_equal(model.blend.weights, blend.weights)

    small = occ.search(*disc(SMALL_ROWS), grid=grid, folds=3, ensembles=True)
    assert "label_spreading" in set(small.models["method"][small.members(number)])


def test_the_default_choice_scores_a_row_alike_in_any_company():
    X, y = disc(1_000)
    methods = ["biased_svm", "extra_trees", "boosted_trees", "maxent"]
    model = occ.search(X, y, methods=methods, folds=3, ensembles=True).fit()
    rows = np.random.default_rng(0).uniform(X.min(), X.max(), size=(20_000, X.shape[1]))
    parts = [model.score_samples(part) for part in np.split(rows, [1, 130, 2_500])]
    np.testing.assert_allclose(np.concatenate(parts), model.score_samples(rows), atol=1e-12, rtol=0)
