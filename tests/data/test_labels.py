import numpy as np
import pandas as pd
import pytest

from occ_core.data.dataset import Dataset
from occ_core.data.examples import EXAMPLES, load_example
from occ_core.errors import OccError
from tests.data.tables import dataset_of, survey, to_csv

FEATURES = ["site", "depth", "mass", "count", "day", "wet"]


def labeled(*values, name="label"):
    """The survey, with these labels over and over."""
    return survey().drop(columns="label").assign(**{name: np.resize(np.array(values, object), 60)})


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (("1", "0"), (1, 0)),
        (("1", "-1"), (1, 0)),
        (("1.0", "0.0"), (1, 0)),
        (("TRUE", "false", "True"), (1, 0, 1)),
        (("Yes", "no", " YES ", "No"), (1, 0, 1, 0)),
        (("pos", "un"), (1, 0)),
        (("Positive", "NEGATIVE"), (1, 0)),
        (("presence", "background"), (1, 0)),
        (("1", "", "NA"), (1, 0, 0)),
        (("wetland", "", ""), (1, 0, 0)),
        (("Wetland", "unlabeled", "wetland"), (1, 0, 1)),
        (("1", "0", "-1"), (1, 0, -1)),
        (("1", "0", ""), (1, 0, 0)),
        (("pos", "neg", ""), (1, -1, 0)),
        (("1", "-1") * 29 + ("1", ""), (1, 0)),
    ],
)
def test_obvious_labels(values, expected):
    dataset = dataset_of(labeled(*values))
    assert dataset.y.tolist() == np.resize(expected, 60).tolist()
    assert dataset.features == FEATURES
    assert dataset.notes[0].endswith(f"in 'label', {dataset.positives} rows.")


@pytest.mark.parametrize("values", [("1", "2"), ("oak", "ash"), ("0", "1", "2"), ("0", "")])
def test_other_labels_are_asked_about(values):
    with pytest.raises(OccError, match=f"Say which value is positive.*'{values[0]}' \\(\\d+ rows"):
        dataset_of(labeled(*values))


def test_several_classes_out_of_many_with_known_negatives():
    frame = labeled("oak", "Ash", "elm", "fir", "", "ASH", name="tree")
    dataset = dataset_of(frame, label="Tree", positive=("OAK", "ash"), negative=("fir",))
    assert dataset.y[:6].tolist() == [1, 1, 0, -1, 0, 1]
    assert (dataset.roles.label, dataset.roles.positive) == ("tree", ("Ash", "oak"))


def test_a_positive_value_matches_however_the_number_is_written():
    assert dataset_of(labeled("2.0", "1.0"), positive=("2",)).y[:2].tolist() == [1, 0]
    assert dataset_of(labeled("2", "1"), positive=("2.0",)).y[:2].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"positive": ("7",)}, r"No row is labeled '7'.*'0' \(40 rows\), '1' \(20 rows\)"),
        ({"positive": ("1",), "negative": ("1",)}, "both positive and negative"),
        ({"label": "lable"}, "'lable' is missing.*'site'"),
        ({"ignore": ("dept",)}, "'dept' is missing"),
    ],
)
def test_mistaken_roles(roles, message):
    with pytest.raises(OccError, match=message):
        dataset_of(survey(), **roles)


def test_a_label_with_an_unusual_name_is_not_taken_for_a_feature():
    frame = labeled("oak", "ash", name="tree")
    with pytest.raises(OccError, match=r"which column is the label.*'tree'"):
        dataset_of(frame)
    assert dataset_of(frame, positive=("ash",)).roles.label == "tree"


def test_a_remark_on_a_few_rows_is_not_taken_for_the_label():
    with pytest.raises(OccError, match=r"which column is the label.*'QC note'"):
        dataset_of(labeled("recheck", "", "", "", name="QC note"))


def test_absences_in_the_file_of_positives_are_no_positives():
    dataset = dataset_of(survey().rename(columns={"label": "presence"}), survey(seed=1)[FEATURES])
    assert dataset.y.tolist() == [1] * 20 + [0] * 100
    assert dataset.notes[0] == "Positive: '1' in 'presence', 20 rows."


def test_a_column_with_both_values_in_both_files_is_no_label():
    first, second = (survey(seed=n).rename(columns={"label": "outcome"}) for n in (0, 1))
    dataset = dataset_of(first, second)
    assert (dataset.positives, dataset.features[-1]) == (60, "outcome")


def test_a_blank_label_column_does_not_make_every_row_a_positive():
    with pytest.raises(OccError, match=r"'label' holds blank \(60 rows\)"):
        dataset_of(labeled(""))


def test_a_coordinate_called_y_is_no_label():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 2)), columns=["x", "y"])
    dataset = dataset_of(frame)
    assert (dataset.positives, dataset.features) == (20, ["x", "y"])


def test_positives_alone():
    assert dataset_of(survey()[FEATURES], positives_only=True).positives == 60


def test_two_files_give_the_same_as_one():
    frame = survey()
    other = frame[20:][FEATURES[::-1]].rename(columns=str.upper)
    other["SITE"] = other["SITE"].str.upper()
    saved = to_csv(other, sep=";", decimal=",", date_format="%d.%m.%Y")
    one, two = dataset_of(frame), dataset_of(frame[:20][FEATURES], saved)
    pd.testing.assert_frame_equal(two.X, one.X)
    assert two.y.tolist() == one.y.tolist()


def test_nothing_tells_which_of_two_files_a_row_came_from():
    frame = survey().assign(zone=np.resize(["007", "012", "120"], 60), notes="a")
    first = frame[:20].assign(n=range(20), observer=np.resize(["Ann", "Bo"], 20))
    second = frame[20:].assign(n=range(40), notes="", zone=frame["zone"].astype(int))
    dataset = dataset_of(first, second)
    assert dataset.features == [*FEATURES, "zone"]
    assert set(dataset.left_out) == {"label", "n", "observer", "notes"}
    assert set(dataset.X["zone"]) == {"007", "012", "120"}


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (survey().add_prefix("other_"), "no column in common"),
        (survey().assign(depth=np.resize(["deep", "shallow"], 60)), "'depth' holds values such as"),
        (to_csv(survey(), header=False), "both files need a header"),
    ],
)
def test_two_files_that_do_not_fit(second, message):
    with pytest.raises(OccError, match=message):
        dataset_of(survey(), second)


@pytest.mark.parametrize("y", [[1, 2, 0], ["a", "b", "a"], [0, 0, 0], [1, 0], np.ones((3, 2))])
def test_arrays_with_unusable_labels(y):
    with pytest.raises(OccError, match=r"^y "):
        Dataset.from_arrays(np.eye(3), y)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_keeps_its_truth_out_of_the_features(name):
    example, (X, y) = EXAMPLES[name], load_example(name)
    truth = example.source().rows()[example.truth] == example.positive
    assert y.sum() == 100 < truth.sum()
    assert truth[y == 1].all()
    assert not {example.truth, "label"} & set(X)


def test_the_column_that_the_labels_were_copied_from_is_no_feature():
    dataset = dataset_of(EXAMPLES["landsat"].source().file.data)
    assert (dataset.positives, len(dataset.features), dataset.roles.truth) == (100, 36, "cover")
