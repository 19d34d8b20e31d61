import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from occ_core.errors import OccError
from occ_core.models.spec import Spec
from tests.selection.matrices import matrix, noisy_models


def awkward_matrix(rng):
    """Few distinct values, constant models, copies of models and of rows, known negatives."""
    y = rng.permutation(np.repeat([1, 0, -1], [rng.integers(1, 9), rng.integers(1, 15), 2]))
    scores = rng.integers(rng.choice([2, 5, 1000]), size=(rng.integers(1, 6), len(y))) / 7
    scores[:, 0] = scores[:, -1]
    extras = [np.full(len(y), 0.3), scores[0], np.nextafter(scores[0], 9 * y)]
    return np.vstack([scores, *(extra for extra in extras if rng.random() < 0.5)]), y


def point(scores, y, threshold, pooled):
    accepted = scores >= threshold
    return accepted[y > 0].mean(), accepted[y >= 0 if pooled else y == 0].mean()


def brute_force_front(scores, y, pooled):
    points = {point(row, y, threshold, pooled) for row in scores for threshold in row}
    points = {p for p in points if p[0] > 0}
    return {p for p in points if not any(o != p and o[0] >= p[0] and o[1] <= p[1] for o in points)}


@pytest.mark.parametrize("pooled", [False, True])
def test_front_equals_brute_force_for_any_subset(pooled):
    rng = np.random.default_rng(0)
    for _ in range(200):
        scores, y = awkward_matrix(rng)
        subset = rng.permutation(len(scores))[: rng.integers(1, len(scores) + 1)]
        front = matrix(scores, y).front(subset, pooled)
        points = list(zip(front["tpr"], front["ppp"], strict=True))
        assert points == sorted(brute_force_front(scores[subset], y, pooled), reverse=True)
        assert set(front["model"]) <= set(subset)
        for cut in front.itertuples():
            assert point(scores[cut.model], y, cut.threshold, pooled) == (cut.tpr, cut.ppp)


def test_auc_equals_scikit_learns():
    rng = np.random.default_rng(1)
    for _ in range(30):
        scores, y = awkward_matrix(rng)
        expected = [roc_auc_score(y[y >= 0], row[y >= 0]) for row in scores]
        np.testing.assert_allclose(matrix(scores, y).curves.auc, expected)


def test_a_cut_lies_inside_the_gap_below_its_score():
    front = matrix([4.0, 3.0, 1.0, 0.0], [1, 1, 0, 0]).front()
    assert front[["threshold", "tpr", "ppp"]].to_numpy().tolist() == [[2.0, 1.0, 0.0]]


def test_metrics_of_a_worked_cut():
    cuts = matrix([9, 8, 5, 1, 7, 4, 3, 2, 0], [1, 1, 1, 1, 0, 0, 0, 0, 0]).candidates()
    cut = cuts[cuts["tpr"] == 0.75].iloc[0]
    expected = {"ppp": 0.2, "puP": 0.75, "puF": 0.75**2 / 0.2, "puF1": 0.75, "pn": 1}
    assert cut[list(expected)].to_dict() == pytest.approx(expected)


def test_sub_fronts_count_the_default_scaling_and_no_ensemble():
    specs = [Spec("logistic"), Spec("logistic", {"scaling": "rank"}), Spec("ensemble")]
    result = matrix(np.random.default_rng(0).normal(size=(3, 40)), np.arange(40) < 10, specs=specs)
    assert [part.value for part in result.sub_fronts("scaling")] == ["all", "rank"]
    assert [(part.value, part.fits_saved) for part in result.sub_fronts()] == [("logistic", 0)]


def test_sub_fronts_say_what_fixing_a_value_loses():
    scores, y, _ = noisy_models(np.random.default_rng(2), models=4)
    scores[2:] = np.random.default_rng(3).normal(size=scores[2:].shape)
    specs = [Spec("knndd", {"variant": v, "k": k}) for v in ("kappa", "delta") for k in (1, 2)]
    good, useless = matrix(scores, y, specs=specs).sub_fronts("variant")
    assert (good.value, good.models.tolist(), good.fits_saved) == ("kappa", [0, 1], 10)
    assert good.mean_loss == 0
    assert useless.mean_loss > 0.3


@pytest.mark.parametrize("subset", [[], [7], [False, False]])
def test_an_impossible_subset_is_named(subset):
    with pytest.raises(OccError, match=r"[Mm]odel"):
        matrix(np.eye(2), [1, 0]).front(subset)
