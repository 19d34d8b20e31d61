"""Which of a method's parameters and values are worth offering on a generated example."""

from dataclasses import replace
from typing import Any

from occ_core.models.catalogue.entry import Method, Parameter, Params, Scale
from occ_core.numerics.distances import typical_squared_distance
from occ_core.searching.grids import expand
from occ_core.searching.trial import ToyExample

COLUMNS = 2
# Counts of positives, which stop mattering or are refused once they reach all of them.
_ROW_COUNTS = ("k", "n_local", "max_positives", "max_samples", "window", "prototypes")


def has_effect(method: Method, name: str, settings: Params, example: ToyExample) -> bool:
    """Whether a parameter can move the boundary, given the `settings` of all the others."""
    kernel = settings.get("kernel", "rbf")
    match name:
        case "sigma":
            return kernel in ("rbf", "exponential")
        case "degree":
            return bool(kernel == "poly")
        case "C_outlier":
            return example.negatives
        case "fracrej_outlier":
            return example.negatives and settings["C_outlier"] is None
        case "fracrej":
            return settings.get("C_target") is None or settings["threshold_rule"] == "held_out"
        case "threshold_rule":
            return settings["fracrej"] is not None
        case "variance":  # whatever it is, the subspace of a plane is a line
            return False
        case "random_state":  # Maxent draws a sample only from far more rows
            return method.name != "maxent"
        case "which":
            return bool(settings["n_components"] != 0)
        case "variant":  # all are the same for one neighbour, which an unset k nearly always is
            return settings["k"] not in (None, 1)
        case "nu":
            return method.name != "mpm_dd"  # there it only rescales the score
    return True


def typical_values(method: Method, example: ToyExample) -> dict[str, list[Any]]:
    """Each parameter's values in a search of this shape. They stay put when the rows change."""
    X, y = ToyExample(example.shape).rows()
    scale = Scale(int((y > 0).sum()), int((y == 0).sum()), 0, COLUMNS, typical_squared_distance(X))
    values: dict[str, list[Any]] = {parameter.name: [] for parameter in method.parameters}
    for spec in expand(method.name, method.grid(scale)):
        for name, value in spec.params.items():
            values[name].append(tuple(value) if isinstance(value, list) else value)
    return values


def narrowed(
    method: Method, parameter: Parameter, typical: list[Any], example: ToyExample
) -> Parameter:
    """The parameter without the values that the example refuses, or that repeat another."""
    useless = ["precomputed"] if example.negatives else ["precomputed", "targets then outliers"]
    choices = tuple(choice for choice in parameter.choices if choice not in useless)
    name, low, high = parameter.name, parameter.low, parameter.high
    if name in _ROW_COUNTS:
        high = min(high, example.positives - 1)
    elif name == "max_features":
        high = COLUMNS
    elif (method.name, name) == ("pca_dd", "n_components"):
        high = COLUMNS - 1
    elif name == "n_outlier" and not example.negatives:
        return replace(parameter, kind=str)  # no count, only "auto" or unset
    elif name == "C_target":
        low, high = 1 / example.positives, 1
    # A kernel much narrower than a search would try loses the positives, and is refused.
    elif name == "gamma" and typical:
        high = 3 * max(typical)
    elif name in ("sigma", "s") and typical:
        low = min(typical) / 2
    return replace(parameter, choices=choices, low=low, high=high)
