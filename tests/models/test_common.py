"""What every method in the catalogue must do."""

import inspect
import io
import pydoc
import re

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import occ_core as occ
from occ_core.archive import read_archive, write_archive
from occ_core.errors import OccError
from occ_core.models.catalogue import METHODS, make
from occ_core.models.catalogue.entry import Scale
from occ_core.numerics.distances import typical_squared_distance
from occ_core.searching.grids import expand

every_method = pytest.mark.parametrize("name", METHODS)
# Models that stop at a solver's tolerance, where a warm start ends somewhere else.
GRID_TOLERANCE = {"biased_svm": 1e-2, "ocsvm": 1e-2, "logistic": 1e-2, "maxent": 1e-2}


def problem(columns=3):
    """Positives, unlabeled rows of which a third are like them, and known negatives."""
    X = np.random.default_rng(0).normal(size=(160, columns))
    X[90:] += 2.5
    return X, np.repeat([1, 0, -1], [60, 90, 10])


def new_rows(columns=3):
    return 2 * np.random.default_rng(1).normal(size=(50, columns))


@every_method
def test_the_catalogue_lists_the_constructors_parameters(name):
    method = METHODS[name]
    listed = [parameter.name for parameter in method.parameters]
    assert sorted(listed) == sorted(inspect.signature(method.estimator).parameters)
    method.check(make(name).get_params())


@every_method
@pytest.mark.parametrize("columns", [2, 12])
def test_a_grid_scores_as_its_models_do_one_by_one(name, columns):
    (X, y), new = problem(columns), new_rows(columns)
    scale = Scale(60, 90, 10, columns, typical_squared_distance(X))
    grid = [spec.params for spec in expand(name, METHODS[name].grid(scale))]
    together = METHODS[name].estimator.score_grid(grid, X, y, new)
    for params, scores in zip(grid, together, strict=True):
        alone = make(name, **params).learn(X, y).score_samples(new)
        assert isinstance(scores, np.ndarray), scores
        allowed = GRID_TOLERANCE.get(name, 1e-4) * max(np.ptp(alone), name in GRID_TOLERANCE)
        np.testing.assert_allclose(scores, alone, atol=allowed, err_msg=str(params))


@every_method
def test_a_bad_model_does_not_fail_the_rest_of_its_grid(name):
    bad = {METHODS[name].parameters[0].name: "nonsense"}
    failed, scores = METHODS[name].estimator.score_grid([bad, {}], *problem(), new_rows())
    assert isinstance(failed, OccError)
    assert np.isfinite(scores).all()


@every_method
def test_a_saved_model_scores_the_same(name):
    model, file = make(name).fit(*problem()), io.BytesIO()
    write_archive(file, "model", model.state())
    restored = make(name).restore(read_archive(file.getvalue(), "model"))
    new = new_rows()
    np.testing.assert_array_equal(restored.decision_function(new), model.decision_function(new))


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("knndd", {"counts_": np.ones(3, int)}),
        ("knndd", {"k_": 10**9}),
        ("nndd", {"rows_": np.ones((60, 1))}),
        ("lof", {"radii_": np.ones(3)}),
        ("alp", {"spacings_": np.ones((60, 500))}),
        ("mst_dd", {"edges_": np.full((59, 2), 60)}),
        ("kmeans_dd", {"centers_": np.ones((0, 3))}),
        ("pca_dd", {"center_": np.ones(1)}),
    ],
)
def test_damaged_arrays_never_reach_compiled_code(name, damage):
    with pytest.raises(OccError, match="damaged"):
        make(name).restore(make(name).fit(*problem()).state() | damage)


@every_method
def test_a_row_too_large_to_square_is_rejected_by_a_description(name):
    model = make(name).fit(*problem())
    with np.errstate(all="ignore"):
        scores = model.decision_function([[1e200, -1e200, 1e200]])
    assert np.isfinite(scores).all()
    assert METHODS[name].kind == "pu" or scores[0] < 0


@every_method
def test_a_clone_in_a_pipeline_gives_the_same_model(name):
    (X, y), new = problem(), new_rows()
    scaler = StandardScaler().fit(X)
    expected = make(name).fit(scaler.transform(X), y).decision_function(scaler.transform(new))
    pipeline = clone(make_pipeline(StandardScaler(), make(name))).fit(X, y)
    np.testing.assert_allclose(pipeline.decision_function(new), expected)


@every_method
@pytest.mark.parametrize("step", [None, 1.0], ids=["continuous", "with ties"])
def test_a_score_does_not_depend_on_the_other_rows(name, step):
    (X, y), new = problem(), new_rows()
    if step:
        X, new = X.round(), new.round()
    model = make(name).fit(X, y)
    alone = np.concatenate([model.score_samples(row[None]) for row in new])
    crowded = model.score_samples(np.vstack([1e6 * new, new[::-1]]))[:49:-1]
    np.testing.assert_allclose(crowded, alone, rtol=1e-9, atol=1e-9 * np.ptp(alone))


@every_method
def test_positives_score_above_other_rows(name):
    model = make(name).fit(*problem(6))
    like, unlike = np.random.default_rng(2).normal(size=(2, 200, 6))
    assert np.median(model.score_samples(like)) > np.median(model.score_samples(unlike + 2.5))


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_a_gap_in_any_column_is_refused(name, bad):
    X = np.random.default_rng(0).normal(size=(60, 3)) * [1, 1, 0]
    model = make(name).fit(X, np.arange(60) < 30)
    for column in range(3):
        with pytest.raises(ValueError, match=r"NaN|infinity"):
            model.score_samples(np.where(np.arange(3) == column, bad, X[:2]))


@every_method
def test_help_explains_every_argument(name):
    method = METHODS[name]
    text = pydoc.render_doc(getattr(occ, method.estimator.__name__), renderer=pydoc.plaintext)
    words = " ".join(text.replace("|", " ").split())
    assert method.description in words
    for argument, default in make(name).get_params().items():
        meaning = method.parameter(argument).help.split("Unset:")[0].split()
        entry = rf"\b{argument} : [^:]*, default={re.escape(repr(default))} {re.escape(meaning[0])}"
        assert re.search(entry, words), argument
        assert " ".join(meaning) in words
