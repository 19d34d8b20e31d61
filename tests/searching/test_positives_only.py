import numpy as np

import occ_core as occ


def test_outliers_tell_descriptions_apart_in_many_columns():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 5)) @ rng.normal(size=(5, 30)) + rng.normal(size=(300, 30)) / 3
    found = occ.search(X, methods=["gauss_dd", "knndd", "iforest"])
    assert len(found.tied) <= len(found.models) / 4
    assert found.recommend().method == "gauss_dd"
    assert found.recommend().ppp > 0


def test_the_simplest_model_of_a_tie_leads():
    X = np.random.default_rng(0).normal(size=(60, 2))
    found = occ.search(X, methods=["parzen_dd", "knndd", "gauss_dd"])
    assert found.models["method"][found.tied].nunique() > 1
    assert found.recommend().method == "gauss_dd"
