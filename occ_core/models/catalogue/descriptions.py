"""One-class methods built on covariances, prototypes and neighbours."""

from occ_core.models.catalogue.entry import THRESHOLD, Method, Parameter, Scale


def _below(counts: tuple[int, ...], limit: float) -> list[int]:
    """The counts that the data can support; the first one at least."""
    return [count for count in counts if count <= limit] or [counts[0]]


def _neighbour_counts(scale: Scale, counts: tuple[int, ...]) -> list[int]:
    return _below(counts, scale.positives / 2)


SHRINKAGES = [0.001, 0.01, 0.1, 0.3, 0.7]

METHODS: tuple[Method, ...] = (
    Method(
        "gauss_dd",
        "Gaussian",
        "One ellipse around the positives: fast, and hard to beat when they form a single cloud.",
        "gaussian:GaussDD",
        (
            Parameter(
                "reg",
                float,
                "How far to shrink the covariance towards a sphere. Unset: as far as the number "
                "of rows needs, whatever the columns' units.",
                low=0,
                high=1,
                optional=True,
            ),
            *THRESHOLD,
        ),
        lambda scale: {"reg": SHRINKAGES},
    ),
    Method(
        "knndd",
        "Nearest neighbours",
        "Accepts rows that have positives close by; follows any shape.",
        "knn:KnnDD",
        (
            Parameter(
                "k",
                int,
                "Number of neighbours; 'sqrt' is the root of the number of positives. Unset: the "
                "likeliest count, which is nearly always 1.",
                low=1,
                log=True,
                choices=("sqrt",),
                optional=True,
            ),
            Parameter(
                "variant",
                str,
                "Distance to the k-th neighbour (kappa), to the neighbours' mean (delta), or "
                "averaged over the neighbours (gamma).",
                choices=("kappa", "delta", "gamma"),
            ),
            *THRESHOLD,
        ),
        lambda scale: [
            {"k": [1], "variant": ["kappa"]},
            {"k": _neighbour_counts(scale, (2, 5, 10, 20)), "variant": ["kappa", "delta", "gamma"]},
        ],
        max_rows=20_000,
    ),
)
