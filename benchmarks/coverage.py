"""Whether the intervals and the guarantee hold, in whole searches on simulated rows.

No search is told how its rows depend on each other.
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import occ_core as occ
from benchmarks.timing import print_table
from benchmarks.worlds import World, in_clusters, in_groups, in_series, independent

RESERVED = 29
FRESH_ROWS = 4_000
INDEPENDENT = [
    World("independent", independent, 100, 1000, 0.2, 3.0, RESERVED),
    World("independent", independent, 40, 500, 0.3, 2.0, RESERVED),
    World("independent", independent, 200, 5000, 0.05, 3.5, RESERVED),
]
DEPENDENT = [
    World("8 sites", in_groups(50), 400, 1000),
    World("8 sites", in_groups(50), 400, 0),
    World("60 sites", in_groups(8), 450, 800, reserved=RESERVED),
    World("12 map clusters", in_clusters(25), 300, 1000),
    World("series", in_series(0.9), 400, 1000),
    World("series", in_series(0.95), 600, 0),
]
FIGURES = ["TPR", "PPP", "share", "precision", "guarantee"]


def run(data: Path, quick: bool) -> None:
    def row(world: World, **how: Any) -> list[object]:
        searches = 5 if quick else 40
        held = coverage(world, searches, **how)
        cells = [f"{held[name]:.0%}" if name in held else "" for name in FIGURES]
        return [world.name, world.positives, world.unlabeled, searches, *cells]

    rows = [*map(row, INDEPENDENT), *(row(world, preset="quick") for world in DEPENDENT)]
    print_table(["rows", "positives", "unlabeled", "searches", *FIGURES], rows)


def coverage(world: World, searches: int, **how: Any) -> pd.Series:
    """How often each of `FIGURES` held. `how` is passed to the search."""
    return pd.DataFrame(_simulate(world, seed, how) for seed in range(searches)).mean()


def _simulate(world: World, seed: int, how: dict[str, Any]) -> dict[str, bool]:
    """Whether each 90% interval holds the truth, and whether 90% recall was kept as promised."""
    rng = np.random.default_rng(seed)
    result = occ.search(*world.table(rng), reserve=world.reserved, **how)
    choice = result.recommend()
    model = result.fit(choice)
    fresh, negative = (model.score_samples(world.fresh(rng, FRESH_ROWS, p)) for p in (True, False))
    tpr = np.mean(fresh >= choice.threshold)
    pairs = {"TPR": (choice.expected_tpr, tpr)}
    if choice.share and choice.precision:
        ppp = world.share * tpr + (1 - world.share) * np.mean(negative >= choice.threshold)
        pairs["PPP"] = choice.expected_ppp, ppp
        pairs["share"] = choice.share, world.share
        pairs["precision"] = choice.precision, world.share * tpr / max(ppp, 1e-9)
    held = {name: bool(told.low <= true <= told.high) for name, (told, true) in pairs.items()}
    if world.reserved:
        held["guarantee"] = np.mean(fresh >= result.guarantee(choice, 0.9, 0.95).threshold) >= 0.9
    return held
