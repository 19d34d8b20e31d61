"""From the scores that oneClass stored, the same metrics, candidates and front."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from occ_core.searching.run import ONECLASS
from occ_core.selection.advisor import Advisor
from occ_core.selection.metrics import counts_at, cut_metrics
from occ_core.selection.ranking import Ranking
from tests.selection.matrices import matrix

REFERENCE = Path(__file__).parents[1] / "reference" / "oneclass"
CUT_METRICS = ["tpr", "ppp", "puP", "puF", "puF1"]
EXPECTED = {  # candidates, on the front, distinct, their models, best puF at 0
    "biased_svm": (12_600, 387, 34, 15, 92),
    "ocsvm": (1_800, 241, 36, 9, 21),
}


def reference(method, table):
    return pd.read_csv(next(REFERENCE.glob(f"{method}_{table}.csv*")))


@pytest.fixture(scope="module", params=EXPECTED)
def stored(request):
    train = pd.read_csv(REFERENCE / "train.csv")
    scores = reference(request.param, "scores").drop(columns="modrow")
    y = (train["label"] == "pos").astype(int)
    return request.param, matrix(scores, y, folds=train["fold"], conventions=ONECLASS)


def test_metrics_at_the_models_own_threshold(stored):
    method, result = stored
    expected = reference(method, "models")
    for name in (*CUT_METRICS, "pn"):
        for column in (name, f"{name}SD"):
            np.testing.assert_allclose(result.models[column], expected[column], atol=1e-8)


def test_auc_differs_only_where_the_reference_flips_a_fold(stored):
    method, result = stored
    expected = reference(method, "models")
    differs = ~np.isclose(result.models["puAuc"], expected["puAuc"], atol=1e-8)
    assert differs.sum() == {"biased_svm": 0, "ocsvm": 4}[method]
    np.testing.assert_allclose(
        result.models["puAucSD"][~differs], expected["puAucSD"][~differs], atol=1e-8
    )


def test_candidates(stored):
    method, result = stored
    candidates, expected = result.candidates(), reference(method, "candidates")
    assert len(candidates) == EXPECTED[method][0]
    np.testing.assert_array_equal(candidates["model"] + 1, expected["modrow"])
    np.testing.assert_allclose(candidates["threshold"], expected["th"], rtol=1e-8, atol=1e-12)
    np.testing.assert_allclose(candidates[CUT_METRICS], expected[CUT_METRICS], atol=1e-8)


def test_pn_of_a_candidate(stored):
    """oneClass repeats the pn of threshold 0 for all of a model's candidates; ours is the cut's."""
    method, result = stored
    counts = counts_at(result.scores, result.labels, result.own_thresholds)
    at_zero = cut_metrics(*counts, 50, 200)["pn"]
    np.testing.assert_array_equal(at_zero.repeat(50), reference(method, "candidates")["pn"])


def test_front_and_conventional_choice(stored):
    method, result = stored
    front, expected = result.front(), reference(method, "front")
    choice = Advisor(Ranking(result)).recommend()
    found = len(result.front(duplicates=True)), len(front), front["model"].nunique()
    assert (*found, choice.model + 1) == EXPECTED[method][1:]
    assert choice.threshold == 0
    np.testing.assert_array_equal(front["model"] + 1, expected["modrow"])
    np.testing.assert_allclose(front[CUT_METRICS], expected[CUT_METRICS], atol=1e-8)
