"""Methods built on a kernel or a dissimilarity between pairs of rows."""

from dataclasses import replace

from occ_core.models.catalogue.entry import (
    FRACREJ,
    THRESHOLD,
    THRESHOLD_RULE,
    Grid,
    Method,
    Parameter,
    Scale,
    multiples,
    positive,
)


def _biased_svm_grid(scale: Scale) -> Grid:
    # Both classes get the same total cost. So the factors of `c_unlabeled` below are the cost of
    # one positive, whatever the sizes of the classes.
    per_positive = scale.positives / max(scale.unlabeled + scale.negatives, 1)
    return {
        "gamma": multiples(1 / scale.squared_distance, (0.1, 0.3, 1, 3, 10, 30)),
        "c_unlabeled": multiples(per_positive, (0.1, 0.5, 2.5, 12, 60)),
    }


GAMMA = positive(
    "gamma",
    "Kernel exp(−gamma·distance²): higher follows finer detail. Unset: from the data.",
    optional=True,
)
SIGMA = positive(
    "sigma", "Kernel width: lower follows finer detail. Unset: from the data.", optional=True
)
KERNELS = ("linear", "poly", "rbf", "exponential")
KERNEL = Parameter("kernel", str, "How alike two rows are.", choices=KERNELS, callable=True)
DEGREE = Parameter("degree", int, "Power of the polynomial kernel.", low=1, high=10)
COSTS = (
    Parameter(
        "fracrej_outlier",
        float,
        "Largest share of known negatives inside the sphere. Unset: the method's default.",
        low=0,
        high=1,
        optional=True,
    ),
    positive("C_target", "Bound on a positive's weight. Unset: from fracrej.", optional=True),
    positive(
        "C_outlier",
        "Bound on a known negative's weight. Unset: from fracrej_outlier.",
        optional=True,
    ),
)
PROTOTYPES = Parameter(
    "prototypes",
    int,
    "Rows that may serve as prototypes. A number takes that many of the first positives.",
    low=1,
    choices=("targets", "targets then outliers"),
)

METHODS: tuple[Method, ...] = (
    Method(
        "biased_svm",
        "Biased SVM",
        "Draws a smooth boundary between positives and unlabeled rows, trusting positives more.",
        "learners.biased_svm:BiasedSVM",
        (
            GAMMA,
            positive("c_unlabeled", "Cost of accepting an unlabeled row."),
            positive(
                "c_multiplier",
                "How many times more a missed positive costs. Unset: the classes weigh the same.",
                optional=True,
            ),
        ),
        _biased_svm_grid,
        kind="pu",
        uses_negatives=True,
        # Time grows with the square of the rows. On seven tasks, 4,000 rows gave an SVM's F1 0.001
        # more on average, and 0.005 at most. Few positives gain least from more unlabeled rows.
        max_rows=3000,
        max_others=2000,
    ),
    Method(
        "ocsvm",
        "One-class SVM",
        "Wraps a smooth boundary around the positives, leaving a set share outside.",
        "descriptions.ocsvm:OneClassSVM",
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
            "gamma": multiples(1 / scale.squared_distance, (0.3, 1, 3, 10, 30)),
            "nu": [0.05, 0.2],
        },
        max_rows=3000,
    ),
    Method(
        "svdd",
        "Support vector description",
        "Finds the tightest flexible boundary around the positives that keeps negatives out.",
        "descriptions.svdd:SVDD",
        (SIGMA, replace(KERNEL, choices=("rbf",), callable=False), *COSTS, *THRESHOLD),
        lambda scale: {"sigma": multiples(scale.distance, (0.2, 0.3, 0.45, 0.7, 1.2, 2))},
        uses_negatives=True,
        max_rows=4000,
    ),
    Method(
        "ksvdd",
        "Support vector description, any kernel",
        "The support vector description with a choice of boundary shapes.",
        "descriptions.ksvdd:KSVDD",
        (replace(KERNEL, choices=(*KERNELS, "precomputed")), SIGMA, DEGREE, *COSTS, *THRESHOLD),
        lambda scale: [
            {"kernel": ["exponential"], "sigma": multiples(scale.distance, (0.25, 0.7, 2))},
            {"kernel": ["linear", "poly"]},
        ],
        uses_negatives=True,
        max_rows=4000,
    ),
    Method(
        "incsvdd",
        "Incremental support vector description",
        "A support vector description that can take in new rows and forget old ones.",
        "descriptions.incsvdd:IncSVDD",
        (
            KERNEL,
            SIGMA,
            DEGREE,
            Parameter(
                "window",
                int,
                "How many of the latest rows count. Unset: all.",
                low=2,
                optional=True,
            ),
            *COSTS,
            *THRESHOLD,
        ),
        lambda scale: [
            {"kernel": ["linear"]},
            {"kernel": ["rbf"], "sigma": multiples(scale.distance, (0.3, 0.55, 1))},
        ],
        uses_negatives=True,
        max_rows=4000,
    ),
    Method(
        "parzen_dd",
        "Parzen density",
        "Puts a small bump on every positive and accepts rows where the bumps add up.",
        "descriptions.parzen:ParzenDD",
        (
            positive(
                "h", "Width of each bump. Unset: the likeliest for left-out rows.", optional=True
            ),
            *THRESHOLD,
        ),
        lambda scale: {"h": multiples(scale.distance, (0.03, 0.06, 0.12, 0.25, 0.5))},
        max_rows=20_000,
    ),
    Method(
        "mpm_dd",
        "Minimax probability machine",
        "Finds a smooth score that is high and even across the positives and 0 far from them.",
        "descriptions.mpm:MpmDD",
        (
            SIGMA,
            positive("ridge", "Smoothing: higher gives a plainer boundary."),
            Parameter("nu", float, "Doubt about the mean. It only rescales the score.", low=0),
            Parameter("rho", float, "Doubt about the covariance, which also smooths.", low=0),
            *THRESHOLD,
        ),
        lambda scale: {
            "sigma": multiples(scale.distance, (0.2, 0.4, 0.8, 1.6)),
            "ridge": [0.01, 1.0],
        },
        max_rows=2000,
    ),
    Method(
        "dlpdd",
        "Dissimilarity description",
        "Accepts rows whose mean dissimilarity to a few chosen positives is small.",
        "descriptions.lpdd:DlpDD",
        (
            Parameter(
                "dissimilarity",
                str,
                "Measure distances between rows, or take each column as that to one prototype.",
                choices=("euclidean", "precomputed"),
            ),
            PROTOTYPES,
            *THRESHOLD,
        ),
        lambda scale: {"fracrej": [0.05, 0.1, 0.2]},
        uses_negatives=True,
        max_rows=1000,
    ),
    Method(
        "lpdd",
        "Linear programming description",
        "Builds a flexible boundary from the distances to a few chosen positives.",
        "descriptions.lpdd:LpDD",
        (
            positive(
                "s", "Distances level off at twice this. Unset: from the data.", optional=True
            ),
            Parameter(
                "power", float, "Distances are raised to this.", low=0, high=8, above_low=True
            ),
            PROTOTYPES,
            *THRESHOLD,
        ),
        lambda scale: {"s": multiples(scale.squared_distance, (0.03, 0.1, 0.3, 1))},
        uses_negatives=True,
        max_rows=2000,
    ),
)
