"""Every way of scoring gives one answer, row for row."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import occ_core as occ
from occ_core.applying.preview import FlaggedSizes, ScoredPlaces
from occ_core.applying.scoring import score_table
from occ_core.applying.verdicts import COLUMNS
from occ_core.cli import main
from occ_core.reporting.report import report
from occ_core.reporting.summary import flagged_line
from occ_core.searching import sampling

METHODS = ["logistic", "extra_trees", "knndd"]


def untidy(rng, count):
    """Gaps, both kinds of no-data code, tied values, a category, and rows with nothing in them."""
    truth = rng.random(count) < 0.35
    table = pd.DataFrame(rng.normal(size=(count, 3)) + 2 * truth[:, None], columns=[*"abc"])
    table = table.round({"a": 3, "b": 0, "c": 1})
    table["soil"] = np.where(rng.random(count) < 0.3 + 0.4 * truth, "clay", "sand")
    table.loc[rng.random(count) < rng.choice([0, 0.2]), :] = [0.0, 0.0, 0.0, "sand"]
    for code in (np.nan, -9999, 255):
        table[[*"abc"]] = table[[*"abc"]].mask(rng.random((count, 3)) < 0.03, code)
    table.loc[rng.random(count) < 0.06, :] = [255, -9999, np.nan, None]
    return table, truth


@pytest.mark.parametrize("seed", range(6))
def test_library_command_line_counts_tests_and_report_agree(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(seed)
    table, truth = untidy(rng, 500)
    table["label"] = (truth & (rng.random(500) < 0.5)).astype(int)
    new, new_truth = untidy(rng, 200)
    table.to_csv("rows.csv", index=False)
    new.to_csv("new.csv", index=False)
    goal, value = [("balance", None), ("recall", 0.9), ("lowest", None)][seed % 3]
    search = ["search", "rows.csv", "--missing", "255", "--methods", ",".join(METHODS)]
    search += ["--goal", f"{goal}={value}" if value else goal, "--folds", "3"]
    assert main([*search, "--model", "m.occ", "--out", "own.csv"]) == 0
    assert main(["predict", "m.occ", "new.csv", "--out", "scored.csv"]) == 0

    source = occ.Source(occ.File.from_path("rows.csv", occ.ReadOptions(missing=("255",))))
    result = occ.search(source.dataset(), methods=METHODS, folds=3)
    choice = result.recommend(goal, value)
    own, model = result.scored(choice), result.fit(choice)
    assert_same(pd.read_csv("own.csv"), own)
    assert (
        own["status"].eq("too many gaps").equals(model.apply(table)["status"].eq("too many gaps"))
    )
    unlabeled = table["label"] == 0
    assert own["accepted"][unlabeled].mean() == pytest.approx(choice.ppp)
    assert own["accepted"][~unlabeled].mean() == pytest.approx(choice.tpr)
    line = flagged_line(result, choice)
    assert int(re.match(r"\d+", line)[0]) == own["accepted"][unlabeled].sum()

    applied = model.apply(new)
    assert_same(pd.read_csv("scored.csv"), applied)
    assert_same(score_table(model, "new.csv").verdicts, applied)
    assert_same(occ.load("m.occ").apply(new), applied)
    accepted = applied["accepted"].to_numpy(bool)
    np.testing.assert_array_equal(model.predict(new) > 0, accepted)
    np.testing.assert_array_equal(model.decision_function(new) >= 0, accepted)
    assert not accepted[new["soil"].isna()].any()

    evaluation = occ.evaluate(model.score_samples(new), new_truth, model.threshold)
    hits, false_alarms = (accepted & new_truth).sum(), (accepted & ~new_truth).sum()
    assert evaluation.confusion["accepted"].tolist() == [hits, false_alarms]
    if seed == 0:
        page = report(result, choice, evaluation=evaluation)
        assert line in page and f"<td>{hits}</td>" in page


def assert_same(found, expected):
    np.testing.assert_allclose(found[COLUMNS[:3]], expected[COLUMNS[:3]], rtol=1e-9)
    assert found["status"].tolist() == expected["status"].tolist()


def classes(rng, positives, unlabeled, columns=4):
    y = np.repeat([1, 0], [positives, unlabeled])
    X = rng.normal(size=(len(y), columns))
    X[:, 0] += 4 * ((y > 0) | (rng.random(len(y)) < 0.2))
    return pd.DataFrame(X).add_prefix("band "), y


def test_a_row_is_judged_by_the_columns_that_the_model_relies_on():
    X, y = classes(np.random.default_rng(0), 100, 400, columns=12)
    model, rows = occ.search(X, y, methods=["logistic"], folds=3).fit(), X[:50]
    only_signal = model.apply(rows[["band 0"]].reindex(columns=X.columns))
    assert (only_signal["status"] == "fine").all() and only_signal["accepted"].mean() > 0.8
    no_signal = model.apply(rows.assign(**{"band 0": np.nan}))
    assert (no_signal["status"] == "too many gaps").all() and not no_signal["accepted"].any()
    assert no_signal["probability"].isna().all()
    assert (model.apply(rows + 30)["status"] == "outside training data").all()


def test_gaps_that_training_had_are_ordinary_but_one_stray_row_excuses_no_others():
    X = pd.DataFrame(np.random.default_rng(1).normal(size=(400, 20))).add_prefix("sensor ")
    X.iloc[0, 1:] = np.nan
    X.iloc[1:100, :14] = np.nan
    model = occ.search(X, methods=["gauss_dd"], folds=3).fit()
    assert (model.apply(X)["status"] == "fine").all()
    nearly_blank = X[100:].copy()
    nearly_blank.iloc[:, :-1] = np.nan
    assert not model.apply(nearly_blank)["accepted"].any()


def test_scored_rows_keep_the_index_of_a_shuffled_table():
    X, y = classes(np.random.default_rng(2), 60, 200)
    X = X.assign(y=y).sample(frac=1, random_state=0).rename(index="plot {}".format)
    result = occ.search(X.drop(columns="y"), X["y"], methods=["logistic"], folds=3)
    for each in (result, result.extend({"knndd": {"k": [3]}})):
        joined = X.join(each.scored(each.choose(each.best)))
        assert joined["score"].corr(joined["band 0"]) > 0.9
    assert result.fit().apply(X).index.equals(X.index)


def test_the_order_of_columns_changes_nothing():
    X, y = classes(np.random.default_rng(3), 60, 200, columns=12)
    one, other = (occ.search(T, y, preset="quick") for T in (X, X[X.columns[::-1]]))
    np.testing.assert_array_equal(one.scores, other.scores)
    pd.testing.assert_frame_equal(one.fit().apply(X), other.fit().apply(X))
    by_position = other.fit().apply(X.to_numpy()[:, ::-1])
    pd.testing.assert_frame_equal(by_position, one.fit().apply(X))


@pytest.mark.parametrize(("goal", "value", "most"), [("rows", 100, 100), ("flagged", 0.05, 300)])
def test_a_limit_holds_for_all_rows_when_only_a_sample_is_searched(monkeypatch, goal, value, most):
    monkeypatch.setattr(sampling, "MAX_CELLS", 1)
    X, y = classes(np.random.default_rng(4), 100, 6000)
    result = occ.search(X, y, methods=["extra_trees"], folds=3)
    flagged = result.scored(result.recommend(goal, value))["accepted"][y == 0].sum()
    assert 0.95 * most <= flagged <= most


def test_with_positives_alone_the_probability_is_the_share_that_scores_lower():
    rng = np.random.default_rng(5)
    model = occ.search(rng.normal(size=(1000, 3)), methods=["gauss_dd"], folds=3).fit()
    model.save(file := io.BytesIO())
    fresh = occ.load(file.getvalue()).apply(rng.normal(size=(4000, 3)))
    np.testing.assert_allclose(fresh["probability"], fresh["score"].rank(pct=True), atol=0.05)
    assert "share of good rows" in model.probability_note


@pytest.mark.parametrize("others", [0, -1])
def test_the_probability_matches_the_share_of_positives(others):
    rng = np.random.default_rng(6)
    truth = rng.random(6000) < 0.3
    X = rng.normal(size=(6000, 2)) + 2.5 * truth[:, None] * [1, 0]
    y = np.where(truth & (rng.random(6000) < (1 if others else 0.3)), 1, others)
    result = occ.search(X, y, methods=["logistic"], folds=3)
    rows = y == 0 if others == 0 else slice(None)
    chance = result.scored(result.recommend())["probability"].to_numpy()[rows]
    gaps = pd.Series(chance - truth[rows]).groupby(chance // 0.25).mean()
    assert gaps.abs().max() < 0.1


def test_a_map_of_points_counts_checked_rows_by_their_answers():
    X, y = classes(np.random.default_rng(7), 60, 300)
    review = occ.search(X, y, methods=["logistic"], folds=3).review()
    ends = X["band 0"][y == 0].sort_values().index[[0, 1, -1]].tolist()
    review.answer(ends, [1, 1, -1])
    choice = review.result.recommend()
    scored = review.result.scored(choice)
    sizes = FlaggedSizes.of(ScoredPlaces.of_rows(scored, ends))
    assert sizes.flagged(choice.threshold) == scored["accepted"].sum()
    assert np.isfinite([*sizes.stops(choice.threshold)[0], *sizes.colour_range]).all()
