from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

import occ_core as occ
from occ_core.data.dataset import Dataset
from occ_core.numerics import single_precision
from occ_core.searching import sampling
from occ_core.searching.plan import make_plan
from occ_core.searching.result import SearchResult
from occ_core.searching.run import assemble, run_plan
from occ_core.searching.settings import Settings
from occ_core.store.results import result_from, result_state

REFERENCE = Path(__file__).parents[1] / "reference" / "oneclass"


def blobs(positives=60, unlabeled=300, seed=0):
    rng = np.random.default_rng(seed)
    y = np.repeat([1, 0], [positives, unlabeled])
    truth = (y == 1) | (rng.random(len(y)) < 0.2)
    X = rng.normal(size=(len(y), 3)) + truth[:, None] * [4, 1, 0]
    return pd.DataFrame(X * [1, 100, 0.01], columns=["signal", "weak", "noise"]), y, truth


@pytest.fixture(scope="module")
def result():
    return occ.search(*blobs()[:2])


def test_the_oneclass_preset_reproduces_the_notebook():
    train = pd.read_csv(REFERENCE / "train.csv")
    found = occ.search(
        train[["x1", "x2"]], train["label"] == "pos", preset="oneclass", folds=train["fold"]
    )
    models = pd.read_csv(REFERENCE / "biased_svm_models.csv")
    expected = pd.read_csv(REFERENCE / "biased_svm_scores.csv.gz", index_col=0).to_numpy()
    np.testing.assert_allclose(
        found.models[["gamma", "c_unlabeled", "c_multiplier"]],
        models[["sigma", "cNeg", "cMultiplier"]],
    )
    error = (np.abs(found.scores - expected) / (1 + np.abs(expected))).max(axis=1)
    assert (np.quantile(error, [0.5, 0.9, 1]) <= [0.003, 0.02, 0.2]).all()
    assert len(found.candidates()) == 12_600
    assert (found.recommend().model, found.recommend().threshold) == (91, 0)


def test_columns_are_prepared_inside_each_fold():
    X, y, _ = blobs()
    folds = np.arange(len(y)) % 3
    grid = {"biased_svm": {"gamma": [0.5], "c_unlabeled": [1.0], "c_multiplier": [4.0]}}
    scores = occ.search(X, y, folds=folds, grid=grid).scores[0]
    for fold in range(3):
        train = folds != fold
        scaled = (X - X[train].mean()) / X[train].std()
        peer = SVC(gamma=0.5, class_weight={1: 4}).fit(scaled[train], y[train])
        np.testing.assert_allclose(
            scores[~train], peer.decision_function(scaled[~train]), atol=0.01
        )


def test_one_seed_gives_one_result_for_any_number_of_workers(result):
    X, y, _ = blobs()
    for n_jobs in (1, 3):
        np.testing.assert_array_equal(occ.search(X, y, n_jobs=n_jobs).scores, result.scores)
    assert not np.array_equal(
        occ.search(X, y, preset="quick", random_state=1).matrix.folds, result.matrix.folds
    )


def test_folds_are_stratified_and_progress_reaches_one():
    shares = []
    found = occ.search(*blobs()[:2], methods=["gauss_dd"], folds=6, progress=shares.append)
    assert np.bincount(found.matrix.folds[found.dataset.y[found.rows] == 1]).tolist() == [10] * 6
    assert np.bincount(found.matrix.folds[found.dataset.y[found.rows] == 0]).tolist() == [50] * 6
    assert shares == sorted(shares) and shares[-1] == 1


def test_failing_models_are_listed_and_the_rest_go_on():
    grid = {"pca_dd": {"n_components": [1, 50]}, "ocsvm": {"nu": [0.1, 7]}}
    found = occ.search(*blobs()[:2], grid=grid)
    assert found.models["method"].tolist() == ["pca_dd", "ocsvm"]
    reasons = found.failures.set_index("method")["reason"]
    assert "nu must be" in reasons["ocsvm"]
    assert "column" in reasons["pca_dd"]
    assert np.isfinite(found.scores).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "best"}, "no preset"),
        ({"methods": ["svm"]}, "no method"),
        ({"methods": []}, "at least one"),
        ({"grid": {"knndd": {"kk": [1]}}}, "no parameter"),
        ({"grid": {"knndd": {"k": []}}}, "empty"),
        ({"grid": {"ocsvm": {"nu": range(10**4), "gamma": range(10**4)}}}, "limit"),
        ({"grid": {"pca_dd": {"n_components": [50]}}}, "No model could be fitted"),
        ({"folds": 1}, "folds"),
        ({"n_jobs": 0}, "jobs"),
        ({"reserve": 59}, "after reserving"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(occ.OccError, match=message):
        occ.search(*blobs()[:2], **options)


def test_the_recommended_model_finds_new_positives(result):
    X, _, truth = blobs(0, 3000, seed=1)
    choice = result.recommend()
    model = result.fit(choice)
    real = occ.evaluate(model.score_samples(X), truth, model.threshold)
    assert real.f1 > 0.88
    assert choice.share.low < 0.2 < choice.share.high
    assert set(model.predict(X)) == {1, -1}
    assert real.beside(choice).loc["Recall (TPR)", "true"] == real.recall


def test_an_ensemble_is_a_model_like_any_other(result, tmp_path):
    number = int(result.models.index[result.models["method"] == "ensemble"][0])
    assert len(result.members(number)) > 1
    assert set(result.front([number])["model"]) == {number}
    model = result.fit(result.choose(number))
    model.save(tmp_path / "blend.occ")
    X = blobs(seed=2)[0]
    np.testing.assert_array_equal(
        occ.load(tmp_path / "blend.occ").score_samples(X), model.score_samples(X)
    )


def test_a_one_class_models_own_threshold_comes_from_the_search():
    found = occ.search(*blobs(200)[:2], grid={"parzen_dd": {"h": [0.1], "fracrej": [0.1, 0.3]}})
    np.testing.assert_allclose(found.models["tpr"], [0.9, 0.7], atol=0.01)


def test_searched_rows_are_scored_by_models_that_did_not_see_them(result):
    choice = result.recommend()
    scored = result.scored(choice)
    np.testing.assert_array_equal(scored["score"], result.scores[choice.model])
    assert scored["accepted"][result.dataset.y[result.rows] == 0].mean() == choice.ppp


def test_a_large_table_is_sampled_and_every_row_is_still_scored(monkeypatch):
    monkeypatch.setattr(sampling, "MAX_CELLS", 1)
    X, y, truth = blobs(100, 6000)
    found = occ.search(X, y, methods=["logistic"])
    assert (found.dataset.y[found.rows] == 1).sum() == 100 and found.scores.shape[
        1
    ] == sampling.MIN_ROWS
    assert any("sample" in note for note in found.notes)
    right = found.scored(found.recommend())["accepted"] == truth
    unseen = np.delete(right, found.rows)
    assert unseen.mean() == pytest.approx(right[found.rows].mean(), abs=0.02)
    assert unseen.mean() > 0.9


def test_importance_finds_the_telling_column(result):
    importance = result.importance(result.recommend()).set_index("column")["importance"]
    assert importance.index[0] == "signal"
    assert importance["signal"] > 0.2 > 0.03 > abs(importance["noise"])


def test_extending_past_the_grids_edge_keeps_what_was_computed():
    X, y, _ = blobs()
    first = occ.search(X, y, grid={"parzen_dd": {"h": [9.0, 27.0]}})
    (edge,) = first.edges()
    assert (edge.parameter, edge.side) == ("h", "lowest")
    extended = first.extend(edge.grid)
    assert extended.models["h"].tolist() == [9, 27, 3, 1]
    whole = occ.search(X, y, grid={"parzen_dd": {"h": extended.models["h"]}})
    np.testing.assert_allclose(extended.scores, whole.scores)
    assert first.refined_grid() == {"parzen_dd": {"h": [9, 15.6]}}
    with pytest.raises(occ.OccError, match="tried already"):
        extended.extend(edge.grid)


def test_a_stopped_search_keeps_its_whole_models():
    X, y, _ = blobs()
    plan = make_plan(Dataset.from_arrays(X, y), Settings(methods=["knndd", "logistic"]))
    done = {task.key: outcome for task, outcome in run_plan(plan)}
    del done[next(task.key for task in plan.tasks if task.specs[0].method == "knndd")]
    partial = SearchResult(assemble(plan, done))
    assert set(partial.models["method"]) == {"logistic"}
    assert "unfinished" in partial.notes[-1]
    assert len(list(run_plan(plan, done=done))) == 1


def test_a_result_survives_its_state(result):
    again = result_from(result.dataset, result_state(result.record))
    assert again.recommend() == result.recommend()
    pd.testing.assert_frame_equal(again.models, result.models)


def test_reserved_positives_stay_out_of_the_search_and_back_a_guarantee():
    X, y, _ = blobs(120)
    found = occ.search(X, y, methods=["gauss_dd"], reserve=40)
    assert (found.dataset.y[found.rows] == 1).sum() == 80
    assert not set(found.rows) & set(found.record.sample.reserved)
    choice = found.recommend()
    promise = found.guarantee(choice, recall=0.9)
    fresh = found.fit(choice).score_samples(blobs(3000, 0, seed=3)[0])
    assert (fresh >= promise.threshold).mean() >= 0.9
    assert found.guarantee(choice, recall=0.99).threshold is None
    assert "299" in found.guarantee(choice, recall=0.99).sentence


def test_a_reserved_positive_takes_its_group_with_it():
    X, y, _ = blobs(120)
    groups = np.arange(len(y)) % 60
    found = occ.search(X, y, methods=["gauss_dd"], groups=groups, reserve=30)
    reserved = groups[found.record.sample.reserved]
    assert len(set(reserved)) == 30
    assert not set(reserved) & set(groups[found.rows])


def test_positives_alone_are_set_against_artificial_outliers():
    X = blobs(200, 0)[0]
    found = occ.search(X, grid={"parzen_dd": {"h": [0.03, 1.0]}})
    choice = found.recommend()
    assert found.matrix.consistent.tolist() == [False, True]
    assert found.scores.shape == (2, 200)
    assert (choice.model, choice.background, choice.positive_share) == (1, "artificial", None)
    fresh = found.fit(choice).predict(blobs(3000, 0, seed=4)[0])
    assert 0.85 < (fresh == 1).mean() < 0.95
    assert set(occ.search(X).models["method"]) <= {
        name for name, method in occ.METHODS.items() if method.kind == "one-class"
    }
    with pytest.raises(occ.OccError, match="needs unlabeled rows"):
        found.recommend("precision")


def test_known_negatives_reach_the_methods_that_use_them():
    X, y, truth = blobs()
    known = np.where(~truth & (np.arange(len(y)) % 2 == 0), -1, y)
    grid = {"svdd": {"sigma": [5.0], "fracrej_outlier": [0.01]}, "gauss_dd": {}}
    folds = np.arange(len(y)) % 5
    without, with_them = (occ.search(X, v, grid=grid, folds=folds).scores for v in (y, known))
    assert not np.allclose(with_them[0], without[0])
    np.testing.assert_allclose(with_them[1], without[1])


def test_known_negatives_alone_take_the_place_of_unlabeled_rows():
    X, _, truth = blobs()
    choice = occ.search(X, np.where(truth, 1, -1), preset="quick").recommend()
    assert (choice.background, choice.positive_share) == ("negatives", None)
    assert choice.tpr > 0.9 and choice.ppp < 0.05


def test_dissimilarities_to_held_out_rows_are_not_used():
    X, y, _ = blobs(40, 60)
    table = cdist(X / X.std(), X / X.std())
    folds = np.arange(len(y)) % 4
    found = occ.search(table, y, folds=folds, dissimilarities=True, ensembles=False)
    assert set(found.models["method"]) == {"dlpdd"}
    assert found.models["puAuc"].max() > 0.8
    table[:, folds == 0] = np.random.default_rng(0).random((len(y), 25))
    spoiled = occ.search(table, y, folds=folds, dissimilarities=True, ensembles=False)
    np.testing.assert_allclose(spoiled.scores[:, folds == 0], found.scores[:, folds == 0])
    assert found.fit().predict(table).shape == (100,)


def test_findings_name_what_cannot_support_a_choice(result):
    def kinds(X, y):
        return {f.kind: f.text for f in occ.search(X, y, preset="quick").findings}

    X, y, _ = blobs()
    assert not result.findings
    assert "chance" in kinds(X, np.random.default_rng(0).permutation(y))
    assert "few_positives" in kinds(*blobs(7)[:2])
    assert "batch" in kinds(X.assign(batch=y + X["noise"]), y)["giveaway"]


def test_copies_of_a_reserved_positive_leave_the_search_with_it():
    X, y, _ = blobs(80)
    tripled = np.r_[np.arange(len(y)), np.tile(np.arange(80), 2)]
    found = occ.search(X.iloc[tripled], y[tripled], methods=["gauss_dd"], reserve=29)
    reserved = set(tripled[found.record.sample.reserved])
    assert len(reserved) == 29
    assert not reserved & set(tripled[found.rows])


def test_a_row_of_nothing_but_gaps_is_never_accepted():
    X, y, _ = blobs()
    X.iloc[-1], X.iloc[-2, 0] = [np.nan, -9999, np.inf], np.nan
    found = occ.search(X, y, methods=["logistic"])
    everything = found.choose(0, -1e9)
    assert found.scored(everything)["accepted"].tolist()[-3:] == [1, 1, 0]
    assert found.fit(everything).predict(X).tolist()[-3:] == [1, 1, -1]


def test_unlabeled_rows_that_are_all_negative_are_noticed():
    X, _, truth = blobs(150, 600)
    X["signal"] -= 1.5 * truth
    found = occ.search(X, truth, preset="quick")
    assert [finding.kind for finding in found.findings] == ["few_hidden"]


def test_svms_scored_together_score_as_they_do_alone(monkeypatch):
    X, y, _ = blobs()
    X = np.ascontiguousarray(X / X.std())
    settings = [(0.3, 1.0), (2.0, 0.1), (0.3, 10.0)]
    svms = [occ.make("biased_svm", gamma=g, c_unlabeled=c).fit(X, y) for g, c in settings]
    fast = svms[0].score_fitted(svms, X)
    monkeypatch.setattr(single_precision, "_MOST_COLUMNS", 0)  # so sums are in double precision
    alone = [svm.score_samples(X) for svm in svms]
    np.testing.assert_allclose(svms[0].score_fitted(svms, X), alone, atol=1e-9)
    np.testing.assert_allclose(fast, alone, atol=1e-4)
