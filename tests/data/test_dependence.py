import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from occ_core.data.dataset import Dataset
from occ_core.data.source import Source
from occ_core.errors import OccError
from occ_core.searching.sampling import draw_sample
from occ_core.searching.settings import Settings
from tests.data.tables import dataset_of, file_of

ROWS = 600


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def independent(rng, rows=ROWS):
    """Correlated columns, in which the positives stand out."""
    label = (rng.random(rows) < 0.25).astype(int)
    a, b, c = rng.normal(size=(3, rows)) + 2 * label
    return pd.DataFrame({"a": a, "b": a + b / 10, "c": np.sin(2 * a) + c / 5, "label": label})


def series(rng, memory, rows=ROWS):
    noise = rng.normal(size=(rows, 3))
    return pd.DataFrame(lfilter([1], [1, -memory], noise, axis=0), columns=list("abc"))


def with_effects(frame, groups, rng):
    frame[list("abc")] += 2 * rng.normal(size=(groups.max() + 1, 3))[groups]
    return frame


def on_a_map(rng, reach, names=("lon", "lat"), rows=1500):
    points = rng.uniform(0, 40, (rows, 2))
    waves = np.cos(points @ rng.normal(size=(2, 60)) / reach + rng.uniform(0, 7, 60))
    frame = pd.DataFrame(waves.reshape(rows, 3, 20).sum(axis=2), columns=list("abc"))
    frame[list(names)] = points
    return frame.assign(label=(rng.random(rows) < 0.25).astype(int))


@pytest.mark.parametrize("keys", [[], ["label"], ["a"], ["label", "c"], ["kind"], ["kind", "a"]])
@pytest.mark.parametrize("rows", [80, ROWS, 9_000])
def test_sorted_tables_of_independent_rows_get_random_folds(rng, keys, rows):
    frame = independent(rng, rows)
    frame["kind"] = pd.qcut(frame["b"], 6, labels=list("uvwxyz")).astype(str)
    frame = frame.sort_values(keys)
    assert Dataset.from_arrays(frame.drop(columns="label"), frame["label"]).groups is None


def test_hidden_positives_first_and_rows_entered_twice_are_no_series(rng):
    X = rng.normal(size=(ROWS, 4)) + 3 * (np.arange(ROWS) < 250)[:, None]
    assert Dataset.from_arrays(X, np.arange(ROWS) < 100).groups is None
    assert Dataset.from_arrays(np.repeat(rng.normal(size=(200, 4)), 2, axis=0)).groups is None


@pytest.mark.parametrize("memory", [0.6, 0.9, 1.0])
def test_an_array_in_time_order_gets_blocks(rng, memory):
    dataset = Dataset.from_arrays(series(rng, memory).to_numpy())
    assert (np.diff(dataset.groups) >= 0).all()
    assert dataset.times.tolist() == list(range(ROWS))
    assert "far more alike" in dataset.fold_note


def test_blocks_grow_with_the_memory_and_the_reach(rng):
    short, long = (Dataset.from_arrays(series(rng, memory, 5000)) for memory in (0.6, 0.97))
    assert short.groups.max() > 5 * long.groups.max()
    fine, coarse = (dataset_of(on_a_map(rng, reach)) for reach in (0.2, 4))
    assert fine.groups.max() > 5 * coarse.groups.max()


def test_a_date_orders_a_shuffled_series_and_is_no_feature(rng):
    days = pd.date_range("2020-01-01", periods=ROWS)
    frame = series(rng, 0.9).assign(taken=days).sample(frac=1, random_state=0)
    dataset = dataset_of(frame)
    assert (dataset.roles.time, dataset.features) == ("taken", list("abc"))
    assert (np.diff(dataset.groups[np.argsort(dataset.times)]) >= 0).all()


def test_a_date_that_says_nothing_stays_a_feature(rng):
    born = np.datetime64("1960-01-01") + rng.integers(0, 9000, ROWS).astype("m8[D]")
    dataset = dataset_of(independent(rng).assign(born=born))
    assert dataset.groups is None
    assert "born" in dataset.features


@pytest.mark.parametrize(
    "names",
    [
        ("x", "y"),
        ("decimalLongitude", "decimalLatitude"),
        ("POINT_X", "POINT_Y"),
        ("east", "north"),
    ],
)
def test_coordinates_give_blocks_and_are_no_features(rng, names):
    frame = on_a_map(rng, 4, names)
    for dataset in (
        dataset_of(frame, label="label"),
        Dataset.from_arrays(frame.drop(columns="label"), frame["label"]),
    ):
        assert (dataset.roles.coordinates, dataset.features) == (names, list("abc"))
        assert 10 <= dataset.groups.max() < 100


def test_x_and_y_of_any_scale_are_coordinates_if_they_clump_or_neighbours_are_alike(rng):
    field = on_a_map(rng, 4, ("x", "y"))
    field[["x", "y"]] /= 40
    clumps = independent(rng)
    clumps[["x", "y"]] = rng.random((8, 2))[np.arange(ROWS) % 8] + rng.normal(0, 0.01, (ROWS, 2))
    for frame in (field, clumps):
        assert dataset_of(frame, label="label").roles.coordinates == ("x", "y")


def test_coordinates_are_features_on_request_or_when_alone(rng):
    frame = on_a_map(rng, 4)
    assert "lat" in dataset_of(frame, keep=("lon", "lat")).features
    assert dataset_of(frame[["lon", "lat", "label"]]).features == ["lon", "lat"]
    at_random = dataset_of(frame, folds_by="random")
    assert (at_random.groups, at_random.features) == (None, list("abc"))


@pytest.mark.parametrize("columns", ["xy", "xyc", "xyz"])
@pytest.mark.parametrize("scale", [1, 50])
def test_measurements_named_x_and_y_stay_features(rng, columns, scale):
    frame = independent(rng)
    frame["b"] = rng.normal(size=ROWS) + 3 * frame["label"]
    X = scale * frame.iloc[:, : len(columns)].set_axis(list(columns), axis=1)
    dataset = Dataset.from_arrays(X, frame["label"])
    assert (dataset.groups, dataset.features) == (None, list(columns))


def test_polygons_stay_whole_among_scattered_rows_with_missing_coordinates(rng):
    frame = on_a_map(rng, 1).assign(label=0)
    polygon = np.repeat(np.arange(8), 40)
    corners = rng.uniform(0, 40, (8, 2))
    frame.loc[:319, ["lon", "lat"]] = corners[polygon] + rng.uniform(0, 2, (320, 2))
    frame.loc[:319, "label"] = 1
    frame.loc[1495:, "lat"] = np.nan
    dataset = dataset_of(frame)
    assert (pd.Series(dataset.groups[:320]).groupby(polygon).nunique() == 1).all()
    assert "without coordinates (5)" in dataset.fold_note


@pytest.mark.parametrize(
    ("name", "form"), [("site", "Site {}"), ("PatientID", "{}"), ("tank", "T{}")]
)
def test_a_repeating_id_gives_groups_whatever_its_case(rng, name, form):
    groups = rng.integers(0, 8, ROWS)
    frame = with_effects(independent(rng), groups, rng)
    frame[name] = [
        form.format(g).lower() if g == row % 8 else form.format(g) for row, g in enumerate(groups)
    ]
    dataset = dataset_of(frame)
    assert (dataset.roles.group, dataset.features) == (name, list("abc"))
    assert dataset.groups.tolist() == pd.factorize(groups)[0].tolist()


def test_a_category_is_no_group(rng):
    kinds = rng.integers(0, 4, ROWS)
    frame = with_effects(independent(rng), kinds, rng)
    dataset = dataset_of(frame.assign(contract=np.array(["day", "week", "month", "year"])[kinds]))
    assert dataset.groups is None
    assert "contract" in dataset.features


def test_a_site_that_only_the_file_of_positives_has(rng):
    positives = independent(rng, 120).drop(columns="label").assign(site=np.arange(120) % 6 + 1)
    dataset = dataset_of(positives, independent(rng).drop(columns="label"))
    assert "6 groups" in dataset.fold_note
    assert "without a group (600)" in dataset.fold_note


def test_sites_on_a_map_share_blocks_and_the_roles_found_give_the_same_again(rng):
    frame = on_a_map(rng, 4, rows=300).assign(site=np.arange(300)).loc[np.arange(900) % 300]
    frame["a"] += rng.normal(size=900) / 10
    dataset = dataset_of(frame)
    assert (dataset.roles.folds_by, dataset.features) == ("coordinates", list("abc"))
    again = Source(file_of(frame), roles=dataset.roles).dataset()
    assert again.groups.tolist() == dataset.groups.tolist()


def test_a_reserve_counts_groups_and_says_what_it_takes(rng):
    dataset = Dataset.from_arrays(rng.normal(size=(ROWS, 2)), groups=np.arange(ROWS) % 12)
    _, notes = draw_sample(dataset, Settings(reserve=4), 2)
    assert "12 groups" in notes[0]
    assert "takes 200 rows out of the search and leaves 400 of 600" in notes[-1]
    with pytest.raises(OccError, match="at most 10 can be reserved"):
        draw_sample(dataset, Settings(reserve=15), 2)


def test_evenly_spread_x_and_y_stay_if_only_they_tell_the_labels_apart(rng):
    X = pd.DataFrame(rng.uniform(0, 50, (ROWS, 3)), columns=list("xyc"))
    y = (X["x"] + X["y"] < 30) & (rng.random(ROWS) < 0.5)
    assert Dataset.from_arrays(X, y).features == list("xyc")


def test_a_category_of_many_kinds_is_pointed_to_but_stays_a_feature(rng):
    kinds = rng.integers(0, 20, ROWS)
    frame = with_effects(independent(rng), kinds, rng)
    dataset = dataset_of(frame.assign(trade=[chr(97 + kind) * 3 for kind in kinds]))
    assert dataset.groups is None
    assert "trade" in dataset.features
    assert "same 'trade' are alike" in dataset.fold_note


def test_positives_from_one_place_can_still_be_searched(rng):
    frame = on_a_map(rng, 4)
    frame.loc[frame["label"] == 1, ["lon", "lat"]] = 7.0
    dataset = dataset_of(frame)
    assert dataset.groups is None
    assert "too good for anywhere else" in dataset.fold_note
