"""Goals, estimates and their intervals, on score matrices whose truth is known."""

import numpy as np
import pytest
from scipy.stats import norm

from occ_core.errors import OccError
from occ_core.selection.bias import NOTABLE
from occ_core.selection.goals import GOALS, Goal
from occ_core.selection.guarantee import guarantee, positives_needed
from occ_core.selection.merit import positive_costs
from occ_core.selection.mixture import ScoreMixture
from tests.selection.matrices import advisor, noisy_models


@pytest.fixture(scope="module")
def large():
    """Rows enough that estimates should be close to the truth: share 0.2, classes 3 apart."""
    scores, y, _ = noisy_models(
        np.random.default_rng(0), models=3, positives=2000, unlabeled=20_000
    )
    return advisor(scores, y)


def true_rates(threshold, share=0.2, gap=3.0):
    tpr = norm.sf(threshold - gap)
    return tpr, share * tpr + (1 - share) * norm.sf(threshold)


def test_the_balanced_cut_is_near_the_true_best_f1(large):
    cuts = np.linspace(0, 4, 401)
    tpr, ppp = true_rates(cuts)
    f1 = 2 * 0.2 * tpr / (ppp + 0.2)
    choice = large.recommend()
    assert choice.threshold == pytest.approx(cuts[f1.argmax()], abs=0.15)
    assert choice.f1 == pytest.approx(f1.max(), abs=0.03)
    assert choice.positive_share == pytest.approx(0.2, abs=0.015)
    assert choice.unfound.low < 4000 * (1 - true_rates(choice.threshold)[0]) < choice.unfound.high


@pytest.mark.parametrize("ratio", [0.2, 1, 5])
def test_the_cheapest_cut_is_bayes_rule(large, ratio):
    bayes = 1.5 + np.log(0.8 / 0.2 / ratio) / 3
    assert large.recommend("cost", ratio).threshold == pytest.approx(bayes, abs=0.2)


def test_limits_are_met_and_no_more(large):
    assert 0.95 <= large.recommend("recall", 0.95).expected_tpr.value < 0.952
    assert 0.099 < large.recommend("flagged", 0.1).ppp <= 0.1
    assert 480 < large.recommend("rows", 500).ppp * 20_000 <= 500
    choice = large.recommend("precision", 0.7, positive_share=0.2)
    tpr, ppp = true_rates(choice.threshold)
    assert choice.precision.value >= 0.7
    assert 0.2 * tpr / ppp == pytest.approx(0.7, abs=0.03)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("rows", [1, 10, 50, 200, 600])
def test_a_limit_on_rows_is_filled_and_its_precision_is_right(rows, seed):
    scores, y, truth = noisy_models(np.random.default_rng(seed), gap=4, noise=0.2)
    choice = advisor(scores, y).recommend("rows", rows)
    flagged = (scores[choice.model] >= choice.threshold) & (y == 0)
    assert flagged.sum() == rows or (choice.tpr == 1 and flagged.sum() < rows)
    assert choice.expected_ppp.value == choice.ppp
    assert choice.precision.value == pytest.approx(truth[flagged].mean(), abs=0.12)
    precision, recall = choice.precision.value, choice.expected_tpr.value
    assert choice.f1 == pytest.approx(2 * precision * recall / (precision + recall))


def test_no_other_goal_beats_the_nearest_precision():
    result = advisor(*noisy_models(np.random.default_rng(0), gap=2)[:2])
    nearest = result.recommend("precision", 1.0)
    others = [result.recommend("flagged", limit).precision.value for limit in (0.02, 0.05, 0.1)]
    assert not nearest.goal_met
    assert nearest.precision.value >= max(others) - 0.005


def test_customary_rules(large):
    assert large.recommend("lowest").tpr == 1
    assert large.recommend("percentile").tpr == 0.9
    assert large.recommend("own").threshold == 0
    for goal in ("puF", "puF1", "youden"):
        choice = large.recommend(goal)
        curve = large.curve(choice.model).assign(youden=lambda c: c["tpr"] - c["ppp"])
        assert choice.tpr == curve["tpr"][curve[goal] == curve[goal].max()].max()


def test_a_goal_that_cannot_be_met_says_so_and_offers_the_nearest():
    y = np.repeat([1, 0], [50, 200])
    tied = advisor(np.r_[np.ones(150), np.zeros(100)], y)
    for choice in (
        tied.recommend("rows", 10),
        tied.recommend("precision", 0.9, positive_share=0.1),
    ):
        assert not choice.goal_met
        assert (choice.tpr, choice.ppp) == (1, 0.5)
        assert choice.sentence.startswith("The goal cannot be met")


def test_a_known_share_replaces_the_estimate_and_moves_the_cut():
    result = advisor(*noisy_models(np.random.default_rng(1), gap=1.5)[:2])
    few, many = (result.recommend(positive_share=share) for share in (0.1, 0.35))
    assert (few.share.low, few.positive_share, few.share.high) == (0.1, 0.1, 0.1)
    assert few.threshold > many.threshold


@pytest.mark.parametrize("goal", GOALS)
def test_a_constant_scorer_never_wins(goal):
    rng = np.random.default_rng(2)
    y = np.repeat([1, 0], [30, 100])
    by_fold = (np.arange(130) % 5).astype(float)
    worse_than_chance = rng.normal(size=130) - y
    assert advisor([np.ones(130), by_fold, worse_than_chance], y).recommend(goal).model == 2


def test_figures_stay_sane_on_awkward_scores():
    rng = np.random.default_rng(3)
    for _ in range(40):
        y = np.repeat([1, 0], [rng.integers(2, 12), rng.integers(1, 40)])
        scores = rng.integers(rng.choice([1, 2, 100]), size=(3, len(y))) + y * rng.choice([0, 500])
        result = advisor(scores * 10.0 ** rng.integers(-12, 12), y)
        choice = result.recommend(rng.choice(list(GOALS)))
        assert np.isfinite(choice.threshold)
        for estimate in (choice.expected_tpr, choice.expected_ppp, choice.share, choice.precision):
            assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1


@pytest.mark.slow
def test_intervals_cover_and_the_luck_of_the_front_is_taken_off():
    rng = np.random.default_rng(4)
    covered, raw, corrected = [], [], []
    for _ in range(100):
        result = advisor(*noisy_models(rng, models=10, unlabeled=500)[:2])
        choice = result.recommend()
        estimates = choice.expected_tpr, choice.expected_ppp, choice.share
        truths = *true_rates(choice.threshold), 0.2
        covered.append([e.low <= t <= e.high for e, t in zip(estimates, truths, strict=True)])
        front = result.matrix.front()
        point = front[front["tpr"] >= 0.8].iloc[-1]
        picked = result.choose(int(point["model"]), point["threshold"])
        raw.append(picked.tpr - true_rates(picked.threshold)[0])
        corrected.append(picked.expected_tpr.value - true_rates(picked.threshold)[0])
    assert (np.mean(covered, axis=0) >= 0.85).all()
    assert abs(np.mean(corrected)) < 0.012 < np.mean(raw)


def test_the_band_holds_the_true_curve():
    rng = np.random.default_rng(5)
    inside = []
    for _ in range(20):
        band = advisor(*noisy_models(rng, models=5)[:2]).ranking.band().query("0.1 < tpr < 0.95")
        ppp = true_rates(3 + norm.isf(band["tpr"]))[1]
        inside.append(((band["low"] <= ppp) & (ppp <= band["high"])).mean())
    assert np.mean(inside) > 0.85


def test_equal_models_are_tied_and_a_worse_one_is_not():
    rng = np.random.default_rng(6)
    scores, y, _ = noisy_models(rng, models=8, noise=0.2)
    scores[0] += 2 * rng.normal(size=len(y))
    tied = advisor(scores, y).ranking.tied
    assert 0 not in tied
    assert len(tied) >= 4


def test_the_order_among_sure_positives_costs_nothing():
    y = np.array([1, 1, 0, 0, 0, 0])
    costs = positive_costs(np.array([[9, 8, 7, 0, 0, 0], [8, 7, 9, 0, 0, 0]]), y, share=0.25)
    np.testing.assert_array_equal(costs[0], costs[1])


def test_a_blend_of_noisy_models_beats_each():
    scores, y, truth = noisy_models(np.random.default_rng(7), models=4, gap=2, noise=0.9)
    scores *= np.array([1e-6, 1, 50, 1e6])[:, None]
    blend = advisor(scores, y).ranking.best_blend()
    with_blend = np.r_[scores, blend.combine(scores[blend.members])[None]]
    assert advisor(with_blend, truth.astype(int)).matrix.curves.auc.argmax() == 4


@pytest.mark.parametrize("share", [0.02, 0.1, 0.5])
def test_the_share_is_found_whatever_the_scale_of_the_scores(share):
    rng = np.random.default_rng(8)
    (scores,), y, _ = noisy_models(
        rng, models=1, positives=500, unlabeled=10_000, share=share, gap=4
    )
    for warped in (scores, np.exp(scores), -np.exp(-scores)):
        found = ScoreMixture.fit(warped[y > 0], warped[y == 0]).share.value
        assert found == pytest.approx(share, rel=0.2)


def test_the_guarantee_holds_at_its_confidence():
    assert [positives_needed(recall) for recall in (0.9, 0.95, 0.99)] == [29, 59, 299]
    assert guarantee(np.arange(28.0), 0.9).threshold is None
    rng = np.random.default_rng(9)
    # The true recall at a cut through uniform scores is one minus the cut.
    recalls = np.array([1 - guarantee(s, 0.9, 0.95).threshold for s in rng.random((2000, 100))])
    assert np.mean(recalls < 0.9) <= 0.05
    assert np.median(recalls) < 0.96


@pytest.mark.parametrize("goal", [("best",), ("recall", 95), ("rows", -1), ("youden", 1)])
def test_a_mistaken_goal_is_named(goal):
    with pytest.raises(OccError, match="goal"):
        Goal(*goal)


def test_no_positive_is_given_up_for_nothing():
    y = np.repeat([1, 0], [50, 300])
    choice = advisor(np.random.default_rng(10).normal(size=350) + 20 * y, y).recommend()
    assert (choice.tpr, choice.ppp) == (1, 0)


def test_a_limit_on_rows_holds_even_above_every_positive():
    y = np.repeat([1, 0], [10, 100])
    choice = advisor(np.r_[np.arange(10) + 60.5, np.arange(100)], y).recommend("rows", 5)
    assert (choice.goal_met, choice.ppp, choice.threshold) == (True, 0.05, 94.5)


@pytest.mark.parametrize("seed", range(3))
def test_the_default_cut_stands_up_to_labeling_only_the_obvious_positives(seed):
    rng = np.random.default_rng(seed)
    truth = rng.random(4000) < 0.15
    hidden = rng.normal(size=4000) + 3 * truth
    candidates = 3 + rng.normal(size=3000)
    obvious = candidates[rng.random(3000) < norm.cdf(candidates - 3) ** 5][:100]
    advised = advisor(np.r_[obvious, hidden], np.repeat([1, 0], [100, 4000]))

    def f1(choice):
        flagged = hidden >= choice.threshold
        return 2 * (flagged & truth).sum() / (flagged.sum() + truth.sum())

    as_if_fair = advised.recommend(positive_share=advised.share.value)
    assert advised.outlook(0).doubt > NOTABLE
    assert f1(advised.recommend()) > f1(as_if_fair) + 0.1
