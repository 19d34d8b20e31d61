"""Linear models, tree ensembles, and methods that follow the unlabeled rows' shape."""

from math import log

from occ_core.models.catalogue.entry import (
    SEED,
    THRESHOLD,
    Grid,
    Method,
    Parameter,
    Scale,
    count,
    multiples,
    positive,
)

TREES = count("n_estimators", "Number of trees.")
SAMPLING = (
    Parameter(
        "max_features",
        int,
        "Columns compared at each split. Unset: in proportion to the root of their number.",
        low=1,
        log=True,
        optional=True,
    ),
    positive(
        "unlabeled_ratio", "Unlabeled rows that each tree sees per positive; 30 in all at least."
    ),
    Parameter("max_positives", int, "Most positives that each tree sees.", low=1, log=True),
    SEED,
)
FOREST = (
    TREES,
    Parameter(
        "shrinkage",
        float,
        "Splits of groups lighter than about this many positives are damped; more is smoother.",
        low=0,
    ),
    *SAMPLING,
)


def _forest(name: str, title: str, description: str, path: str) -> Method:
    return Method(
        name, title, description, path, FOREST, _forest_grid, kind="pu", uses_negatives=True
    )


def _forest_grid(scale: Scale) -> Grid:
    # Trees on many positives are slow to grow. With 750 to 5,000 of them, half as many trees
    # lowered a single forest's F1 by under 0.002 on average, over five tables.
    fewer = {"n_estimators": [100]} if scale.positives >= 500 else {}
    return {"shrinkage": [1.0, 5.0, 25.0], **fewer}


def _logistic_grid(scale: Scale) -> Grid:
    # C multiplies a loss summed over all rows, but only the smaller class limits what can be
    # learned. So the grid is scaled by that class's share.
    others = scale.unlabeled + scale.negatives
    unit = 2 * max(min(scale.positives, others), 1) / (scale.positives + others)
    return {"C": multiples(unit, (0.02, 0.1, 0.5, 5), digits=2)}


def _maxent_grid(scale: Scale) -> Grid:
    # Among more columns, some column of pure noise looks more useful, so the penalty rises.
    unit = 0.3 * log(scale.features + 2)
    multipliers = multiples(unit, (0.5, 1, 2), digits=2)
    return {"features": ["lh", "lqhp"], "background": [1.0], "beta_multiplier": multipliers}


def _isolation_grid(scale: Scale) -> Grid:
    # A size above the number of positives means all of them, so one such size is enough.
    return {
        "max_samples": [size for size in (16, 64, 256, 1024) if size < 4 * scale.positives] or [16]
    }


METHODS: tuple[Method, ...] = (
    Method(
        "logistic",
        "Logistic regression",
        "Separates positives from the other rows with a weighted sum of the columns.",
        "learners.logistic:Logistic",
        (positive("C", "Weight of the fit against small coefficients; less is simpler."),),
        _logistic_grid,
        kind="pu",
        uses_negatives=True,
    ),
    Method(
        "maxent",
        "Maxent",
        "Adds up a response curve per column, as in species distribution modelling.",
        "learners.maxent:Maxent",
        (
            positive(
                "beta_multiplier", "Scales the penalty on every feature; more keeps fewer of them."
            ),
            Parameter(
                "features",
                str,
                "Initials of the kinds of feature: linear, quadratic, hinge and product.",
                choices=("l", "lq", "h", "lh", "lqh", "lp", "lqp", "lhp", "lqhp"),
            ),
            Parameter("n_knots", int, "Evenly spaced points at which a curve may bend.", 2, 50),
            Parameter(
                "background",
                float,
                "Weight of all unlabeled rows against all positives. "
                "Large values give classical Maxent; 1 is less swayed by odd rows.",
                low=0.01,
                high=1e6,
                log=True,
            ),
            SEED,
        ),
        _maxent_grid,
        kind="pu",
        uses_negatives=True,
        max_rows=20_000,
    ),
    _forest(
        "random_forest",
        "Balanced random forest",
        "Averages many decision trees, each grown on a random draw of both classes.",
        "learners.forests:RandomForest",
    ),
    _forest(
        "extra_trees",
        "Balanced extra trees",
        "Averages decision trees that cut at random places, for a smoother boundary.",
        "learners.forests:ExtraTrees",
    ),
    _forest(
        "pu_bagging",
        "PU bagging",
        "Averages trees that each set all positives against a few unlabeled rows.",
        "learners.forests:PUBagging",
    ),
    Method(
        "boosted_trees",
        "Boosted trees",
        "Adds up small decision trees, each correcting the mistakes of those before.",
        "learners.boosted_trees:BoostedTrees",
        (
            TREES,
            positive("learning_rate", "Share of each tree's correction that is applied.", high=1),
            Parameter("max_depth", int, "Most splits from a tree's root to a leaf.", 1, 16),
            positive("l2", "Damping of leaves that hold few rows; more is smoother."),
            *SAMPLING,
        ),
        lambda scale: {"max_depth": [2, 6], "n_estimators": [100, 200, 300]},
        kind="pu",
        uses_negatives=True,
    ),
    Method(
        "label_spreading",
        "Label spreading",
        "Passes the label on from neighbour to neighbour, along the shapes that all rows form.",
        "learners.spreading:LabelSpreading",
        (
            count("k", "Neighbours that each row is linked to.", high=200),
            Parameter(
                "alpha",
                float,
                "Share of a row's value that comes from its neighbours; more spreads further.",
                low=0,
                high=0.999,
            ),
        ),
        lambda scale: {"alpha": [0.7, 0.9, 0.97]},
        kind="pu",
        uses_negatives=True,
        max_rows=4_000,
    ),
    Method(
        "shared_mixture",
        "Shared mixture",
        "Divides all rows into overlapping ellipses, and accepts those rich in positives.",
        "learners.shared_mixture:SharedMixture",
        (
            count("n_components", "Number of ellipses.", high=200),
            count("restarts", "Fits from different starts, which are averaged.", high=100),
            SEED,
        ),
        lambda scale: {"n_components": [3, 8, 20]},
        kind="pu",
        uses_negatives=True,
        max_rows=4_000,
    ),
    Method(
        "iforest",
        "Isolation forest",
        "Rejects rows that a few random cuts separate from the positives.",
        "descriptions.iforest:IsolationForest",
        (
            *THRESHOLD,
            TREES,
            Parameter("max_samples", int, "Most positives that each tree sees.", low=2, log=True),
            SEED,
        ),
        _isolation_grid,
    ),
)
