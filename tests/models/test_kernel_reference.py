"""The kernel and dissimilarity methods against the outputs of dd_tools and oneClass."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from occ_core.models.catalogue import METHODS, make
from tests.models.reference import cases_of

ONECLASS = Path(__file__).parents[1] / "reference" / "oneclass"


def fitted(case, **changes):
    params = {**case.params, "threshold_rule": "training", **changes}
    return make(case.method, **params).fit(*case.training)


@cases_of("svdd", "ksvdd", "incsvdd")
@pytest.mark.parametrize(
    "bounds", [{}, {"C_target": None, "C_outlier": None}], ids=["C", "fracrej"]
)
def test_spheres(case, bounds):
    model = fitted(case, **bounds)
    case.check_model(model)
    # The dual objective is the weighted sum of the support vectors' squared distances.
    objective = -model.weights_ @ model.score_samples(model.support_vectors_)
    case.check_fitted(R2=model.squared_radius_, dual_objective=objective)


@cases_of("incsvdd")
def test_incsvdd_row_by_row(case):
    params = {**case.params, "C_target": None, "C_outlier": None}
    model = make("incsvdd", **params, threshold_rule="training")
    for row, label in zip(*case.training, strict=True):
        model.partial_fit([row], [label])
    case.check_model(model)


@cases_of("parzen_dd")
def test_parzen(case):
    case.check_model(fitted(case, h=case.fitted["h"]), convert=np.exp)
    case.check_fitted(h=fitted(case).h_)


@cases_of("mpm_dd")
def test_mpm(case):
    case.check_model(fitted(case), convert=np.positive)


@cases_of("dlpdd", "lpdd")
def test_linear_programmes(case):
    prototypes = case.params["prototypes"]
    model = fitted(case, prototypes=15 if prototypes == "first 15 targets" else prototypes)
    case.check_model(model)
    X, y = case.training
    slack = np.maximum(y * (-model.score_samples(X) - model.radius_), 0).sum()
    objective = model.radius_ + slack / (len(X) * model.fracrej or 1)
    case.check_fitted(objective=objective, scale=model.scale_)


@cases_of("dlpdd")
def test_dlpdd_from_a_matrix(case):
    X, y = case.training
    prototypes = case.targets[: 15 if case.params["prototypes"] == "first 15 targets" else None]
    model = make(
        "dlpdd",
        fracrej=case.params["fracrej"],
        dissimilarity="precomputed",
        threshold_rule="training",
    ).fit(cdist(X, prototypes), y)
    case.check_scores(-model.score_samples(cdist(case.queries, prototypes)), -model.offset_)


@pytest.mark.parametrize("method", ["biased_svm", "ocsvm"])
def test_held_out_scores_are_those_of_oneclass(method):
    train = pd.read_csv(ONECLASS / "train.csv")
    X, y = train[["x1", "x2"]].to_numpy(), (train.label == "pos").to_numpy(dtype=int)
    names = {"sigma": "gamma", "cNeg": "c_unlabeled", "cMultiplier": "c_multiplier", "nu": "nu"}
    models = pd.read_csv(ONECLASS / f"{method}_models.csv")
    grid = models.filter(list(names)).rename(columns=names).to_dict("records")
    expected = pd.read_csv(ONECLASS / f"{method}_scores.csv.gz", index_col=0).to_numpy()

    scores = np.empty_like(expected)
    for fold in train.fold.unique():
        held = (train.fold == fold).to_numpy()
        basis = X[~held & (y == 1)] if method == "ocsvm" else X[~held]
        Z = (X - basis.mean(axis=0)) / basis.std(axis=0, ddof=1)
        scores[:, held] = METHODS[method].estimator.score_grid(grid, Z[~held], y[~held], Z[held])

    errors = (np.abs(scores - expected) / (1 + np.abs(expected))).max(axis=1)
    assert np.all(np.quantile(errors, [0.5, 0.9, 1]) <= [0.003, 0.02, 0.2])
