import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from occ_core import OccError, figures
from occ_core.figures.thinning import one_per_cell
from tests.scenes import blobs


@pytest.fixture
def table():
    table = blobs(columns="abcd")
    table["kind"] = pd.Categorical(np.where(table["label"] == 1, "wet", "dry"))
    return table.drop(columns=["label", "truth"]), table["label"].to_numpy()


def test_components_are_those_of_scikit_learn(table):
    X, y = table
    plane = figures.plane_of(X[list("abcd")], y)
    pca = PCA(2).fit(scale(X[list("abcd")]))
    expected = pca.transform(scale(X[list("abcd")]))[plane.rows]
    np.testing.assert_allclose(np.abs(plane.points), np.abs(expected), atol=0.02)
    assert f"{pca.explained_variance_ratio_[0]:.0%}" in plane.axes[0].title


def test_the_component_slice_passes_through_the_positives(table):
    X, y = table
    plane = figures.plane_of(X[list("abcd")], y)
    row = plane.lift(plane.points[plane.labels > 0].mean(axis=0, keepdims=True)).iloc[0]
    np.testing.assert_allclose(row[list("abcd")].astype(float), X[list("abcd")][y > 0].mean())


def test_with_positives_alone_the_slice_holds_their_commonest_category(table):
    X, y = table
    assert figures.plane_of(X[y > 0]).lift(np.zeros((1, 2)))["kind"].tolist() == ["wet"]


@pytest.mark.parametrize("form", ["text", "zero or one", "no numbers"])
def test_the_overview_puts_rows_with_categories_on_their_own_side(form):
    rng = np.random.default_rng(0)
    wet = np.arange(600) < 200
    X = pd.DataFrame(rng.normal(size=(600, 3)), columns=list("abc"))
    if form == "no numbers":
        X = X.gt(0).map(str)
    for name, marks in {"soil": wet, "cover": wet ^ (rng.random(600) < 0.1)}.items():
        X[name] = marks.astype(float) if form == "zero or one" else np.where(marks, "bog", "dune")
    plane = figures.plane_of(X, np.arange(600) < 80)
    surface = figures.surface_of(plane, lambda rows: (rows["soil"] == X["soil"][0]).astype(float))
    across, up = (
        np.abs(axis - at[:, None]).argmin(axis=1)
        for axis, at in zip((surface.x, surface.y), plane.points.T, strict=True)
    )
    assert np.mean((surface.scores[up, across] > 0.5) == wet[plane.rows]) > 0.95


def test_a_pair_holds_the_other_columns_at_the_positives_median(table):
    X, y = table
    plane = figures.plane_of(X, y, ["c", "kind"])
    rows = plane.lift(np.array([[1.5, -0.2], [2.5, 7.0]]))
    assert list(rows) == list(X)
    assert rows[["c", "kind"]].to_numpy().tolist() == [[1.5, "dry"], [2.5, "wet"]]
    assert (rows["a"] == X["a"][y > 0].median()).all()


def test_a_surface_runs_along_x_within_each_row(table):
    plane = figures.plane_of(*table, ["a", "b"])
    surface = figures.surface_of(plane, lambda rows: rows["a"] + 100 * rows["b"])
    np.testing.assert_allclose(surface.scores, surface.x + 100 * surface.y[:, None])
    assert surface.crosses(0) and not surface.crosses(1e6)


def test_thinning_keeps_the_positives_and_says_so():
    X, y = np.random.default_rng(0).normal(size=(50_000, 2)), np.arange(50_000) < 80
    plane = figures.plane_of(X, y.astype(int))
    assert (plane.labels == 1).sum() == 80
    assert "1,580 of 50,000 rows" in plane.caption


def test_a_thinned_cloud_keeps_its_lone_points():
    x = np.r_[np.full(1000, 0.5), 1.0, 0.0]
    assert one_per_cell(x, x, 10).tolist() == [0, 1000, 1001]


def test_an_unknown_column_is_named(table):
    with pytest.raises(OccError, match="'nope'"):
        figures.plane_of(*table, ["a", "nope"])


@pytest.mark.parametrize("columns", [(), ("a", "b")])
def test_a_no_data_code_is_drawn_as_any_other_gap(table, columns):
    X, y = table
    coded, blank = (
        figures.plane_of(X.assign(a=X["a"].mask(X.index % 20 == 0, gap)), y, columns)
        for gap in (-9999.0, np.nan)
    )
    np.testing.assert_array_equal(coded.points, blank.points)
