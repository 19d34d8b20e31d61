import numpy as np
import pytest

import occ_core as occ
from benchmarks.coverage import DEPENDENT, coverage
from occ_core.selection.design import Design, error_of_mean
from occ_core.selection.merit import tied_with

GROUPS = np.repeat(np.arange(10), 40)


def test_copies_within_groups_have_the_error_of_the_groups_means():
    means = np.random.default_rng(0).normal(size=10)
    assert error_of_mean(means[GROUPS], GROUPS) == pytest.approx(means.std(ddof=1) / np.sqrt(10))
    assert 5 < Design(means[GROUPS], GROUPS).effective_rows() < 10


def test_groups_never_make_rows_worth_more():
    balanced = np.tile(np.arange(40.0), 10)
    assert Design(balanced).effective_rows(5.0) == 400
    assert 300 < Design(balanced, GROUPS).effective_rows(5.0) <= 400


def test_a_lead_in_one_group_does_not_break_a_tie():
    best = np.random.default_rng(0).random(400)
    other = (best + 0.2 * (GROUPS == 0))[None]
    assert not tied_with(other, best)[0]
    assert tied_with(other, best, GROUPS)[0]


def test_groups_widen_every_interval_and_the_band():
    X, y = DEPENDENT[0].table(np.random.default_rng(0))
    grouped = occ.search(X, y, methods=["logistic"])
    by_rows = occ.search(grouped.dataset.X, y, methods=["logistic"], folds=grouped.matrix.folds)

    def widths(result):
        choice, band = result.recommend("recall", 0.8), result.band()
        estimates = choice.expected_tpr, choice.expected_ppp, choice.share
        return [*(e.high - e.low for e in estimates), (band["high"] - band["low"]).mean()]

    assert (np.array(widths(grouped)) > 1.3 * np.array(widths(by_rows))).all()


@pytest.mark.slow
@pytest.mark.parametrize("world", DEPENDENT, ids=lambda world: f"{world.name}, {world.unlabeled}")
def test_intervals_hold_with_no_setting(world):
    methods = ["logistic"] if world.unlabeled else ["gauss_dd"]
    # Over 20 searches, an interval that holds 90% of the time does so 15 times or more, 99 in 100.
    assert coverage(world, 20, methods=methods, n_jobs=1).min() >= 0.75
