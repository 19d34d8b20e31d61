import numpy as np
import pytest

from occ_core.errors import OccError
from occ_core.models import mpm
from occ_core.models.mpm import MpmDD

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
