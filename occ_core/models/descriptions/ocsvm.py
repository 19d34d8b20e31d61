"""The one-class SVM of Schölkopf et al. (2001)."""

from collections.abc import Callable

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.models.descriptions.sphere import Sphere
from occ_core.numerics.gram import Gram
from occ_core.numerics.kernels import Kernel, Radial
from occ_core.numerics.qp import Solution


class OneClassSVM(Sphere):
    """Separates the positives from the origin of an RBF kernel's space.

    The score is libsvm's decision value. Without `fracrej` the threshold is 0.
    """

    def __init__(
        self,
        gamma: float | None = None,
        nu: float = 0.1,
        fracrej: float | None = None,
        threshold_rule: str = "held_out",
    ) -> None:
        self.gamma = gamma
        self.nu = nu
        self.fracrej = fracrej  # type: ignore[assignment]
        self.threshold_rule = threshold_rule

    def own_threshold(self, held_out: Floats) -> float:
        return 0.0 if self.fracrej is None else super().own_threshold(held_out)

    def _offset(self, X: Floats, y: Ints) -> float:
        return 0.0 if self.fracrej is None else super()._offset(X, y)

    @classmethod
    def _training_rows(cls, X: Floats, y: Ints) -> tuple[Floats, Floats]:
        targets, _ = cls.split(X, y)
        return targets, np.ones(len(targets))

    def _choose_kernel(self, rows: Floats, spread: Callable[[], float]) -> None:
        self.gamma_, self.rounded_ = float(self.gamma or 1 / spread()), True

    def _kernel(self) -> Kernel:
        return Radial(self.gamma_)

    def _bounds(self, signs: Floats) -> tuple[Floats, Floats]:
        return np.zeros(len(signs)), signs * min(1 / (self.nu * len(signs)), 2.0)

    def _adopt(self, gram: Gram, sphere: Solution) -> Floats:
        total = self.nu * len(sphere.weights)
        self.intercept_ = -total * (sphere.level + 0.5)
        return total * sphere.weights

    def _score_at(self, depths: Floats) -> Floats:
        return self.weights_.sum() * depths
