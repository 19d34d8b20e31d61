"""One-class methods built on covariances, subspaces and prototypes."""

from dataclasses import replace

from occ_core.models.catalogue.entry import (
    SEED,
    THRESHOLD,
    Grid,
    Method,
    Parameter,
    Scale,
    count,
    positive,
    up_to,
)


def _mixture_grid(scale: Scale) -> Grid:
    grid: list[dict[str, list[int] | list[str]]] = [
        {"n_target": up_to(scale.positives / 10, 1, 2, 4, 8), "covariance": ["diag"]}
    ]
    if scale.features <= 200:
        counts = up_to(scale.positives / max(scale.features, 10), 1, 2, 3, 5)
        grid.append({"n_target": counts, "covariance": ["full"]})
    return grid


def _subspace_grid(scale: Scale) -> Grid:
    ranks = up_to(min(scale.features - 1, scale.positives / 2), 0, 1, 2, 4, 8, 16, 32)
    return {"n_components": ranks}


def _map_grid(scale: Scale) -> Grid:
    shapes = [[5], [3, 3], [15], [5, 5], [7, 7]]
    return {"grid": shapes[: len(up_to(scale.positives / 2, 5, 9, 15, 25, 49))]}


SHRINKAGE = Parameter(
    "reg",
    float,
    "How far to shrink the covariance towards a sphere. Unset: as far as the number of rows "
    "needs, whatever the columns' units.",
    low=0,
    high=1,
    optional=True,
)
RESTARTS = (count("restarts", "Random starts, of which the best is kept."), SEED)
CENTRES = count("k", "Number of centres.")

GAUSSIANS = (
    Method(
        "gauss_dd",
        "Gaussian",
        "One ellipse around the positives: fast, and hard to beat when they form a single cloud.",
        "descriptions.gaussian:GaussDD",
        (SHRINKAGE, *THRESHOLD),
        lambda scale: {"reg": [0.001, 0.01, 0.1, 0.3, 0.7]},
    ),
    Method(
        "rob_gauss_dd",
        "Robust Gaussian",
        "One ellipse in which far positives count for less, for data with heavy tails.",
        "descriptions.robust_gaussian:RobustGaussDD",
        (
            SHRINKAGE,
            positive("tol", "Stop when no row's distance changes by more than this share.", high=1),
            *THRESHOLD,
        ),
        lambda scale: {"reg": [0.001, 0.01, 0.1, 0.3, 0.7]},
        max_features=1000,
    ),
    Method(
        "mcd_gauss_dd",
        "Minimum covariance determinant",
        "One ellipse around the tightest part of the positives, for when some are mislabeled.",
        "descriptions.robust_gaussian:McdGaussDD",
        (
            Parameter(
                "support_fraction",
                float,
                "The share of the positives that is trusted; the others may be strays.",
                low=0.5,
                high=1,
            ),
            SHRINKAGE,
            *RESTARTS,
            *THRESHOLD,
        ),
        lambda scale: {"support_fraction": [0.75, 0.9], "reg": [0.001, 0.03, 0.3]},
        max_rows=50_000,
        max_features=1000,
    ),
    Method(
        "mog_dd",
        "Mixture of Gaussians",
        "Several ellipses, for positives that fall into groups.",
        "descriptions.mog:MogDD",
        (
            count(
                "n_target",
                "Components for the positives. Unset: up to 5, as the number of rows allows.",
                optional=True,
            ),
            Parameter(
                "n_outlier",
                int,
                "Components for the known negatives, beside a broad background; 'auto' takes one "
                "or two if there are negatives. Unset: score by the positives' density alone.",
                low=0,
                high=100,
                choices=("auto",),
                optional=True,
            ),
            Parameter(
                "covariance",
                str,
                "Shape of a component: any ellipse, one along the columns, or a sphere.",
                choices=("full", "diag", "sphr"),
            ),
            replace(
                SHRINKAGE,
                help="Share of the mean column variance added to every variance. Unset: 0.01 of "
                "each column's own variance.",
            ),
            *RESTARTS,
            *THRESHOLD,
        ),
        _mixture_grid,
        uses_negatives=True,
        max_rows=20_000,
    ),
)

RECONSTRUCTIONS = (
    Method(
        "pca_dd",
        "Principal components",
        "Accepts rows near the line or plane that the positives lie along; for correlated columns.",
        "descriptions.pca:PcaDD",
        (
            Parameter(
                "n_components",
                int,
                "Dimensions of the subspace, fewer than the columns. Unset: by `variance`.",
                low=0,
                optional=True,
            ),
            Parameter("variance", float, "Share of the variance in the subspace.", low=0, high=1),
            Parameter(
                "which",
                str,
                "Span the subspace by the directions of largest or of smallest variance.",
                choices=("largest", "smallest"),
            ),
            *THRESHOLD,
        ),
        _subspace_grid,
    ),
    Method(
        "autoenc_dd",
        "Autoencoder",
        "A small neural network learns to compress the positives, and rejects what it cannot.",
        "descriptions.autoencoder:AutoencoderDD",
        (
            count(
                "n_hidden",
                "Hidden units. Unset: 5, or one fewer than the columns.",
                high=500,
                optional=True,
            ),
            Parameter(
                "decay",
                float,
                "Penalty on large weights; more closes the boundary sooner.",
                low=1e-8,
                high=1,
                log=True,
            ),
            count("max_iter", "Most training steps."),
            SEED,
            *THRESHOLD,
        ),
        lambda scale: {
            "n_hidden": up_to(min(scale.features - 1, scale.positives / 4), 1, 2, 5, 10),
            "decay": [0.001, 0.03],
        },
        max_rows=50_000,
    ),
    Method(
        "kmeans_dd",
        "k-means",
        "Equal balls around the middles of a few groups of positives.",
        "descriptions.prototypes:KMeansDD",
        (CENTRES, *RESTARTS, *THRESHOLD),
        lambda scale: {"k": up_to(scale.positives / 3, 1, 2, 4, 8, 16, 32)},
        max_rows=20_000,
    ),
    Method(
        "kcenter_dd",
        "k-centres",
        "The smallest equal balls that cover every positive; for clean data with sharp edges.",
        "descriptions.prototypes:KCenterDD",
        (CENTRES, *RESTARTS, *THRESHOLD),
        lambda scale: {"k": up_to(scale.positives / 3, 1, 2, 4, 8, 16, 32)},
        max_rows=10_000,
    ),
    Method(
        "som_dd",
        "Self-organising map",
        "A chain or sheet of centres draped over the positives.",
        "descriptions.prototypes:SomDD",
        (
            Parameter(
                "grid",
                tuple,
                "Neurons along each side: one count for a chain, two for a sheet.",
                low=1,
                high=2500,
            ),
            *RESTARTS,
            *THRESHOLD,
        ),
        _map_grid,
    ),
)


METHODS: tuple[Method, ...] = (*GAUSSIANS, *RECONSTRUCTIONS)
