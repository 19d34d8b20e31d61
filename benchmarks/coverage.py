"""Whether the intervals and the guarantee hold, in whole searches on simulated rows."""

from pathlib import Path

import numpy as np
import pandas as pd

import occ_core as occ
from benchmarks.timing import print_table
from occ_core.arrays import Floats

# Positives, unlabeled rows, their share of positives, and how far apart the classes are.
CASES = [(100, 1000, 0.2, 3.0), (40, 500, 0.3, 2.0), (200, 5000, 0.05, 3.5)]
RESERVED = 29
FRESH_ROWS = 10_000


def run(data: Path, quick: bool) -> None:
    def row(case: tuple[int, int, float, float]) -> list[object]:
        covered = pd.DataFrame(_simulate(*case, seed) for seed in range(10 if quick else 60))
        return [*case, len(covered), *(f"{share:.0%}" for share in covered.mean())]

    header = ["positives", "unlabeled", "share", "distance", "searches"]
    print_table([*header, "TPR", "PPP", "share", "precision", "guarantee"], map(row, CASES))


def _rows(rng: np.random.Generator, count: int, share: float, distance: float) -> Floats:
    """Two curved Gaussian classes, and three columns of noise."""
    X = rng.normal(size=(count, 5))
    X[:, 0] += distance * (rng.random(count) < share)
    X[:, 0] += np.sin(2 * X[:, 1])
    return X


def _simulate(
    positives: int, unlabeled: int, share: float, distance: float, seed: int
) -> list[bool]:
    """Whether each 90% interval holds the truth, and whether 90% recall was kept as promised."""
    rng = np.random.default_rng(seed)
    sizes = positives + RESERVED, unlabeled
    X = np.r_[_rows(rng, sizes[0], 1, distance), _rows(rng, sizes[1], share, distance)]
    result = occ.search(X, np.repeat([1, 0], sizes), reserve=RESERVED)
    choice = result.recommend()
    model = result.fit(choice)
    fresh, negative = (model.score_samples(_rows(rng, FRESH_ROWS, s, distance)) for s in (1, 0))
    tpr = np.mean(fresh >= choice.threshold)
    ppp = share * tpr + (1 - share) * np.mean(negative >= choice.threshold)
    estimates = choice.expected_tpr, choice.expected_ppp, choice.share, choice.precision
    truths = tpr, ppp, share, share * tpr / ppp
    covered = [e.low <= truth <= e.high for e, truth in zip(estimates, truths, strict=True)]
    return [*covered, np.mean(fresh >= result.guarantee(choice, 0.9, 0.95).threshold) >= 0.9]
