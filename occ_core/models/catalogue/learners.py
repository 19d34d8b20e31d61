"""Linear models and tree ensembles."""

from math import log

from occ_core.models.catalogue.entry import SEED, THRESHOLD, Grid, Method, Parameter, Scale

TREES = Parameter("n_estimators", int, "Number of trees.", low=1, high=10_000, log=True)
SAMPLING = (
    Parameter(
        "max_features",
        int,
        "Columns compared at each split. Empty: in proportion to the root of their number.",
        low=1,
        log=True,
        optional=True,
    ),
    Parameter(
        "unlabeled_ratio",
        float,
        "Unlabeled rows that each tree sees per positive; 30 in all at least.",
        low=0,
        above_low=True,
        log=True,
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


def _logistic_grid(scale: Scale) -> Grid:
    # C multiplies a sum over all rows, but the evidence is limited by the smaller class.
    others = scale.unlabeled + scale.negatives
    unit = 2 * max(min(scale.positives, others), 1) / (scale.positives + others)
    return {"C": [float(f"{unit * factor:.2g}") for factor in (0.02, 0.1, 0.5, 5)]}


def _maxent_grid(scale: Scale) -> Grid:
    # The more columns, the stronger the best of those that are only noise.
    unit = 0.3 * log(scale.features + 2)
    multipliers = [float(f"{unit * factor:.2g}") for factor in (0.5, 1, 2)]
    return {"features": ["lh", "lqhp"], "background": [1.0], "beta_multiplier": multipliers}


def _isolation_grid(scale: Scale) -> Grid:
    # A size above the number of positives means all of them, so one such size is enough.
    return {
        "max_samples": [size for size in (16, 64, 256, 1024) if size < 4 * scale.positives] or [16]
    }


METHODS: tuple[Method, ...] = (
    Method(
        name="logistic",
        title="Logistic regression",
        description="Separates positives from the other rows with a weighted sum of the columns.",
        path="logistic:Logistic",
        parameters=(
            Parameter(
                "C",
                float,
                "Weight of the fit against small coefficients; less is simpler.",
                low=0,
                above_low=True,
                log=True,
            ),
        ),
        grid=_logistic_grid,
        kind="pu",
        uses_negatives=True,
    ),
    Method(
        name="maxent",
        title="Maxent",
        description="Adds up a response curve per column, as in species distribution modelling.",
        path="maxent:Maxent",
        parameters=(
            Parameter(
                "beta_multiplier",
                float,
                "Scales the penalty on every feature; more keeps fewer of them.",
                low=0,
                above_low=True,
                log=True,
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
        grid=_maxent_grid,
        kind="pu",
        uses_negatives=True,
        max_rows=20_000,
    ),
    Method(
        name="random_forest",
        title="Balanced random forest",
        description="Averages many decision trees, each grown on a random draw of both classes.",
        path="forests:RandomForest",
        parameters=FOREST,
        grid=lambda scale: {"shrinkage": [1.0, 5.0, 25.0]},
        kind="pu",
        uses_negatives=True,
    ),
    Method(
        name="extra_trees",
        title="Balanced extra trees",
        description="Averages decision trees that cut at random places, for a smoother boundary.",
        path="forests:ExtraTrees",
        parameters=FOREST,
        grid=lambda scale: {"shrinkage": [1.0, 5.0, 25.0]},
        kind="pu",
        uses_negatives=True,
    ),
    Method(
        name="pu_bagging",
        title="PU bagging",
        description="Averages trees that each set all positives against a few unlabeled rows.",
        path="forests:PUBagging",
        parameters=FOREST,
        grid=lambda scale: {"shrinkage": [1.0, 5.0, 25.0]},
        kind="pu",
        uses_negatives=True,
    ),
    Method(
        name="boosted_trees",
        title="Boosted trees",
        description="Adds up small decision trees, each correcting the mistakes of those before.",
        path="boosted_trees:BoostedTrees",
        parameters=(
            TREES,
            Parameter(
                "learning_rate",
                float,
                "Share of each tree's correction that is applied.",
                low=0,
                high=1,
                above_low=True,
                log=True,
            ),
            Parameter("max_depth", int, "Most splits from a tree's root to a leaf.", 1, 16),
            Parameter(
                "l2",
                float,
                "Damping of leaves that hold few rows; more is smoother.",
                low=0,
                above_low=True,
                log=True,
            ),
            *SAMPLING,
        ),
        grid=lambda scale: {"max_depth": [2, 6], "n_estimators": [100, 200, 300]},
        kind="pu",
        uses_negatives=True,
    ),
    Method(
        name="iforest",
        title="Isolation forest",
        description="Rejects rows that a few random cuts separate from the positives.",
        path="iforest:IsolationForest",
        parameters=(
            *THRESHOLD,
            TREES,
            Parameter("max_samples", int, "Most positives that each tree sees.", low=2, log=True),
            SEED,
        ),
        grid=_isolation_grid,
    ),
)
