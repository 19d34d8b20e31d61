"""The numbers on one card add up, for every goal and entered share."""

from dataclasses import replace

import numpy as np
import pytest

from occ_core.reporting.summary import readings
from occ_core.selection.choice import NO_SIGNAL
from occ_core.selection.goals import GOALS
from occ_core.selection.ranking import Ranking
from tests.selection.matrices import advisor, matrix, noisy_models

ROWS = 1500
SHARES = [None, 0.03, 0.15, 0.25, 0.6]


@pytest.fixture(scope="module", params=[(1.5, 3), (3.0, 1), (6.0, 3)], ids=str)
def advised(request):
    gap, digits = request.param
    rng = np.random.default_rng(digits)
    scores, y, _ = noisy_models(rng, models=4, unlabeled=ROWS, share=0.15, gap=gap)
    return advisor(scores.round(digits), y)


@pytest.mark.parametrize("share", SHARES)
def test_a_choice_adds_up_and_is_the_same_when_picked_by_hand(advised, share):
    for goal in GOALS:
        choice = advised.recommend(goal, positive_share=share)
        by_hand = advised.choose(choice.model, choice.threshold, positive_share=share)
        assert by_hand == replace(choice, goal=None, goal_met=True)
        total, flagged = choice.share.value * ROWS, choice.ppp * ROWS
        found = choice.expected_tpr.value * total
        assert found + choice.unfound.value == pytest.approx(total)
        assert found == pytest.approx(choice.precision.value * flagged)
        assert choice.unfound.value <= ROWS - flagged + 1e-6
        assert choice.expected_ppp.value == choice.ppp
        assert choice.share.value == (share or advised.share.value)


@pytest.mark.parametrize("share", SHARES)
def test_recall_never_rises_with_the_threshold(advised, share):
    for model in range(4):
        thresholds = np.sort(np.r_[np.linspace(-5, 10, 15), advised.curve(model)["threshold"][::9]])
        choices = [advised.choose(model, cut, positive_share=share) for cut in thresholds]
        assert (np.diff([choice.expected_tpr.value for choice in choices]) <= 0).all()


@pytest.mark.parametrize("share", [None, 0.25])
def test_a_point_of_the_front_has_the_figures_of_its_card(advised, share):
    for point in advised.with_figures(advised.matrix.front(), share)[::5].itertuples():
        choice = advised.choose(point.model, point.threshold, positive_share=share)
        card = choice.expected_tpr.value, choice.precision.value, choice.f1
        assert (point.recall, point.precision, point.f1) == pytest.approx(card)


def test_a_share_that_conflicts_with_the_scores_is_believed():
    scores, y, _ = noisy_models(np.random.default_rng(0), models=2, share=0.1, gap=5, noise=0.2)
    advised = advisor(scores, y)
    usual, entered = advised.recommend(), advised.recommend(positive_share=0.2345)
    same_cut = advised.choose(usual.model, usual.threshold, positive_share=0.2345)
    assert same_cut.expected_tpr.value <= usual.ppp / 0.2345 < 0.7 < usual.expected_tpr.value
    assert entered.ppp > usual.ppp + 0.05
    assert "23.45%" in [reading.value for reading in readings(entered)]


def test_on_pure_noise_the_headline_says_so_and_nothing_else():
    rng = np.random.default_rng(0)
    for _ in range(20):
        choice = advisor(*noisy_models(rng, positives=30, unlabeled=300, gap=0)[:2]).recommend()
        assert choice.sentence == NO_SIGNAL
        assert readings(choice) == []


def test_a_good_model_of_few_polygons_is_not_called_chance():
    rng = np.random.default_rng(1)
    y, polygons = np.repeat([1, 0], [200, 2000]), np.r_[np.arange(200) // 50, 4 + np.arange(2000)]
    scores = np.r_[np.repeat([1.0, 1.5, 1.8, 2.5], 50), rng.normal(size=2000)]
    grouped = replace(matrix(scores + 0.1 * rng.normal(size=(30, 2200)), y), groups=polygons)
    assert Ranking(grouped).beats_chance
    assert not Ranking(replace(grouped, scores=grouped.scores - 1.6 * y)).beats_chance
