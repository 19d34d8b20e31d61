"""Which columns become features, and how they are encoded."""

import io

import numpy as np
import pandas as pd
import pytest

from occ_core.archive import read_archive, write_archive
from occ_core.data.dataset import Dataset
from occ_core.data.encoding import COMMON_LEVELS, Encoder
from occ_core.data.roles import Roles
from occ_core.data.source import Source
from occ_core.errors import OccError
from tests.data.tables import dataset_of, file_of, survey, to_csv

rng = np.random.default_rng(0)
POSITIVE = np.arange(60) < 20
GIVEAWAYS = {
    "customerID": rng.integers(0, 10**9, 60),
    "patient_id": np.arange(60) * 7 % 61,
    "sample": rng.permutation(10**6)[:60],
    "name": [f"P{n:03d}" for n in range(60)],
    "padded": [f"{n:03d}" for n in range(60)],
    "n": np.arange(1, 61),
    "restarted": np.r_[1:21, 1:41],
    "shuffled": np.r_[rng.permutation(20), 20 + rng.permutation(40)],
    "filtered": np.cumsum(rng.integers(1, 900, 60)),
    "with_a_repeat": np.r_[0:177:3, 174],
    "sample_id": np.arange(60) // 7 + (np.arange(60) % 7 + 1) / 10,
    "timestamp": 1.7e9 + np.cumsum(np.linspace(0.5, 9, 60)),
    "t": np.arange(60) / 100,
    "logged": pd.date_range("2024-01-01", periods=60, freq="h"),
    "surveyed": np.where(POSITIVE, "2019-05-0", "2024-01-0") + rng.integers(1, 9, 60).astype(str),
    "origin": np.where(POSITIVE, "field", "random"),
    "flag": POSITIVE * 5,
    "height": np.where(POSITIVE, rng.random(60), np.nan),
    "coded": np.where(POSITIVE, rng.random(60), -9999),
    "truth": POSITIVE | (rng.random(60) < 0.2),
    "constant": 3.5,
    "empty": np.nan,
}
HONEST = {
    "humid": rng.integers(0, 100, 60),
    "lipid": rng.integers(0, 10**6, 60),
    "uv_index": rng.integers(0, 11, 60),
    "room_number": rng.integers(0, 9, 60),
    "sorted_depth": np.sort(rng.random(60)),
    "reaction_time": np.sin(np.arange(60)),
    "separating": POSITIVE + rng.random(60),
    "strong": np.where(POSITIVE | (rng.random(60) < 0.1), "a", "b"),
    "patchy": np.where(rng.random(60) < 0.7, np.nan, rng.random(60)),
}


@pytest.mark.parametrize("name", GIVEAWAYS)
def test_left_out_visibly(name):
    dataset = dataset_of(survey().assign(**{name: GIVEAWAYS[name]}))
    assert list(dataset.left_out) == [name]
    assert name not in dataset.features
    assert any(note.startswith("Left out") and name in note for note in dataset.notes)


def test_honest_columns_stay():
    assert dataset_of(survey().assign(**HONEST)).left_out == {}


def test_row_names_are_left_out_unless_kept():
    text = to_csv(survey().set_axis(rng.permutation(10**6)[:60]), index=True)
    assert list(dataset_of(text).left_out) == ["row name"]
    assert "row name" in dataset_of(text, keep=("row name",)).features


def test_nothing_but_an_identifier():
    with pytest.raises(OccError, match=r"No column is left.*'id'"):
        dataset_of(survey()[["label"]].assign(id=range(60)))


def test_a_frame_from_pandas_gives_the_same_as_its_file():
    text = to_csv(survey().assign(id=range(60)), na_rep=" ")
    frame = pd.read_csv(io.StringIO(text)).set_axis(range(100, 160))
    dataset = Dataset.from_arrays(frame.drop(columns="label"), frame["label"])
    pd.testing.assert_frame_equal(dataset.X, dataset_of(text).X)
    encoder = Encoder.fit(dataset.X)
    np.testing.assert_array_equal(encoder.transform(frame), encoder.transform(dataset.X))


def test_every_column_of_an_array_stays():
    X = np.column_stack([np.arange(60), np.ones(60), rng.random(60)])
    encoder = Encoder.fit(Dataset.from_arrays(X, POSITIVE).X)
    np.testing.assert_array_equal(encoder.transform(X), X)
    with pytest.raises(OccError, match="2 columns, but the model needs 3"):
        encoder.transform(X[:, :2])


@pytest.mark.parametrize(
    "gap", [np.nan, np.inf, -np.inf, -9999, -32768, -3.4028235e38, float(np.float32(-999.9))]
)
def test_gaps_are_filled_and_flagged(gap):
    frame = pd.DataFrame({"a": [1, gap, 2, 9], "b": [5.0, 6, 7, 8]})
    encoder = Encoder.fit(frame)
    assert encoder.transform(frame).tolist() == [[1, 5, 0], [2, 6, 1], [2, 7, 0], [9, 8, 0]]
    assert encoder.transform(np.array([[3, gap]])).tolist() == [[3, 6.5, 0]]
    assert (encoder.indicator.tolist(), encoder.sources) == ([False, False, True], ["a", "b", "a"])


def test_a_code_among_values_of_its_size_is_a_measurement():
    frame = pd.DataFrame({"depth": [-9999.0, -8200, -120]})
    np.testing.assert_array_equal(Encoder.fit(frame).transform(frame), frame)


def test_no_data_codes_are_mentioned():
    frame = survey()
    frame.loc[[5, 50], "depth"] = -9999
    assert "Read -9999 as no data in 'depth'." in dataset_of(frame).notes


def test_a_column_that_is_blank_in_the_training_rows():
    encoder = Encoder.fit(pd.DataFrame({"a": [np.nan, np.nan]}))
    assert np.isfinite(encoder.transform(np.array([[np.nan], [4.0]]))).all()


def test_levels_match_by_spelling_and_unseen_ones_match_nothing():
    encoder = Encoder.fit(pd.DataFrame({"kind": ["Aa", "Aa", "aa", "007", "oak", None]}))
    new = pd.DataFrame({"kind": ["aa", "Aa", "7", " OAK", None, "elm"]})
    (levels,) = encoder.levels
    found = [[levels[place] for place in np.flatnonzero(row)] for row in encoder.transform(new)]
    assert found == [["aa"], ["Aa"], ["007"], ["oak"], [""], []]


def test_integer_coded_categories():
    dataset = dataset_of(survey().assign(soil=np.resize([3, 10, 7], 60)), categorical=("soil",))
    encoder = Encoder.fit(dataset.X[["soil"]])
    assert encoder.levels == [["10", "3", "7"]]
    assert encoder.transform(pd.DataFrame({"soil": [3.0, 5.0]})).tolist() == [[0, 1, 0], [0, 0, 0]]


def test_hundreds_of_levels():
    frame = survey(1200).assign(town=[f"t{n}" for n in rng.integers(0, 400, 1200)])
    dataset = dataset_of(frame)
    assert Encoder.fit(dataset.X).sources.count("town") == frame["town"].nunique()
    assert "'town'" in dataset.notes[-1]


def test_a_rare_level_that_holds_the_positives_is_kept():
    frame = pd.DataFrame({"town": ["rare"] * 3 + [f"t{n}" for n in range(600)] * 5})
    encoder = Encoder.fit(frame, np.repeat([1, 0], [3, 3000]))
    (levels,) = encoder.levels
    assert len(levels) == COMMON_LEVELS + 1
    assert np.flatnonzero(encoder.transform(frame)[:, levels.index("rare")]).tolist() == [0, 1, 2]


def test_dates_count_days_and_booleans_are_numbers():
    X = dataset_of("day,wet\n1970-01-03,TRUE\n1970-01-01 12:00,false\n", positives_only=True).X
    assert Encoder.fit(X).transform(X).tolist() == [[2, 1], [0.5, 0]]


def test_dissimilarities_know_their_prototypes():
    points, names = rng.random(20), [f"leaf {n}" for n in range(20)]
    frame = pd.DataFrame(np.abs(points[:, None] - points), names, names).iloc[:, [4, 2, 9]]
    dataset = dataset_of(
        to_csv(frame + 0.01, index=True), positives_only=True, dissimilarities=True
    )
    assert dataset.prototype_rows.tolist() == [4, 2, 9]
    assert dataset.take(np.array([9, 4])).prototype_rows.tolist() == [1, -1, 0]
    unnamed = Dataset.from_arrays(frame.to_numpy(), dissimilarities=True)
    assert unnamed.prototype_rows.tolist() == [4, 2, 9]
    with pytest.raises(OccError, match="0 or more"):
        Dataset.from_arrays(-frame, dissimilarities=True)


def test_a_square_table_needs_no_zeros_to_know_its_prototypes():
    table = 1 + rng.random((5, 5))
    assert Dataset.from_arrays(table, dissimilarities=True).prototype_rows.tolist() == [
        0,
        1,
        2,
        3,
        4,
    ]
    reversed_ = (table * (1 - np.eye(5)))[:, ::-1]
    assert Dataset.from_arrays(reversed_, dissimilarities=True).prototype_rows.tolist() == [
        4,
        3,
        2,
        1,
        0,
    ]


def test_source_and_dataset_survive_an_archive():
    roles = Roles(group="site", categorical=("wet",))
    source = Source(file_of(survey(), missing=("n.d.",)), file_of(survey(seed=1)), roles)
    dataset, file = source.dataset(), io.BytesIO()
    write_archive(file, "test", {"source": source.state(), "dataset": dataset.state()})
    state = read_archive(file.getvalue(), "test")
    assert Source.from_state(state["source"]) == source
    restored = Dataset.from_state(state["dataset"])
    pd.testing.assert_frame_equal(restored.X, dataset.X)
    np.testing.assert_equal(vars(restored) | {"X": 0}, vars(dataset) | {"X": 0})
    assert len(source.rows()) == len(dataset.y) == 120
