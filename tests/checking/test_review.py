"""Dealing rows and keeping answers."""

import json
from dataclasses import asdict

import numpy as np
import pytest

import occ_core as occ
from occ_core.checking.drawing import draw_round
from tests.checking.kinds import GRID, answer, case, checked, table


def test_no_row_is_dealt_twice_and_the_last_round_is_short():
    result, _, y, truth = case()
    review = result.review()
    first, colleagues = review.draw(700), review.draw(700)
    answer(review, first, truth)
    last = review.draw(700)
    assert sorted([*first, *colleagues, *last]) == np.flatnonzero(y == 0).tolist()
    assert len(last) == 40
    assert len(review.draw(5)) == 0
    assert sorted(review.waiting) == sorted([*colleagues, *last])


def test_one_seed_deals_one_round():
    result = case().result
    assert result.review(3).draw(25).tolist() == result.review(3).draw(25).tolist()
    assert result.review(3).draw(25).tolist() != result.review(4).draw(25).tolist()


def test_the_recorded_chance_is_how_often_a_row_is_drawn():
    """Weighted by it, even the first part of each round counts every kind of row rightly."""
    result, _, _, truth = case()
    population, rng = result.population, np.random.default_rng(0)
    posterior, free = population.posterior([]), np.ones(len(population.rows), bool)
    positive, totals = truth[population.rows], []
    for _ in range(600):
        rows, chances = draw_round(posterior, population.scores, free, 40, rng)
        totals.append([np.mean(1 / chances[:20]), np.mean(positive[rows[:20]] / chances[:20])])
    assert np.mean(totals, axis=0) == pytest.approx([len(free), positive.sum()], rel=0.06)


def test_records_rebuild_the_review_through_json():
    result, _, _, truth = case()
    review = checked(result, truth, rounds=2)
    answer(review, review.draw(25)[:7], truth)
    text = json.dumps([asdict(each) for each in review.answers])
    again = result.with_answers(occ.Answer(**each) for each in json.loads(text)).review()
    assert again.measure() == review.measure()
    assert again.measure().drawn == 57
    assert again.draw(10).tolist() == review.draw(10).tolist()


def test_undo_restores_the_figures_and_the_original_never_changes():
    result, _, y, truth = case()
    estimated, review = result.recommend(), checked(result, truth, rounds=1)
    before, dealt = review.measure(estimated), review.draw(3)
    picked = np.setdiff1d(np.flatnonzero(y == 0), [each.row for each in review.answers])[:2]
    review.answer([*dealt, *picked], [1] * 5)
    assert review.measure(estimated) != before
    review.undo([*dealt, *picked])
    assert review.measure(estimated) == before
    assert review.waiting.tolist() == dealt.tolist()
    assert result.recommend() == estimated
    assert not result.answers


def test_cannot_tell_measures_nothing_and_leaves_the_verdict_to_the_model():
    result, _, _, truth = case()
    review = checked(result, truth, rounds=1)
    choice, rows = review.result.recommend(), review.draw(25)
    before, scored = review.measure(choice), review.result.scored(choice)
    review.answer(rows, [0] * 25)
    assert review.measure(choice) == before
    assert review.result.scored(choice).equals(scored)
    assert not len(review.waiting)


def test_a_checked_row_keeps_its_answer_at_any_threshold():
    result, X, _, truth = case()
    review = checked(result, truth, rounds=2)
    rows = [each.row for each in review.answers]
    for threshold in (-1e9, 1e9):
        scored = review.result.scored(review.result.choose(0, threshold))
        assert scored.index.equals(X.index)
        assert scored["accepted"].iloc[rows].tolist() == truth[rows].tolist()
        assert scored["probability"].iloc[rows].tolist() == truth[rows].tolist()


@pytest.mark.parametrize(
    ("rows", "verdicts", "message"),
    [
        (lambda free, _: [free[0], 1500], [1, 1], "no row 1,500"),
        (lambda free, _: [free[0], -1], [1, 1], "no row -1"),
        (lambda free, labeled: [free[0], labeled], [1, 1], "has a label"),
        (lambda free, _: [free[0], free[0]], [1, -1], "twice"),
        (lambda free, _: [0.5, 1.5], [1, 1], "whole numbers"),
        (lambda free, _: free[:2], [1], "2 rows, but 1"),
        (lambda free, _: free[:2], [1, 2], "An answer is"),
        (lambda free, _: free[:2], [1, np.nan], "An answer is"),
        (lambda free, _: free[:2], ["yes", "no"], "An answer is"),
        (lambda free, _: free[:2], [True, False], "True and False"),
    ],
)
def test_bad_answers_are_refused_whole(rows, verdicts, message):
    result, _, y, _ = case()
    review = result.review()
    with pytest.raises(occ.OccError, match=message):
        review.answer(rows(np.flatnonzero(y == 0), y.argmax()), verdicts)
    assert not review.answers


@pytest.mark.parametrize("count", [0, -1, 2.5, "ten"])
def test_a_round_has_a_whole_number_of_rows(count):
    with pytest.raises(occ.OccError, match="whole number"):
        case().result.review().draw(count)


def test_only_unlabeled_rows_can_be_checked():
    X, _, truth = table(rows=500)
    result = occ.search(X, np.where(truth, 1, -1), grid=GRID, folds=3)
    with pytest.raises(occ.OccError, match="Only unlabeled rows"):
        result.review()
