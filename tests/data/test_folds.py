from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from occ_core.data.dataset import Dataset
from occ_core.data.folds import assign_folds
from occ_core.errors import OccError
from tests.data.tables import dataset_of, survey


def random_dataset(positives, unlabeled, negatives=0, **given):
    y = np.repeat([1, 0, -1], [positives, unlabeled, negatives])
    return Dataset.from_arrays(np.random.default_rng(0).normal(size=(len(y), 2)), y, **given)


def stay_together(keys, folds):
    return (pd.Series(folds).groupby(keys).nunique() == 1).all()


def test_folds_are_stratified_and_seeded():
    dataset = random_dataset(23, 101, 11)
    folds, notes = assign_folds(dataset, 5, seed=1)
    assert (np.ptp(pd.crosstab(folds, dataset.y).to_numpy(), axis=0) <= 1).all()
    assert notes == []
    assert (folds == assign_folds(dataset, 5, seed=1)[0]).all()
    assert (folds != assign_folds(dataset, 5, seed=2)[0]).any()


def test_seven_positives_and_ten_folds():
    folds, notes = assign_folds(random_dataset(7, 100), 10, 0)
    assert sorted(folds[:7]) == list(range(7)) == sorted(set(folds))
    assert "7 folds instead of 10" in notes[0]


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(2, 10), st.sampled_from([None, "groups", "folds"]))
def test_groups_or_else_copies_are_never_split_and_every_fold_has_positives(seed, k, column):
    rng = np.random.default_rng(seed)
    copy_of = np.r_[np.arange(150), rng.integers(0, 150, 12)]
    X = pd.DataFrame({"a": rng.random(150), "b": rng.choice(["u", "v"], 150), "c": 0.0}).iloc[
        copy_of
    ]
    X.iloc[150:, 2] = -0.0
    y, numbers = rng.random(len(X)) < 0.15, rng.integers(0, 50, len(X))
    dataset = Dataset.from_arrays(X, y, keep=["c"], **({column: numbers} if column else {}))
    folds, _ = assign_folds(dataset, k, seed)
    if column == "groups":
        crowded = np.bincount(numbers)[numbers] > 1
        assert stay_together(numbers[crowded], folds[crowded])
    else:
        assert stay_together(copy_of, folds)
    assert set(folds[y]) == set(folds) == set(range(folds.max() + 1))


def test_given_folds_are_used_as_they_are():
    given = np.resize([30, 10, 20], 60)
    dataset = dataset_of(survey().assign(part=given), fold="part")
    assert assign_folds(dataset, 5, 0)[0].tolist() == (given // 10 - 1).tolist()
    assert "part" not in dataset.features


def test_a_given_fold_without_positives_is_merged():
    folds, notes = assign_folds(random_dataset(4, 8, folds=[0, 1] * 2 + [0, 1, 2, 2] * 2), 5, 0)
    assert set(folds) == {0, 1}
    assert "2 folds instead of 3" in notes[0]


def test_a_group_column_limits_the_folds_and_is_no_feature():
    dataset = dataset_of(survey(), group="site")
    folds, notes = assign_folds(dataset, 5, 0)
    assert stay_together(survey()["site"], folds)
    assert "3 folds instead of 5" in notes[0]
    assert "site" not in dataset.features


def test_spatial_blocks():
    east, north = np.random.default_rng(0).uniform(0, 100, (2, 600))
    frame = survey(600).assign(east=east - east.min(), north=north - north.min())
    dataset = dataset_of(frame, coordinates=("east", "north"), block_size=25)
    assert stay_together(
        [frame["east"] // 25, frame["north"] // 25], assign_folds(dataset, 5, 0)[0]
    )
    assert not {"east", "north"} & set(dataset.features)


def test_folds_that_cannot_be_made():
    dataset = random_dataset(5, 20)
    with pytest.raises(OccError, match="at least 2 groups"):
        assign_folds(replace(dataset, groups=(dataset.y == 0).astype(int)), 5, 0)
    with pytest.raises(OccError, match="at least 2 positive rows"):
        assign_folds(random_dataset(1, 20), 5, 0)
    with pytest.raises(OccError, match="blank in 4 rows"):
        dataset_of(survey(), fold="count")
    with pytest.raises(OccError, match="two columns of numbers"):
        dataset_of(survey(), coordinates=("site", "mass"))
    with pytest.raises(OccError, match="dates or numbers"):
        dataset_of(survey(), time="site")
