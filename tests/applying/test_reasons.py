import io
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import occ_core as occ
from occ_core import figures
from occ_core.applying import reasons
from occ_core.applying.reason_tables import reasons_of_row, with_reasons
from occ_core.applying.responses import responses_of
from occ_core.applying.timeline import timeline_of
from occ_core.applying.verdicts import verdicts
from tests.scenes import MARKUP
from tests.store.make_model_files import FOLDER, NAMES


@pytest.fixture(scope="module")
def plots():
    """Positives lie deep and mostly on peat. Three columns are noise."""
    rng = np.random.default_rng(0)
    y = np.repeat([1, 0], [120, 480])
    truth = (y > 0) | (rng.random(600) < 0.2)
    X = pd.DataFrame(rng.normal(size=(600, 4)), columns=["depth", MARKUP, "b", "c"])
    X["depth"] += 4 * truth
    X["soil"] = np.where(rng.random(600) < 0.2 + 0.5 * truth, "peat", rng.choice([*"xy"], 600))
    return X, y, occ.search(X, y, preset="quick").fit()


def exact_shapley(model, X):
    """By the definition: every order of the columns, against every reference row."""
    rows, others = model.encoder.transform(X), model.reference.rows
    sources, values = np.array(model.encoder.sources), pd.DataFrame(0.0, X.index, X.columns)
    worth = {}

    def mean_score(names):
        if (key := frozenset(names)) not in worth:
            mixed = np.where(np.isin(sources, list(names)), rows[:, None], others)
            worth[key] = model.score_encoded(np.concatenate(mixed)).reshape(len(rows), -1).mean(1)
        return worth[key]

    orders = list(permutations(X.columns))
    for order in orders:
        for place, name in enumerate(order):
            values[name] += mean_score(order[: place + 1]) - mean_score(order[:place])
    return values / len(orders)


def test_contributions_are_shapley_values_and_estimates_come_close(plots, monkeypatch):
    X, _, model = plots
    rows = X[::30]
    exact = exact_shapley(model, rows)
    pd.testing.assert_frame_equal(model.explain(rows), exact, atol=1e-9)
    monkeypatch.setattr(reasons, "MIXTURES", 10)  # one order and its reverse, as for a wide table
    estimated = model.explain(rows)
    assert np.linalg.norm(estimated - exact) < 0.05 * np.linalg.norm(exact)
    pd.testing.assert_frame_equal(model.explain(rows[3:5]), estimated[3:5])


@pytest.mark.parametrize("name", NAMES)
def test_every_method_explains_and_the_reasons_add_up_to_the_score(name):
    model = occ.load(FOLDER / f"{name}.occ")
    rows = occ.read_table(FOLDER / "rows.csv").frame[:4]
    added = model.explain(rows)
    assert added.columns.tolist() == model.features
    baseline = model.score_encoded(model.reference.rows).mean()
    np.testing.assert_allclose(added.sum(axis=1) + baseline, model.score_samples(rows), atol=1e-6)


def test_a_planted_cause_comes_first_among_correlated_columns():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(700, 8)).repeat(2, axis=1)
    X += rng.normal(size=X.shape) * np.tile([0.01, 0.01, 1, 1], 4)
    model = occ.search(X[:500], preset="quick").fit()
    causes = rng.integers(16, size=200)
    faulty = X[500:] + 6 * np.eye(16)[causes] * X.std(axis=0)
    assert np.mean(model.explain(faulty).to_numpy().argmin(axis=1) == causes) >= 0.95


def test_a_copy_of_the_cause_hides_neither_of_them(plots):
    X, y, _ = plots
    X = X.assign(feet=X["depth"] * 3.28)
    added = occ.search(X, y, methods=["boosted_trees"], folds=3).fit().explain(X[:100])
    assert set(added.mean().nlargest(2).index) == {"depth", "feet"}
    np.testing.assert_allclose(added["depth"], added["feet"], atol=1e-6)


def test_reasons_are_told_in_the_users_names_and_units(plots):
    X, _, model = plots
    model.save(file := io.BytesIO())
    model = occ.load(file.getvalue())
    rows = X[:3].assign(depth=[4.5, -1.25, np.nan], soil=["peat", "x", None])
    rows.iloc[2] = np.nan
    told = reasons_of_row(model, rows[:1]).set_index("column")
    assert (told.index[0], told["value"]["depth"]) == ("depth", "4.5")
    assert told["usual"]["soil"].startswith("peat (")
    low, high = map(float, told["usual"]["depth"].split(" to "))
    assert np.mean(X["depth"][:120].between(low, high)) == pytest.approx(0.9, abs=0.03)
    assert "<img" not in figures.reasons_figure(told.reset_index()).to_json().replace(
        "\\u003c", "<"
    )
    top = with_reasons(model.apply(rows), model, rows, 2)["reason_1"]
    assert top[0].startswith("depth is 4.5 (+") and top[1].startswith("depth is -1.25 (-")
    assert pd.isna(top[2]) and reasons_of_row(model, rows[2:]).empty


def test_response_curves_follow_the_truth(plots):
    X, y, model = plots
    responses = {each.column: each for each in responses_of(model, X, y)}
    depth, soil = responses["depth"], responses["soil"]
    assert next(iter(responses)) == "depth"
    assert np.interp(0, depth.values, depth.score) < model.threshold
    assert np.interp(4, depth.values, depth.score) > model.threshold
    assert depth.positives @ depth.values == pytest.approx(X["depth"][y > 0].mean(), abs=0.1)
    assert soil.values[soil.score.argmax()] == "peat"
    assert len(figures.response_figures([*responses.values()], 0.0, "Unlabeled rows")) == 5


def test_with_positives_alone_importance_says_where_a_change_is_noticed():
    rng = np.random.default_rng(2)
    X = pd.DataFrame(rng.normal(size=(400, 6)), columns=[*"abcdef"])
    X["b"] = X["a"] + 0.1 * X["b"]
    result = occ.search(X, methods=["gauss_dd"])
    importance = result.importance(result.recommend()).set_index("column")["importance"]
    assert set(importance.index[:2]) == {"a", "b"}
    assert importance.iloc[1] > 0.9 > importance.iloc[2] > importance.iloc[-1] > 0.2


def test_runs_of_alarms_are_found_in_time_order():
    scores = np.array([1, -1, -1, -1, 1, -1, 1, -1, -1, 9, -1, -1], float)
    status = np.array([0] * 9 + [1, 0, 0])
    order = np.random.default_rng(3).permutation(12)
    timeline = timeline_of(verdicts(scores[order], status[order], 0, -5, None), order, 0, False)
    assert timeline.times.to_numpy()[timeline.runs].tolist() == [[1, 3], [7, 11]]
    assert len(figures.timeline_figure(timeline, "Row").layout.shapes) == 3
