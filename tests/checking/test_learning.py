"""Learning from the answers."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import ConstantKernel, Matern
from sklearn.metrics import f1_score, roc_auc_score

import occ_core as occ
from occ_core.checking import teaching
from occ_core.data.folds import assign_folds
from occ_core.searching.learning import FOLDS
from occ_core.searching.presets import PRESETS
from occ_core.store.results import result_from, result_state
from tests.checking.kinds import GRID, answer, case, checked, holds, list_f1, table, true_figures


@pytest.fixture(scope="module")
def better():
    result, _, _, truth = case()
    return checked(result, truth).learn()


def test_learning_finds_the_other_kind(better):
    result, _, _, truth = case()
    assert list_f1(better, truth) > list_f1(result, truth) + 0.1
    assert better.best == len(result.models)
    assert np.array_equal(better.scores[:-1], result.scores)
    assert len(better.review().answers) == 100
    assert (
        better.importance(better.recommend()).set_index("column")["importance"].idxmax() == "size"
    )


def test_no_answer_moves_a_score_in_its_own_fold(better):
    result, folds = case().result, assign_folds(better.dataset, FOLDS, 0)[0]
    flipped = [
        replace(each, verdict=-each.verdict) if folds[each.row] == 0 else each
        for each in better.answers
    ]
    other = result.with_answers(flipped).review().learn()
    assert np.array_equal(other.scores[-1, folds == 0], better.scores[-1, folds == 0])
    assert not np.allclose(other.scores[-1, folds == 1], better.scores[-1, folds == 1])


def test_the_saved_model_does_on_new_rows_at_least_what_was_measured(better, tmp_path):
    choice, (X_new, _, truth) = better.recommend(), table(seed=1, rows=4000)
    model = better.fit(choice)
    model.save(tmp_path / "learned.occ")
    applied = occ.load(tmp_path / "learned.occ").apply(X_new)
    assert applied.equals(model.apply(X_new))
    measured, f1 = better.review().measure(choice).f1, f1_score(truth, applied["accepted"])
    assert f1 >= measured.low  # it can be higher: the saved model learned from every answer
    before = case().result.fit().apply(X_new)
    assert f1 > f1_score(truth, before["accepted"])
    # The gain is judged over all thresholds, since 100 answers place the cut only roughly.
    assert roc_auc_score(truth, applied["score"]) > roc_auc_score(truth, before["score"]) + 0.1
    assert model.apply(X_new.head(0)).empty


def test_a_learned_result_is_stored_and_refits_the_same(better):
    X, choice = case().X, better.recommend()
    for copy in (
        result_from(better.dataset, result_state(better.record)),
        pickle.loads(pickle.dumps(better)),
    ):
        assert copy.recommend() == choice
        assert copy.fit(choice).apply(X).equals(better.fit(choice).apply(X))


def test_later_answers_measure_a_learned_model_without_changing_it(better):
    _, X, _, truth = case()
    review, choice = checked(better, truth, rounds=2), better.recommend()
    assert review.measure(choice).drawn == 150
    stored = result_from(better.dataset, result_state(review.result.record))
    assert np.array_equal(stored.fit(choice).score_samples(X), better.fit(choice).score_samples(X))
    again = review.learn().extend({"knndd": {"k": [9]}})
    assert again.recommend().params == {"base": case().result.best, "answers": 150}


def test_there_must_be_something_to_learn_from():
    review = case().result.review()
    review.answer(review.draw(5), [0] * 5)
    with pytest.raises(occ.OccError, match="nothing to learn"):
        review.learn()


def test_answers_serve_a_search_that_holds_only_a_sample(better, monkeypatch):
    _, X, y, truth = case()
    monkeypatch.setitem(PRESETS, "standard", replace(PRESETS["standard"], rows=800))
    sampled = occ.search(X, y, grid=GRID, folds=4).with_answers(better.answers)
    rows = [each.row for each in better.answers]
    assert len(np.setdiff1d(rows, sampled.rows)) > 20
    learned = checked(sampled, truth, rounds=2).learn()
    choice = learned.recommend()
    assert learned.scored(choice)["accepted"].iloc[rows].tolist() == truth[rows].tolist()
    assert all(holds(learned.review().measure(choice), true_figures(learned, choice, truth)))
    assert list_f1(learned, truth) > list_f1(case().result, truth) + 0.05


@pytest.mark.slow
def test_rounds_of_only_the_top_of_the_list_do_not_shrink_it():
    result, _, y, truth = case()
    before, free = list_f1(result, truth), y == 0
    for _ in range(10):
        rows = np.argsort(np.where(free, -result.scores[result.best], np.inf))[:15]
        review, free[rows] = result.review(), False
        answer(review, rows, truth)
        result = review.learn()
    assert list_f1(result, truth) > before
    assert result.share.low <= truth[y == 0].mean() <= result.share.high


def test_the_shifts_are_scikit_learns_gaussian_process():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 3))
    positive = rng.random(80) < expit(2 * X[:, 0])
    rate, shifts, level = teaching.fit_shifts(X, positive * 1.0, np.ones(80), np.zeros(80))
    fading = Matern(1 / rate, nu=0.5)
    kernel = teaching.SHIFT_VARIANCE * fading + ConstantKernel(teaching.LEVEL_VARIANCE)
    theirs = GaussianProcessClassifier(kernel, optimizer=None).fit(X, positive)
    assert expit(fading(X) @ shifts + level) == pytest.approx(theirs.base_estimator_.pi_, abs=1e-3)
