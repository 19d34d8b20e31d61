"""How long a model takes to score a row, worked out from its sizes.

An ensemble drops members to stay within a budget, and one seed must give one result on any
machine. So nothing here reads a clock. The constants are nanoseconds on one core, rounded from
timings of fitted models on tables of 2 to 100 columns. Only their ratios matter.
"""

from collections.abc import Callable
from math import log2

from occ_core.models.catalogue import method_named
from occ_core.models.catalogue.entry import Scale
from occ_core.models.spec import Spec
from occ_core.searching.presets import SMALL_ROWS
from occ_core.searching.splits import SearchData
from occ_core.selection.pruning import Bill

_SUPPORT_SHARE = 0.7  # of the training rows, in the SVMs of a typical ensemble


def billing(data: SearchData) -> Callable[[Spec], Bill] | None:
    """What each model of this search costs, or None if its ensemble is to stay whole.

    Models of a small table are each unsteady, so their ensemble needs all of them. With 100
    positives in 1,100 to 1,600 rows, pruning lowered the mean F1 by 0.002 to 0.004.
    """
    if len(data.y) <= SMALL_ROWS:
        return None
    return lambda spec: bill_of(spec, data.scale(spec))


def bill_of(spec: Spec, scale: Scale) -> Bill:
    """The pieces of work in scoring a row, as shares of an ensemble's budget."""
    pieces = _pieces(spec, scale)
    pieces["scaling"] = (6 if spec.scaling == "rank" else 1.5) * scale.features
    return {(spec.family, name): time / _budget(scale) for name, time in pieces.items()}


def _budget(scale: Scale) -> float:
    """About a third of what a 100-tree scikit-learn forest takes. Its trees deepen with the
    positives, and it slows a little with the columns."""
    return 110 * log2(max(scale.positives, 100)) + 8 * scale.features


def _pieces(spec: Spec, scale: Scale) -> dict[str, float]:
    """Models of one family share the pieces that have the same name."""
    method, own, columns = method_named(spec.method), spec.key, scale.features
    rows = scale.positives
    if method.kind == "pu":
        rows += scale.unlabeled + scale.negatives
    params = method.estimator().get_params() | spec.params
    match spec.method:
        case "biased_svm" | "ocsvm":
            vectors = _SUPPORT_SHARE * rows
            shared = "" if spec.method == "biased_svm" else own  # one-class SVMs share nothing
            return {
                f"distances {shared}": vectors * (0.04 + 0.017 * columns),
                f"kernel {params['gamma']} {shared}": 0.11 * vectors,
                own: 0.03 * vectors,
            }
        case "random_forest" | "extra_trees" | "pu_bagging":
            trees, forks = params["n_estimators"], min(scale.positives, params["max_positives"]) / 2
            return {"trees": 12 * columns + trees * (0.4 + 0.008 * forks), own: 0.4 * trees}
        case "boosted_trees":
            trees = params["n_estimators"]
            return {f"trees {params['max_depth']}": 12 * columns + 150, own: 0.5 * trees}
        case "logistic":
            return {own: 5 + 0.5 * columns}
        case "maxent":
            return {own: 20 + (9 if "p" in params["features"] else 5) * min(columns, 100)}
        case "shared_mixture":
            terms = min(columns, 12) ** 2 / 2
            return {own: 80 + columns + 5 * terms + params["n_components"] * (35 + 0.4 * terms)}
        case "gauss_dd":
            return {own: 20 + 0.05 * columns * min(rows, columns)}
        case "label_spreading":
            return {"neighbours": 3000 + rows * (0.5 + 0.02 * columns), own: 50}
        case "knndd":
            return {own: 300 + 60 * min(rows, 10) + rows * (0.5 + 0.02 * columns)}
    return {own: 50 + rows * (1.5 + 0.04 * columns)}  # as a distance to every training row
