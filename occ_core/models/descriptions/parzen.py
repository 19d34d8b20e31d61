"""The Parzen density estimate."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from occ_core.arrays import Floats
from occ_core.models.grids import GridDescription
from occ_core.models.thresholds import log_density_threshold
from occ_core.numerics.density import likeliest_width, log_densities

THRESHOLD_ROWS = 5000  # enough left-out scores to place a quantile


class ParzenDD(GridDescription):
    """A Gaussian of width `h` on every target. The score is the log of their mean density."""

    def __init__(
        self, fracrej: float = 0.1, h: float | None = None, threshold_rule: str = "held_out"
    ) -> None:
        self.fracrej = fracrej
        self.h = h
        self.threshold_rule = threshold_rule

    @classmethod
    def _score_together(
        cls, models: Sequence[Self], targets: Floats, outliers: Floats, X_new: Floats
    ) -> Floats:
        """One set of distances serves every width."""
        widths = np.array([model.h or likeliest_width(targets) for model in models], dtype=float)
        return log_densities(X_new, targets, widths).T

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        self.rows_ = targets
        self.h_ = float(self.h or likeliest_width(targets))

    def _score(self, X: Floats) -> Floats:
        return log_densities(X, self.rows_, np.array([self.h_]))[:, 0]

    def _held_out_scores(self, targets: Floats, outliers: Floats) -> Floats:
        queries = targets[np.random.default_rng(0).permutation(len(targets))[:THRESHOLD_ROWS]]
        return log_densities(queries, targets, np.array([self.h_]), leave_out=True)[:, 0]

    def _training_offset(self, targets: Floats) -> float:
        return log_density_threshold(self._score(targets), self.fracrej)
