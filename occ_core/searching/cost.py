"""How long a task should take. `python -m benchmarks.calibrate` measures the rates."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from occ_core.models.catalogue.entry import Method, Scale
from occ_core.models.spec import Spec
from occ_core.searching.grids import expand

RATES_FILE = Path(__file__).with_name("cost_rates.json")
# The rates are for the default grid. Larger grids share work, so time grows more slowly.
SHARING = 0.5
# Time grows as the largest value of these to this power. Trees and starts are repeated outright;
# 0.7 is a round fit to timings of some of the others on the Landsat example.
GROWTH = {"n_estimators": 1.0, "restarts": 1.0} | dict.fromkeys(
    ["max_depth", "unlabeled_ratio", "n_components", "n_target", "n_hidden", "n_knots", "k"], 0.7
)
# For a method that has not been measured.
TYPICAL = {"models": 5, "task": 5e-3, "cell": 2e-7, "scored cell": 5e-8}
RANK_SECONDS_PER_CELL = 1.5e-8


def work_of(method: Method, scale: Scale, held_out: int) -> dict[str, float]:
    """How much there is of each kind of work that a method's time may grow with."""
    rows = scale.positives + scale.negatives + (scale.unlabeled if method.kind == "pu" else 0)
    columns = scale.features
    return {
        "task": 1,
        "column": columns,
        "positive": min(scale.positives, 2000),
        "positive root": min(scale.positives, 2000) * columns**0.5,
        "row": rows,
        "cell": rows * columns,
        "pair": rows**2,
        "pair cell": rows**2 * columns,
        "covariance": rows * columns * min(rows, columns),
        "scored": held_out,
        "scored cell": held_out * columns,
        "scored pair": held_out * rows,
        "scored pair cell": held_out * rows * columns,
    }


def task_seconds(
    method: Method, scale: Scale, specs: Sequence[Spec], held_out: int, ranks: bool
) -> float:
    rates = _rates().get(method.name, TYPICAL)
    work = work_of(method, scale, held_out)
    seconds = sum(rates.get(kind, 0.0) * amount for kind, amount in work.items())
    ranking = RANK_SECONDS_PER_CELL * (work["cell"] + work["scored cell"])
    seconds *= (len(specs) / rates["models"]) ** SHARING * _effort(method, scale, specs)
    return float(seconds + ranking if ranks else seconds)


def _effort(method: Method, scale: Scale, specs: Sequence[Spec]) -> float:
    """How many times more work the values in `specs` ask for than those of the default grid."""
    usual, effort = expand(method.name, method.grid(scale)), 1.0
    for name in {name for spec in specs for name in spec.params} & GROWTH.keys():
        default = _largest(usual, name) or method.estimator().get_params()[name]
        if default and (asked := _largest(specs, name)):
            effort *= (asked / default) ** GROWTH[name]
    return effort


def _largest(specs: Sequence[Spec], name: str) -> float:
    values = (spec.params.get(name) for spec in specs)
    return max((value for value in values if isinstance(value, int | float)), default=0)


@cache
def _rates() -> dict[str, dict[str, float]]:
    return dict(json.loads(RATES_FILE.read_text()))
