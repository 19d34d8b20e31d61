"""On awkward tables every method gives a sound model, or a message that names the cause."""

import numpy as np
import pytest

from occ_core.errors import OccError
from occ_core.models.catalogue import METHODS, make

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def normal(rows, columns):
    return np.random.default_rng(0).normal(size=(rows, columns))


TABLES = {
    "one row": normal(1, 3),
    "two rows": normal(2, 3),
    "three rows": normal(3, 3),
    "five rows": normal(5, 2),
    "more columns than rows": normal(15, 60),
    "one column": normal(60, 1),
    "constant columns": np.column_stack([normal(60, 2), np.full(60, 0.1), np.zeros(60)]),
    "one column that varies": np.column_stack([normal(60, 1), np.ones(60)]),
    "a column twice": np.tile(normal(60, 2), 2),
    "repeated rows": np.tile(normal(12, 3), (5, 1)),
    "two rows repeated": np.tile(normal(2, 3), (20, 1)),
    "mostly one row": np.vstack([np.zeros((50, 3)), normal(10, 3)]),
    "identical rows": np.ones((20, 3)),
    "zeros and ones": (normal(80, 4) > 0.5).astype(float),
    "mixed scales": normal(60, 3) * [1e-6, 1, 1e6],
    "far from the origin": normal(60, 3) + 1e9,
    "tiny values": normal(60, 3) * 1e-12,
}
# What a refusal must mention. Any other table must give a model.
CAUSES = {
    "one row": "at least",
    "two rows": "at least",
    "three rows": "at least",
    "two rows repeated": "at least",
    "identical rows": "identical",
    "one column": "two columns",
    "one column that varies": "two columns",
}


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("table", TABLES)
def test_a_sound_model_or_a_message(name, table):
    positives = TABLES[table]
    spread = np.ptp(positives, axis=0).max() or 1.0
    away = np.abs(np.random.default_rng(1).normal(size=(60, positives.shape[1]))) + 0.5
    far = positives.mean(axis=0) + 30 * spread * away
    X, y = np.vstack([positives, far[:40]]), np.repeat([1, 0], [len(positives), 40])
    try:
        model = make(name).fit(X, y)
    except OccError as error:
        assert table in CAUSES and CAUSES[table] in str(error)
        return
    scores = model.decision_function(np.vstack([positives, far[40:]]))
    assert np.isfinite(scores).all()
    assert (scores[-20:] < 0).mean() >= 0.9, "accepts rows far from every positive"
    assert (scores[:-20] >= 0).mean() >= 0.5, "rejects most of its own positives"
