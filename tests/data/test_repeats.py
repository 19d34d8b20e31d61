import numpy as np
import pandas as pd
import pytest

from occ_core.data.dataset import Dataset
from occ_core.data.folds import assign_folds, units_of
from occ_core.data.repeats import record_numbers
from occ_core.searching.sampling import draw_sample
from occ_core.searching.settings import Settings


def measured(rows, columns=4):
    return np.random.default_rng(0).normal(size=(rows, columns))


def zero_inflated(rows):
    return measured(rows) * (np.random.default_rng(1).random((rows, 1)) > 0.3)


def records(X, y=None):
    return record_numbers(pd.DataFrame(X), np.ones(len(X)) if y is None else y).max() + 1


@pytest.mark.parametrize(
    "X",
    [
        zero_inflated(1000),
        zero_inflated(30),
        measured(300) > 0,
        measured(1000, 1).round(1),
        pd.get_dummies(pd.DataFrame(np.random.default_rng(0).choice(list("abcd"), (900, 3)))),
    ],
    ids=["zeros", "zeros in a small table", "binary", "one column", "dummies"],
)
def test_a_pattern_of_many_cases_is_no_record(X):
    assert records(X) == len(X)


@pytest.mark.parametrize("columns", [2, 10])
def test_records_entered_several_times(columns):
    X = measured(100, columns)
    assert records(np.r_[X, X]) == 100
    assert records(np.r_[X, X[[3, 3, 3, 7]]]) == 100
    oversampled = np.r_[np.repeat(X[:30], 20, axis=0), X[30:]]
    assert records(oversampled, np.repeat([1, 0], [600, 70])) == 100


def test_repeats_do_not_chain_groups():
    X, farms = measured(200), np.repeat(np.arange(10), 20)
    X[20::20] = X[19:-1:20]
    folds, _ = assign_folds(Dataset.from_arrays(X, groups=farms), 5, 0)
    assert np.bincount(folds).tolist() == [40] * 5


def test_a_row_without_a_group_joins_its_copy():
    X = measured(40)
    X[0] = X[-1]
    units = units_of(Dataset.from_arrays(X, groups=[None, *np.arange(39) // 10]))
    assert units[0] == units[-1]


def test_a_reserve_holds_its_share_of_a_common_pattern():
    X = zero_inflated(1000)
    sample, _ = draw_sample(Dataset.from_arrays(X), Settings(reserve=100), 4)
    assert 20 <= (X[sample.reserved, 0] == 0).sum() <= 40
    assert len(sample.rows) == 900
