"""One-class methods that judge a row by the positives nearest to it."""

from occ_core.models.catalogue.entry import THRESHOLD, Method, Parameter, count, up_to

METHODS: tuple[Method, ...] = (
    Method(
        "mst_dd",
        "Minimum spanning tree",
        "A tube around the shortest tree that joins the positives; for few rows along curves.",
        "descriptions.mst:MstDD",
        THRESHOLD,
        lambda scale: {},
        max_rows=10_000,
    ),
    Method(
        "nndd",
        "Nearest-neighbour ratio",
        "Accepts a row about as close to a positive as that one is to its own neighbour.",
        "descriptions.local:NnDD",
        (count("k", "Which neighbour to use; above 1 is steadier."), *THRESHOLD),
        lambda scale: {"k": up_to(scale.positives / 2, 1, 2, 3, 5, 8, 12)},
        max_rows=20_000,
    ),
    Method(
        "knndd",
        "Nearest neighbours",
        "Accepts rows that have positives close by; follows any shape.",
        "descriptions.knn:KnnDD",
        (
            Parameter(
                "k",
                int,
                "Number of neighbours; 'sqrt' is the root of the number of positives. Unset: "
                "the likeliest count, which is nearly always 1.",
                low=1,
                high=10_000,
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
            {
                "k": up_to(scale.positives / 2, 2, 5, 10, 20),
                "variant": ["kappa", "delta", "gamma"],
            },
        ],
        max_rows=20_000,
    ),
    Method(
        "lof",
        "Local outlier factor",
        "Rejects rows in thinner surroundings than their neighbours'; for dense and sparse groups.",
        "descriptions.local:LocalOutlierFactorDD",
        (
            count(
                "k",
                "Number of neighbours. Unset: 20, or a third of the positives if fewer.",
                optional=True,
            ),
            *THRESHOLD,
        ),
        lambda scale: {"k": up_to(scale.positives / 2, 3, 5, 10, 15, 20, 35)},
        max_rows=20_000,
    ),
    Method(
        "alp",
        "Average localised proximity",
        "Compares a row's distances with those usual nearby; a steady choice without tuning.",
        "descriptions.local:AlpDD",
        (
            count("k", "Neighbour ranks to compare. Unset: 5.5 ln n.", optional=True),
            count(
                "n_local", "Neighbours that set the usual distances. Unset: 6 ln n.", optional=True
            ),
            *THRESHOLD,
        ),
        lambda scale: {
            "k": up_to(scale.positives / 2, 5, 15, 35),
            "n_local": up_to(scale.positives / 2, 5, 15, 35),
        },
        max_rows=20_000,
    ),
)
