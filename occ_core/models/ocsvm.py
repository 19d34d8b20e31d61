"""The one-class SVM of Schölkopf et al. (2001)."""

from collections.abc import Callable

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.models.base import Description
from occ_core.models.kernel_machine import KernelMachine
from occ_core.numerics.gram import Gram
from occ_core.numerics.kernels import Kernel, Radial
from occ_core.numerics.qp import fill, solve


class OneClassSVM(KernelMachine, Description):
    """Separates the positives from the origin of an RBF kernel's space."""

    def __init__(
        self,
        gamma: float | None = None,
        nu: float = 0.1,
        fracrej: float | None = None,
        threshold_rule: str = "held_out",
    ) -> None:
        self.gamma = gamma
        self.nu = nu
        self.fracrej = fracrej
        self.threshold_rule = threshold_rule

    def own_threshold(self, held_out: Floats) -> float:
        return 0.0 if self.fracrej is None else super().own_threshold(held_out)

    def _offset(self, X: Floats, y: Ints) -> float:
        return 0.0 if self.fracrej is None else super()._offset(X, y)

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        self._fit_rows(targets, np.ones(len(targets)))

    @classmethod
    def _training_rows(cls, X: Floats, y: Ints) -> tuple[Floats, Floats]:
        targets, _ = cls.split(X, y)
        return targets, np.ones(len(targets))

    def _choose_kernel(self, rows: Floats, spread: Callable[[], float]) -> None:
        self.gamma_ = float(self.gamma or 1 / spread())

    def _kernel(self) -> Kernel:
        return Radial(self.gamma_)

    def _solve(self, gram: Gram, signs: Floats, earlier: list[Floats]) -> Floats:
        n = len(signs)
        weights = fill(signs, self.nu * n, np.arange(n))
        solution = solve(gram, np.zeros(n), signs, weights, gram.times(weights), 1e-7)
        self.intercept_ = -solution.level
        return solution.weights
