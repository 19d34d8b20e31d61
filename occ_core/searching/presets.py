"""Which models a search tries when it is not told. Nothing here imports a numeric library."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from occ_core.models.catalogue import METHODS
from occ_core.models.catalogue.entry import Grid

SMALL_ROWS = 3_000
SMALL_CELLS = 250_000
DEFAULT = (None,)
BOTH = (None, "rank")


@dataclass(frozen=True)
class Preset:
    title: str
    description: str
    # Each method's default grid is tried under these scalings; None is the method's usual one.
    methods: Mapping[str, tuple[str | None, ...]]
    folds: tuple[int, int] = 10, 5  # for a small table, and for a large one
    grids: Mapping[str, Grid] = field(default_factory=dict)  # in place of the default grids
    rows: int = 100_000  # held-out scoring uses a sample of at most this many

    def folds_for(self, rows: int, columns: int) -> int:
        if_small, if_large = self.folds
        return if_large if rows > SMALL_ROWS or rows * columns > SMALL_CELLS else if_small


NOTEBOOK_GRIDS: dict[str, Grid] = {
    "biased_svm": {
        "gamma": [0.1, 1.0, 10.0, 100.0],
        "c_unlabeled": [2.0**power for power in range(-10, 15, 3)],
        "c_multiplier": [2.0**power for power in range(2, 15, 2)],
    },
    "ocsvm": {
        "gamma": [0.001, 0.01, 0.1, 1.0, 10.0, 100.0],
        "nu": [0.01, 0.05, 0.1, 0.15, 0.2, 0.25],
    },
}

PRESETS: dict[str, Preset] = {
    "quick": Preset(
        "Quick",
        "A few strong methods, for a first look.",
        dict.fromkeys(["biased_svm", "extra_trees", "logistic", "gauss_dd", "knndd"], DEFAULT),
        folds=(5, 5),
        rows=20_000,
    ),
    "standard": Preset(
        "Standard",
        "The methods that win most often, and ensembles of the best.",
        {
            **dict.fromkeys(["biased_svm", "maxent", "logistic"], BOTH),
            **dict.fromkeys(
                ["boosted_trees", "random_forest", "extra_trees", "pu_bagging"], DEFAULT
            ),
            **dict.fromkeys(["label_spreading", "shared_mixture"], DEFAULT),
            **dict.fromkeys(["gauss_dd", "knndd", "parzen_dd", "ocsvm"], DEFAULT),
        },
    ),
    "thorough": Preset(
        "Thorough",
        "Every method, on ten folds.",
        dict.fromkeys(METHODS, DEFAULT) | dict.fromkeys(["biased_svm", "maxent", "logistic"], BOTH),
        folds=(10, 10),
    ),
    "oneclass": Preset(
        "oneClass",
        "The analysis of the R package oneClass: 252 biased SVMs, ten folds, pooled PPP.",
        {"biased_svm": DEFAULT},
        folds=(10, 10),
        grids=NOTEBOOK_GRIDS,
    ),
}

# With positives alone, these take the place of a preset's PU methods.
FOR_POSITIVES_ONLY = ("gauss_dd", "mog_dd", "parzen_dd", "knndd", "alp", "ocsvm", "iforest")
