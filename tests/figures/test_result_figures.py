import numpy as np
import pytest

import occ_core as occ
from occ_core import figures
from occ_core.figures.parameters import scalings
from occ_core.figures.scores import Scores
from occ_core.selection.parameters import varied_parameters
from tests.scenes import blobs, small_result, source_of


@pytest.fixture(scope="module")
def result():
    return small_result()


def trace(figure, name):
    return next(each for each in figure.data if each.name == name)


@pytest.mark.parametrize("pooled", [False, True])
@pytest.mark.parametrize("name", ["Pareto front", "Own thresholds", "Candidates"])
def test_every_point_lies_where_its_model_and_threshold_put_it(result, name, pooled):
    points = trace(figures.front_figure(figures.candidates_of(result, pooled=pooled)), name)
    model, threshold = np.transpose(points.customdata)
    accepted = result.scores[model.astype(int)] >= threshold[:, None]
    counted = accepted if pooled else accepted[:, result.dataset.y[result.rows] == 0]
    np.testing.assert_allclose(
        points.y, accepted[:, result.dataset.y[result.rows] == 1].mean(axis=1), atol=1e-6
    )
    np.testing.assert_allclose(points.x, counted.mean(axis=1), atol=1e-6)


def test_a_new_choice_changes_only_the_traces_marked_as_moving(result):
    candidates = figures.candidates_of(result)
    choices = [result.recommend("recall", recall) for recall in (0.5, 0.8)]
    first, second = (figures.front_figure(candidates, choice).to_dict() for choice in choices)
    changed = [new for old, new in zip(first["data"], second["data"], strict=True) if old != new]
    assert [(each["meta"], each["y"]) for each in changed] == [("moving", [choices[1].tpr])]


def test_precision_lines_follow_the_share(result):
    choice = result.recommend(positive_share=0.2)
    labels = figures.front_figure(figures.candidates_of(result), choice).layout.annotations
    levels = [label for label in labels if label.text.endswith("%")]
    assert levels
    for label in levels:
        assert f"{0.2 * label.y / label.x:.0%}" == label.text


def test_a_filter_limits_the_candidates(result):
    candidates = figures.candidates_of(result, [6, 7])
    assert {*candidates.cloud["model"], *candidates.front["model"]} <= {6, 7}
    assert candidates.own["model"].tolist() == [6, 7]


def test_every_stop_of_the_slider_counts_all_rows(result):
    choice = result.recommend()
    scores = figures.scores_of(result, choice.model)
    stops, place = scores.stops(choice.threshold, result.advisor.outlook(choice.model))
    assert stops["precision"][place] == pytest.approx(choice.precision.value)
    accepted = result.scores[choice.model] >= stops[["threshold"]].to_numpy()
    assert (stops["hits"] == accepted[:, result.dataset.y[result.rows] == 1].sum(axis=1)).all()
    assert (stops["flagged"] == accepted[:, result.dataset.y[result.rows] == 0].sum(axis=1)).all()
    assert stops["threshold"][place] == choice.threshold
    assert stops["threshold"].is_monotonic_increasing


@pytest.mark.parametrize(
    "others", [np.zeros(50), np.linspace(-1, 1, 50), -np.geomspace(1e12, 1, 50)]
)
@pytest.mark.parametrize("positives", [np.zeros(9), np.linspace(0, 1, 9)])
def test_the_histogram_loses_no_row(positives, others):
    edges, counts = Scores(positives, others, "unlabeled", 50, None).bins()
    assert counts.sum() == 50
    assert edges[0] < positives.min() <= positives.max() < edges[-1]


def test_a_long_tail_does_not_squeeze_the_positives():
    scores = Scores(np.linspace(0, 1, 9), -np.geomspace(1e12, 1, 50), "unlabeled", 50, None)
    assert scores.extent[0] > -20


def test_a_heat_map_cell_holds_its_best_model(result):
    assert varied_parameters(result.matrix, "biased_svm") == ["gamma", "c_unlabeled"]
    grid = figures.parameter_grid(result, "biased_svm", "gamma", metric="puAuc")
    best = result.models.groupby("gamma")["puAuc"].max()
    assert grid.x_values == ["0.02", "0.1", "0.5"]
    np.testing.assert_array_equal(grid.values[0], best)
    np.testing.assert_array_equal(result.models["puAuc"][grid.models[0].astype(int)], best)


def test_a_heat_map_can_keep_to_one_scaling():
    grid = [{"gamma": [0.1, 1.0]}, {"gamma": [0.2, 2.0], "scaling": ["rank"]}]
    result = occ.search(source_of(blobs()).dataset(), grid={"biased_svm": grid})
    values = {
        scaling: figures.parameter_grid(result, "biased_svm", "gamma", scaling=scaling).x_values
        for scaling in scalings(result, "biased_svm")
    }
    assert values == {"all": ["0.1", "1"], "rank": ["0.2", "2"]}
