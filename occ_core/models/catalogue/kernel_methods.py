"""Methods built on a kernel or a dissimilarity between pairs of rows."""

from collections.abc import Iterable
from dataclasses import replace

from occ_core.models.catalogue.entry import FRACREJ, THRESHOLD_RULE, Grid, Method, Parameter, Scale


def _times(unit: float, factors: Iterable[float]) -> list[float]:
    return [float(f"{unit * factor:.3g}") for factor in factors]


def _positive(name: str, help: str, *, optional: bool = True) -> Parameter:
    return Parameter(name, float, help, low=0, above_low=True, log=True, optional=optional)


def _biased_svm_grid(scale: Scale) -> Grid:
    # With the classes balanced, these are the costs of a positive whatever their counts.
    per_positive = scale.positives / max(scale.unlabeled + scale.negatives, 1)
    return {
        "gamma": _times(1 / scale.squared_distance, (0.1, 0.3, 1, 3, 10, 30)),
        "c_unlabeled": _times(per_positive, (0.1, 0.5, 2.5, 12, 60)),
    }


GAMMA = _positive(
    "gamma", "Kernel exp(−gamma·distance²): higher follows finer detail. Unset: from the data."
)

METHODS: tuple[Method, ...] = (
    Method(
        "biased_svm",
        "Biased SVM",
        "Draws a smooth boundary between positives and unlabeled rows, trusting positives more.",
        "biased_svm:BiasedSVM",
        (
            GAMMA,
            _positive("c_unlabeled", "Cost of accepting an unlabeled row.", optional=False),
            _positive(
                "c_multiplier",
                "How many times more a missed positive costs. Unset: the classes weigh the same.",
            ),
        ),
        _biased_svm_grid,
        kind="pu",
        uses_negatives=True,
        max_rows=4000,
    ),
    Method(
        "ocsvm",
        "One-class SVM",
        "Wraps a smooth boundary around the positives, leaving a set share outside.",
        "ocsvm:OneClassSVM",
        (
            GAMMA,
            Parameter(
                "nu",
                float,
                "Largest share of the training rows left outside the boundary.",
                low=0,
                high=1,
                above_low=True,
            ),
            replace(
                FRACREJ, help=f"{FRACREJ.help} Unset: cut at the SVM's boundary.", optional=True
            ),
            THRESHOLD_RULE,
        ),
        lambda scale: {
            "gamma": _times(1 / scale.squared_distance, (0.3, 1, 3, 10, 30)),
            "nu": [0.05, 0.2],
        },
        max_rows=4000,
    ),
)
