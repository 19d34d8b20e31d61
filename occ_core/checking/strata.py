"""The unlabeled rows in strata: runs of about equal score."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from occ_core.arrays import Floats, Ints

STRATA = 48
# Strata are narrow where the chance of being positive changes fast: near the top of the list, and
# among the labeled positives. These say how many go to each, against 1 for even steps.
FOR_THE_TOP, FOR_THE_LABELED = 1.4, 0.6
TOP_ROWS = 8  # the very top is not split much finer than this


@dataclass(frozen=True, eq=False)
class Strata:
    """Numbered from the lowest scores up. Tied rows share a stratum, and none is empty."""

    edges: Floats  # the lowest score of each stratum but the first
    of_row: Ints  # for each unlabeled row
    sizes: Ints
    centers: Floats  # mean scores
    labeled: Ints  # how many labeled positives score within each

    @classmethod
    def of(cls, positives: Floats, unlabeled: Floats) -> Self:
        falling, count = np.sort(unlabeled)[::-1], len(unlabeled)
        rank = np.arange(1, count + 1)
        labeled_above = 1 - np.sort(positives).searchsorted(falling) / len(positives)
        way_down = (
            rank / count
            + FOR_THE_TOP * np.log1p(rank / TOP_ROWS) / np.log1p(count / TOP_ROWS)
            + FOR_THE_LABELED * (labeled_above - labeled_above[0])
        )
        steps = np.linspace(0, way_down[-1], STRATA + 1)[1:-1]
        edges = np.unique(falling[way_down.searchsorted(steps)])
        edges = edges[edges > falling[-1]]
        of_row = edges.searchsorted(unlabeled, "right")
        sizes = np.bincount(of_row)
        labeled = np.bincount(edges.searchsorted(positives, "right"), minlength=len(sizes))
        return cls(edges, of_row, sizes, np.bincount(of_row, unlabeled) / sizes, labeled)

    def __len__(self) -> int:
        return len(self.sizes)

    def count(self, rows: np.ndarray, weights: np.ndarray | None = None) -> Floats:
        """How many of these unlabeled rows each stratum holds, or the sum of their weights."""
        return np.bincount(self.of_row[rows], weights, len(self)).astype(np.float64)
