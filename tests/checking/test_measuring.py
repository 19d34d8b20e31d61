"""What the answers measure."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import nchypergeom_fisher

import occ_core as occ
from occ_core.checking.contradiction import differences
from occ_core.checking.flagged import overlap
from occ_core.checking.prior import SLIPS
from tests.checking.kinds import answer, case, checked, holds, table, true_figures


def width(estimate):
    return estimate.high - estimate.low


def test_answers_for_every_row_give_the_exact_figures_of_any_model():
    result, _, y, truth = case()
    review = result.review()
    answer(review, np.flatnonzero(y == 0), truth)
    for model in range(len(result.models)):
        for threshold in np.quantile(result.scores[model], [0.3, 0.8, 0.97]):
            choice = result.choose(model, threshold)
            measured = review.measure(choice)
            for name, value in true_figures(result, choice, truth).items():
                assert list(vars(getattr(measured, name)).values()) == pytest.approx([value] * 3)
            assert (measured.missed.high, measured.list_recall.low) == (0, 1)


def test_measured_figures_replace_the_estimates_and_agree_everywhere():
    result, _, _, truth = case()
    review = checked(result, truth)
    measured_result = review.result
    for model in range(len(result.models)):
        choice = measured_result.choose(model)
        measured, curve = review.measure(choice), measured_result.curve(model)
        assert choice.measured
        assert (choice.expected_tpr, choice.precision) == (measured.recall, measured.precision)
        assert choice.share == measured.share == measured_result.share
        assert choice.unfound == measured.missed
        found = measured.precision.value * choice.ppp
        assert found == pytest.approx(measured.recall.value * measured.share.value)
        point = curve.iloc[len(curve) // 2]
        there = measured_result.choose(model, point["threshold"])
        assert point["recall"] == pytest.approx(there.expected_tpr.value)
        assert curve["recall"].is_monotonic_increasing


def test_goals_use_the_measured_figures():
    result, _, _, truth = case()
    measured = checked(result, truth, rounds=8).result
    assert true_figures(result, result.recommend("youden"), truth)["recall"] < 0.8
    keeping, precise = measured.recommend("recall", 0.9), measured.recommend("precision", 0.8)
    assert true_figures(result, keeping, truth)["recall"] == pytest.approx(0.9, abs=0.08)
    assert true_figures(result, precise, truth)["precision"] == pytest.approx(0.8, abs=0.1)
    assert measured.recommend("cost", 8).threshold < measured.recommend("cost", 0.5).threshold
    assert measured.recommend(positive_share=0.5) == measured.recommend()


def test_the_probability_is_calibrated_in_the_list_and_in_the_model():
    result, _, y, truth = case()
    measured = checked(result, truth, rounds=8).result
    choice = measured.recommend()
    probability = measured.scored(choice)["probability"].to_numpy()[y == 0]
    gaps = np.bincount((probability * 4.999).astype(int), probability - truth[y == 0])
    assert np.abs(gaps).sum() / len(probability) < 0.04
    X_new, _, truth_new = table(seed=1, rows=5000)
    applied = measured.fit(choice).apply(X_new)
    assert applied["probability"].mean() == pytest.approx(truth_new.mean(), abs=0.06)


def test_the_top_of_the_list_never_passes_for_a_fair_sample():
    result, _, y, truth = case()
    review, choice = result.review(), result.recommend()
    top = np.argsort(np.where(y == 0, -result.scores[choice.model], np.inf))[:100]
    answer(review, top, truth)
    measured = review.measure(choice)
    assert not measured.is_measured
    assert not review.result.recommend().measured
    assert all(holds(measured, true_figures(result, choice, truth)))
    assert width(measured.recall) > 0.3
    assert review.contradiction(choice) is None


@pytest.mark.parametrize("picked_first", [True, False])
def test_positives_that_the_user_knows_count_as_found_and_not_twice(picked_first):
    result, _, y, truth = case()
    choice, hidden = result.recommend(), np.flatnonzero(truth & (y == 0))
    review = result.review() if picked_first else checked(result, truth)
    answer(review, hidden[::2], truth)
    if picked_first:
        review = checked(review.result, truth)
    measured = review.measure(choice)
    assert all(holds(measured, true_figures(result, choice, truth)))
    assert measured.share.value == pytest.approx(truth[y == 0].mean(), abs=0.04)
    missed = (review.result.scored(choice)["accepted"].to_numpy()[hidden] == 0).sum()
    assert measured.missed.low <= missed <= measured.missed.high


def test_a_large_random_sample_gives_about_the_textbook_share():
    result, _, y, truth = case()
    review = result.review()
    rows = np.random.default_rng(0).choice(np.flatnonzero(y == 0), 700, replace=False)
    answer(review, rows, truth, at_random=True)
    share, counted = review.measure().share, truth[rows].mean()
    error = np.sqrt(counted * (1 - counted) / 700 * (1 - 700 / 1440))
    assert share.value == pytest.approx(counted, abs=1.5 * error)
    assert 1.5 * error < width(share) < 4 * error + SLIPS / 2  # some answers could be wrong


def test_the_overlap_is_about_the_mean_of_fishers_distribution():
    for positive, flagged, odds in (300, 200, 5.0), (50, 900, 0.3), (700, 800, 1.0):
        expected = nchypergeom_fisher(1000, positive, flagged, odds).mean()
        assert overlap(positive, flagged, 1000, np.log(odds)) == pytest.approx(expected, rel=0.005)


def test_intervals_narrow_about_as_foretold():
    result, _, _, truth = case()
    choice, reached = result.recommend(), []
    for seed in reversed(range(7)):  # one review's width depends much on the answers it gets
        review = checked(result, truth, seed=seed)
        wanted = 0.6 * width(review.measure(choice).recall)
        assert review.checks_needed(1.0, choice=choice) == 0
        assert review.checks_needed(1e-9, choice=choice) == 1340
        answer(review, review.draw(review.checks_needed(wanted, choice=choice)), truth)
        reached.append(width(review.measure(choice).recall) / wanted)
    assert np.median(reached) == pytest.approx(1, abs=0.3)
    recall = review.history(choice).query("figure == 'recall'")
    assert recall["answers"].tolist()[:5] == [0, 25, 50, 75, 100]
    assert width(recall).iloc[0] > width(recall).iloc[4] > width(recall).iloc[5]
    assert recall["value"].iloc[-1] == review.measure(choice).recall.value


def test_a_contradiction_names_the_columns_in_which_the_missed_positives_differ():
    result, _, _, truth = case()
    found = checked(result, truth, rounds=6).contradiction()
    assert found.recall.high < found.labeled_recall.low
    by_column = {each.column: each for each in found.differences}
    assert {"size", "depth", "side"} <= by_column.keys()
    assert "noise" not in by_column
    assert by_column["depth"].missed > by_column["depth"].labeled + 2
    assert by_column["side"].level == "south"


def test_fair_labels_are_not_contradicted():
    result, _, _, truth = case(second_kind=1)
    assert not any(checked(result, truth, seed=seed).contradiction() for seed in range(3))


def test_differences_take_dates_gaps_and_constant_columns():
    def rows(first_day):
        days = pd.date_range(first_day, periods=20)
        return pd.DataFrame({"day": days, "same": 1.0, "empty": np.nan})

    (found,) = differences(rows("2020-01-01"), rows("2021-01-01"))
    assert (found.column, found.labeled.year, found.missed.year) == ("day", 2020, 2021)


def test_a_no_data_code_is_no_typical_value_of_the_missed_rows():
    labeled = pd.DataFrame({"depth": np.linspace(1, 2, 40)})
    missed = pd.DataFrame({"depth": [-9999.0] * 12 + [5.0, 6.0, 7.0] * 2})
    (found,) = differences(labeled, missed)
    assert found.missed == 6


@pytest.mark.parametrize("verdict", [1, -1])
def test_tied_scores_and_one_sided_answers_give_sound_figures(verdict):
    X = pd.DataFrame({"a": np.arange(200) % 2, "b": np.arange(200) % 3 == 0}, dtype=float)
    y = (np.arange(200) % 10 == 1).astype(int)
    review = occ.search(X, y, methods=["logistic"], folds=3).review()
    review.answer(review.draw(60), [verdict] * 60)
    for result in review.result, review.learn():
        measured = result.review().measure()
        for figure in measured.precision, measured.recall, measured.share:
            assert 0 <= figure.low <= figure.value <= figure.high <= 1
        assert measured.share.value == pytest.approx(max(verdict, 0), abs=0.3)
