"""Ellipsoids that resist stray rows among the targets."""

import numpy as np

from occ_core.arrays import Floats
from occ_core.models.catalogue.entry import Params
from occ_core.models.descriptions.gaussian import EllipsoidDescription
from occ_core.numerics.ellipsoid import Ellipsoid
from occ_core.numerics.neighbours import distinct_rows
from occ_core.numerics.robust import mcd, tyler

# A row's leverage is its pull on the estimate: (columns + 1) / rows. Above this, which is under
# five rows per column, the formula for left-out scores is too rough and the folds are refitted.
MOST_LEVERAGE = 0.22


class RobustGaussDD(EllipsoidDescription):
    """A Gaussian in which far targets count for less."""

    def __init__(
        self,
        fracrej: float = 0.1,
        tol: float = 1e-3,
        reg: float | None = None,
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.tol = tol
        self.reg = reg
        self.threshold_rule = threshold_rule

    def _estimate(self, targets: Floats) -> Ellipsoid:
        return tyler(targets, self.tol)

    def _held_out_scores(self, targets: Floats, outliers: Floats) -> Floats:
        """Leave-one-out to first order: Tyler's weights give every row the same leverage."""
        (n, d), copy_of = targets.shape, distinct_rows(targets)[1]
        shares = np.bincount(copy_of)[copy_of] / n
        if shares.max() * (d + 1) > MOST_LEVERAGE:
            return super()._held_out_scores(targets, outliers)
        remaining = 1 - (1 - self.shrinkage_) * (d + 1) * shares
        return self._score(targets) / (1 - shares) / remaining

    def _refit_params(self) -> Params:
        return {"tol": max(self.tol, 0.03)}


class McdGaussDD(EllipsoidDescription):
    """A Gaussian fitted to the tightest part of the targets, and to those that agree with it."""

    def __init__(
        self,
        fracrej: float = 0.1,
        support_fraction: float = 0.75,
        reg: float | None = None,
        restarts: int = 500,
        random_state: int | None = 0,
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.support_fraction = support_fraction
        self.reg = reg
        self.restarts = restarts
        self.random_state = random_state
        self.threshold_rule = threshold_rule

    def _estimate(self, targets: Floats) -> Ellipsoid:
        rng = np.random.default_rng(self.random_state)
        return mcd(targets, self.support_fraction, self.restarts, rng)

    def _refit_params(self) -> Params:
        return {"restarts": min(self.restarts, 12)}
