from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from occ_core.errors import OccError
from occ_core.models.catalogue import make
from occ_core.models.thresholds import training_threshold
from tests.models.reference import cases_of


def check_with_centres(case, model, centres, convert):
    """Put the reference's centres into a fitted model, and compare its scores."""
    model.restore({"centers_": np.array(centres)})
    own, new = (convert(model.score_samples(X)) for X in (case.targets, case.queries))
    case.check_scores(new, -training_threshold(-own, model.fracrej))


@cases_of("kmeans_dd")
def test_kmeans_matches_dd_tools(case):
    model = make("kmeans_dd", **case.params).fit(case.targets)
    case.check_fitted(best_sse=np.square(model.score_samples(case.targets)).sum())
    check_with_centres(case, model, case.fitted["centers"], np.negative)


@cases_of("kcenter_dd")
def test_kcenter_matches_dd_tools(case):
    model = make("kcenter_dd", **case.params).fit(case.targets)
    case.check_fitted(radius=-model.score_samples(case.targets).min())
    centres = case.targets[case.fitted["center_rows"]]
    check_with_centres(case, model, centres, lambda scores: np.sqrt(-scores))


@cases_of("som_dd")
def test_som_matches_dd_tools(case):
    model = make("som_dd", **case.params).fit(case.targets)
    case.check_fitted(best_mean_sq_error=-model.score_samples(case.targets).mean())
    check_with_centres(case, model, case.fitted["neurons"], np.negative)


def test_kmeans_finds_planted_groups_far_from_the_origin():
    rng = np.random.default_rng(0)
    middles = 1e8 + 20 * rng.normal(size=(6, 3))
    X = np.repeat(middles, 50, axis=0) + rng.normal(size=(300, 3))
    assert cdist(middles, make("kmeans_dd", k=6).fit(X).centers_).min(axis=1).max() < 0.6


@pytest.mark.parametrize("seed", range(4))
def test_kcenter_comes_close_to_an_exhaustive_search(seed):
    X = np.random.default_rng(seed).normal(size=(25, 2))
    D = cdist(X, X)
    optimum = min(D[list(rows)].min(axis=0).max() for rows in combinations(range(25), 3))
    assert -make("kcenter_dd", k=3).fit(X).score_samples(X).min() <= 1.15 * optimum


@pytest.mark.parametrize("unit", [1e-4, 1e4])
def test_a_chain_orders_itself_along_a_line_in_any_unit(unit):
    rng = np.random.default_rng(0)
    X = unit * np.column_stack([rng.uniform(0, 10, 300), rng.normal(0, 0.1, 300)])
    model = make("som_dd", grid=8).fit(X)
    assert abs(np.sign(np.diff(model.centers_[:, 0])).sum()) == 7
    assert model.edges_.tolist() == [[i, i + 1] for i in range(7)]


def test_a_sheet_unfolds_over_a_square():
    model = make("som_dd", grid=(4, 4)).fit(np.random.default_rng(0).random((1000, 2)))
    lengths = np.linalg.norm(np.subtract(*model.centers_[model.edges_.T]), axis=1)
    assert len(lengths) == 24
    assert lengths.max() < 0.4


def test_a_sheet_over_a_ring_leaves_the_hole_empty():
    for seed in range(5):
        angles = np.random.default_rng(seed).uniform(0, 2 * np.pi, 200)
        model = make("som_dd").fit(np.column_stack([np.cos(angles), np.sin(angles)]))
        assert np.linalg.norm(model.centers_, axis=1).min() > 0.9


def test_a_huge_map_is_refused():
    with pytest.raises(OccError, match="at most 2,500 neurons"):
        make("som_dd", grid=(2000, 2000)).fit(np.eye(3))
