"""Ellipsoids that resist stray rows among the targets."""

import numpy as np

from occ_core.arrays import Floats
from occ_core.models.catalogue.entry import Params
from occ_core.models.gaussian import EllipsoidDescription
from occ_core.numerics.ellipsoid import Ellipsoid
from occ_core.numerics.robust import mcd, tyler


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


class McdGaussDD(EllipsoidDescription):
    """A Gaussian fitted to the tightest part of the targets, and to those that agree with it."""

    def __init__(
        self,
        fracrej: float = 0.1,
        contamination: float = 0.25,
        reg: float | None = None,
        restarts: int = 500,
        random_state: int | None = 0,
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.contamination = contamination
        self.reg = reg
        self.restarts = restarts
        self.random_state = random_state
        self.threshold_rule = threshold_rule

    def _estimate(self, targets: Floats) -> Ellipsoid:
        rng = np.random.default_rng(self.random_state)
        return mcd(targets, self.contamination, self.restarts, rng)

    def _refit_params(self) -> Params:
        return {"restarts": min(self.restarts, 50)}
