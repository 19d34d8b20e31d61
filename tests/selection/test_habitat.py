import numpy as np
import pytest

from occ_core.selection.evaluation import evaluate
from occ_core.selection.habitat import boyce_index


def test_the_boyce_index_follows_the_density_of_presences():
    rng = np.random.default_rng(0)
    background = rng.uniform(size=20_000)
    assert boyce_index(rng.beta(2, 1, 5000), background) > 0.98
    assert boyce_index(rng.beta(1, 2, 5000), background) < -0.98
    by_chance = [boyce_index(rng.uniform(size=200), background) for _ in range(200)]
    assert np.mean(by_chance) == pytest.approx(0, abs=0.1)


def test_the_boyce_index_of_three_levels_worked_by_hand():
    # The ratios are 0.9, 0.3 and 1.8, whose ranks 2, 1, 3 correlate with 1, 2, 3 at 0.5.
    presences = np.repeat([0.0, 0.5, 1.0], [3, 1, 6])
    assert boyce_index(presences, np.array([0.0, 0.5, 1.0])) == pytest.approx(0.5)
    assert np.isnan(boyce_index(np.ones(5), np.ones(9)))


def test_tss_and_omission_of_a_test_against_labels():
    found = evaluate([3, 2, 1, 0, 2, 0, 0, 0, 0], [1, 1, 1, 1, 0, 0, 0, 0, 0], threshold=0.5)
    assert (found.omission, found.tss) == pytest.approx((1 / 4, 3 / 4 + 4 / 5 - 1))
