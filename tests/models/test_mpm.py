import numpy as np
import pytest

from occ_core.errors import OccError
from occ_core.models.descriptions import mpm
from occ_core.models.descriptions.mpm import MpmDD

X = np.random.default_rng(0).normal(size=(300, 2))


@pytest.mark.parametrize("rule", ["held_out", "training"])
@pytest.mark.parametrize("params", [{"nu": 1e3}, {"rho": 100.0}, {"fracrej": 0.99}, {"fracrej": 0}])
def test_far_rows_are_never_accepted(params, rule):
    model = MpmDD(threshold_rule=rule, **params).fit(np.vstack([X, [[40, 40]]]))
    assert model.score_samples(X).mean() > 0
    assert model.predict([[1e3, -1e3]]) == -1


def test_a_width_that_isolates_every_row_is_refused():
    with pytest.raises(OccError, match="too narrow"):
        MpmDD(sigma=1e-4).fit(X)


def test_a_sample_of_centres_gives_nearly_the_same_model(monkeypatch):
    expected = MpmDD(ridge=1e-3).fit(X).score_samples(1.5 * X)
    monkeypatch.setattr(mpm, "MOST_CENTRES", 150)
    model = MpmDD(ridge=1e-3).fit(X)
    assert len(model.weights_) == 150
    assert np.corrcoef(model.score_samples(1.5 * X), expected)[0, 1] > 0.95


@pytest.mark.parametrize("params", [{}, {"rho": 0.1}, {"sigma": 0.5, "ridge": 1e-7}])
def test_many_rows_give_the_model_of_a_direct_solution(params, monkeypatch):
    rows = np.random.default_rng(1).normal(size=(2 * mpm.ITERATIVE_FROM, 2))
    scores = MpmDD(threshold_rule="training", **params).fit(rows).score_samples(X)
    monkeypatch.setattr(mpm, "ITERATIVE_FROM", np.inf)
    expected = MpmDD(threshold_rule="training", **params).fit(rows).score_samples(X)
    np.testing.assert_allclose(scores, expected, atol=1e-6 * expected.max())


def test_a_vanishing_ridge_is_named():
    with pytest.raises(OccError, match="larger ridge"):
        MpmDD(ridge=1e-30).fit(X)
