"""The label and the features are chosen alone only where that is safe."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from occ_core.data.dataset import Dataset
from occ_core.data.encoding import Encoder
from occ_core.data.gaps import with_gaps
from occ_core.errors import OccError
from tests.data.tables import asked, dataset_of, file_of, plots

rng = np.random.default_rng(1)
PLOTS = plots(600).drop(columns="plot")
POSITIVE = PLOTS["label"].to_numpy() == 1
BARE, COIN = PLOTS[["a", "b"]], rng.integers(0, 2, 600)
MARK = np.where(rng.random(600) < 0.1, "x", None)


@pytest.mark.parametrize(
    ("columns", "named"),
    [
        ({"cloud": MARK, "wetland": PLOTS["label"]}, "'wetland', 'cloud'"),
        ({"PA": COIN, "fraud": PLOTS["label"]}, "'PA', 'fraud'"),
        ({"outcome": COIN, "fraud": PLOTS["label"]}, "'outcome', 'fraud'"),
        ({"juvenile": MARK}, "'juvenile', which holds 'x'"),
        ({"class": COIN, "presence": PLOTS["label"]}, "'presence', 'class'"),
    ],
)
def test_a_label_in_doubt_is_asked_about(columns, named):
    with asked(named, "label", "positives_only"):
        dataset_of(BARE.assign(**columns))


@pytest.mark.parametrize(
    "columns",
    [
        {"cloud": MARK, "class": PLOTS["label"]},
        {"PA": PLOTS["label"]},
        {"wet": COIN, "y": PLOTS["label"]},
        {"checked": np.where(POSITIVE, "pos", None)},
    ],
)
def test_a_label_beyond_doubt_is_taken(columns):
    assert dataset_of(BARE.assign(**columns)).y.tolist() == PLOTS["label"].tolist()


def test_a_positive_value_that_several_columns_hold_picks_none():
    frame = BARE.assign(x=np.arange(600) % 25, y=np.arange(600) // 25, wetland=PLOTS["label"])
    with asked("could be 'wetland', ", "label", "positives_only"):
        dataset_of(frame, positive=("1",))


def test_a_remark_in_the_file_of_positives_does_not_take_over():
    found = BARE[:100].assign(**{"flowers present": np.resize(["yes", "no"], 100)})
    with asked("'flowers present'.*every row of the first file", "label", "positives_only"):
        dataset_of(found, BARE[100:])
    assert dataset_of(found, BARE[100:], positives_only=True).positives == 100
    assert dataset_of(found, BARE[100:], label="flowers present").positives == 50


@pytest.mark.parametrize("others", [{"species": "background"}, {}])
def test_two_species_are_not_merged(others):
    found = BARE[:100].assign(species=["sloth"] * 60 + ["mouse"] * 40)
    with asked(r"'sloth' \(60 rows\), 'mouse' \(40 rows\)", "label", "positives_only"):
        dataset_of(found, BARE[100:].assign(**others))
    assert dataset_of(found, BARE[100:].assign(**others), positive=("sloth",)).positives == 60
    assert dataset_of(found[:60], BARE[100:].assign(**others)).positives == 60


def test_a_predictor_that_names_the_positive_class_is_not_dropped_unasked():
    biome = np.where(POSITIVE | (rng.random(600) < 0.4), "forest", "grass")
    frame = BARE.assign(cover=np.where(POSITIVE, "forest", None), biome=biome)
    with asked("also 'forest' in 'biome'", "truth", "keep"):
        dataset_of(frame, label="cover")
    assert "biome" in dataset_of(frame, label="cover", keep=("biome",)).features
    assert "biome" not in dataset_of(frame, label="cover", truth="biome").features


PREDICTORS = {
    "income": rng.lognormal(10.5, 0.6, 600).round() + 20_000 * POSITIVE,
    "water_present": (POSITIVE | (rng.random(600) < 0.3)).astype(int),
    "soil_class": np.where(POSITIVE | (rng.random(600) < 0.3), "peat", "sand"),
    "soil_type_id": rng.integers(1, 40, 600),
    "geology_id": rng.choice(["A", "B", "C"], 600),
    "luminosity": 10 ** rng.normal(44, 0.5, 600),
    "mass": 10 ** rng.normal(30, 0.5, 600),
    "day": np.datetime64("2020-01-01") + rng.permutation(2000)[:600].astype("m8[D]"),
}
NO_PREDICTORS = {
    "n": np.arange(600),
    "barcode": rng.integers(10**11, 10**12, 600),
    "tree_tag": rng.integers(10**5, 10**6, 600),
    "sample_no": np.r_[1000:1599, 1200],
    "accession": rng.integers(0, 10**7, 600),
    "taken_from": np.where(POSITIVE | (np.arange(600) % 100 == 0), "gbif", "random"),
    "source": np.where(POSITIVE | (rng.random(600) < 0.08), "gbif", "random"),
}
EVERYTHING = PLOTS.assign(**PREDICTORS, **NO_PREDICTORS)


def test_predictors_stay_and_identifiers_and_leaks_are_named():
    dataset = dataset_of(EVERYTHING)
    assert set(dataset.left_out) == set(NO_PREDICTORS)
    assert all(repr(name) in " ".join(dataset.notes) for name in NO_PREDICTORS)
    assert dataset.X["soil_type_id"].dtype == "category"
    stars = dataset.X[["luminosity", "mass"]]
    np.testing.assert_array_equal(Encoder.fit(stars).transform(stars), stars)


def test_columns_that_are_only_suspect_stay_and_are_named():
    strong = np.where(POSITIVE | (rng.random(600) < 0.06), "a", "b")
    dataset = dataset_of(PLOTS.assign(zone=strong, ref=rng.permutation(9 * 10**6)[:600] + 10**6))
    assert not dataset.left_out
    assert [note[:5] for note in dataset.notes if "'zone'" in note or "'ref'" in note] == [
        "Kept,"
    ] * 2


def outcome(frame):
    try:
        dataset = dataset_of(frame)
    except OccError as error:
        return error.settings
    return set(dataset.features), dataset.left_out, dataset.roles.label


@settings(max_examples=40)
@given(st.data())
def test_sorting_rows_or_columns_never_changes_the_features(data):
    names = data.draw(st.lists(st.sampled_from(list(EVERYTHING)), min_size=2, unique=True))
    if data.draw(st.integers(0, 4)):
        names = list(dict.fromkeys([*names, "label"]))
    frame = EVERYTHING[names][: data.draw(st.sampled_from([40, 150, 600]))]
    keys = data.draw(st.lists(st.sampled_from(names), min_size=1, max_size=2, unique=True))
    rows = frame.sort_values(keys, ascending=data.draw(st.booleans()))
    assert outcome(rows[data.draw(st.permutations(names))]) == outcome(frame)


@pytest.mark.parametrize(
    ("code", "low", "high"),
    [(-9999, -6000, 0), (65535, 0, 60_000), (9999, 0, 7000), (-99, -60, 40), (-99, 0, 40)],
)
def test_a_spike_beyond_the_measurements_is_no_data(code, low, high):
    depth = np.where(np.arange(600) % 20 == 0, code, rng.integers(low, high, 600))
    dataset = dataset_of(PLOTS.assign(depth=depth))
    assert f"Read {code} as no data in 'depth'." in dataset.notes
    encoded = Encoder.fit(dataset.X[["depth"]]).transform(pd.DataFrame({"depth": [code, low + 5]}))
    assert encoded[:, 1].tolist() == [1, 0]


def test_a_spike_among_the_measurements_is_asked_about():
    frame = PLOTS.assign(depth=np.where(np.arange(600) % 9, rng.integers(-11_000, 0, 600), -9999))
    with asked("'depth' has -9999 in 67 rows", "missing", "keep"):
        dataset_of(frame)
    assert dataset_of(frame, keep=("depth",)).X["depth"][0] == -9999
    assert np.isnan(file_of(frame, missing=("-9999",)).table().frame["depth"][0])


def test_a_code_that_is_one_value_among_many_is_a_measurement():
    frame = PLOTS.assign(count=np.r_[9999, 999, rng.integers(0, 9000, 598)])
    assert not any("no data" in note for note in dataset_of(frame).notes)


def test_the_largest_of_many_whole_numbers_is_no_spike():
    values = np.random.default_rng(0).integers(-99, 1000, (20_000, 40)).astype(float)
    assert not np.isnan(with_gaps(values)).any()


def test_a_duration_in_a_frame_counts_hours():
    frame = BARE.assign(wait=pd.to_timedelta(rng.random(600).round(2) * 90, "h").round("s"))
    expected = frame["wait"] / pd.Timedelta(hours=1)
    np.testing.assert_allclose(Dataset.from_arrays(frame, POSITIVE).X["wait"], expected)
