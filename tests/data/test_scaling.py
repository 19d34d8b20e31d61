import numpy as np
import pytest

from occ_core.data.scaling import RANK_KNOTS, Scaler

NUMBERS = np.zeros(3, dtype=bool)


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    X = np.c_[rng.lognormal(size=500), rng.poisson(0.7, 500), np.full(500, 0.1)]
    return X, (np.arange(500) < 100).astype(int)


def test_columns_are_standardised_over_the_chosen_rows(rows):
    X, y = rows
    for scaling, among in {"all": y >= 0, "positives": y > 0}.items():
        scaled = Scaler.fit(scaling, X, y, NUMBERS).transform(X)[among]
        np.testing.assert_allclose(scaled.mean(axis=0), 0, atol=1e-12)
        np.testing.assert_allclose(scaled.std(axis=0, ddof=1), [1, 1, 0], atol=1e-12)


def test_a_column_constant_among_positives_takes_the_spread_of_all_rows(rows):
    X, y = rows
    X[y > 0, 0] = 2
    assert Scaler.fit("positives", X, y, NUMBERS).spread[0] == pytest.approx(X[:, 0].std(ddof=1))


def test_ranks_interpolate_between_quantiles(rows):
    X, y = rows
    scaler = Scaler.fit("rank", X, y, NUMBERS)
    levels = np.linspace(0, 1, RANK_KNOTS)
    np.testing.assert_allclose(scaler.knots, np.quantile(X, levels, axis=0).T)
    new = np.r_[X, X - 0.5, X * 100]
    ranks = scaler.transform(new) * scaler.spread + scaler.center
    for column, knots in enumerate(scaler.knots):
        places = [levels[knots == knot].mean() for knot in np.unique(knots)]
        expected = np.interp(new[:, column], np.unique(knots), places)
        np.testing.assert_allclose(ranks[:, column], expected, atol=1e-12)
