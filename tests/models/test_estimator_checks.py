"""scikit-learn's own checks, for every method."""

import pytest
from sklearn.utils.estimator_checks import check_estimator

from occ_core.models.catalogue import METHODS, make

pytestmark = pytest.mark.slow

ON_TRAINING_ROWS = ("check_outliers_train", "check_outliers_fit_predict")
WITH_LABELS_1_AND_2 = (
    "check_classifier_data_not_an_array",
    "check_estimators_dtypes",
    "check_fit2d_1feature",
)


def exceptions(name):
    """The checks that a method must fail, each with a part of its error."""
    if METHODS[name].kind == "pu":
        # The first two fit without y. In the others no row is unlabeled: above 0 means positive.
        return dict.fromkeys(ON_TRAINING_ROWS, "requires y") | dict.fromkeys(
            WITH_LABELS_1_AND_2, "only one class"
        )
    if name in ("mst_dd", "nndd"):
        # They expect some training rows to be rejected, but here each is at distance 0.
        return dict.fromkeys(ON_TRAINING_ROWS, "ACTUAL: array([1])")
    return {}


@pytest.mark.parametrize("name", METHODS)
def test_estimator_checks(name):
    results = check_estimator(make(name), on_fail=None, on_skip=None)
    failed = {r["check_name"]: str(r["exception"]) for r in results if r["status"] == "failed"}
    expected = exceptions(name)
    assert failed.keys() == expected.keys(), failed
    assert all(expected[check] in message for check, message in failed.items()), failed
