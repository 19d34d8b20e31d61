"""Support vector data description (Tax and Duin, 2004)."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.errors import OccError
from occ_core.models.descriptions.sphere import Sphere
from occ_core.numerics.distances import distances_to
from occ_core.numerics.gram import Gram
from occ_core.numerics.kernels import Custom, Kernel, Linear, Polynomial, Radial
from occ_core.numerics.qp import Solution
from occ_core.numerics.spectrum import column_medians
from occ_core.numerics.sphere import centre_norm
from occ_core.numerics.threads import map_blocks, rows_per_block

# The bound on a known negative's weight when the user sets none. A weight gets this large only
# if no sphere can leave that row out.
UNBOUNDED = 1e4


class SVDD(Sphere):
    """The smallest sphere around the positives, with an RBF kernel exp(-distance² / sigma²).

    The score is minus the squared distance from the centre.
    """

    degree = 2  # for the subclasses, which allow the other kernels below
    outliers_cost_as_targets: ClassVar[bool] = False

    def __init__(
        self,
        fracrej: float = 0.1,
        sigma: float | None = None,
        kernel: Any = "rbf",
        fracrej_outlier: float | None = None,
        C_target: float | None = None,
        C_outlier: float | None = None,
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.sigma = sigma
        self.kernel = kernel
        self.fracrej_outlier = fracrej_outlier
        self.C_target = C_target
        self.C_outlier = C_outlier
        self.threshold_rule = threshold_rule

    @classmethod
    def _training_rows(cls, X: Floats, y: Ints) -> tuple[Floats, Floats]:
        cls.split(X, y)
        return X[y != 0], y[y != 0].astype(np.float64)

    def _choose_kernel(self, rows: Floats, spread: Callable[[], float]) -> None:
        if callable(self.kernel):
            sample = rows[:: 1 + len(rows) // 1000]
            require_inner_products(self._kernel().matrix(sample, sample))
        elif self.kernel in ("rbf", "exponential"):
            self.sigma_ = float(self.sigma or spread() ** 0.5)
        else:
            self.origin_ = column_medians(rows[:: 1 + len(rows) // 15])

    def _kernel(self) -> Kernel:
        if callable(self.kernel):
            return Custom(self.kernel)
        if self.kernel == "rbf":
            return Radial(1 / self.sigma_ / self.sigma_)
        if self.kernel == "exponential":
            return Radial(1 / self.sigma_, squared=False)
        if self.kernel == "poly" and self.degree > 1:
            return Polynomial(self.degree)
        return Linear(tuple(self.origin_))

    def _bounds(self, signs: Floats) -> tuple[Floats, Floats]:
        targets, outliers = int((signs > 0).sum()), int((signs < 0).sum())
        c_target = self.C_target or _cost(targets * self.fracrej)
        if c_target * targets < 1 - 1e-12:
            raise OccError(f"C_target must be at least 1/{targets}, one over the positive rows.")
        if self.fracrej_outlier is not None:
            c_outlier = _cost(outliers * self.fracrej_outlier)
        else:
            c_outlier = c_target if self.outliers_cost_as_targets else _cost(outliers)
        c_outlier = min(self.C_outlier or c_outlier, UNBOUNDED)
        c_target = min(c_target, 2 + outliers * c_outlier)  # more than any weight can reach
        return np.where(signs < 0, -c_outlier, 0.0), np.where(signs > 0, float(c_target), 0.0)

    def _adopt(self, gram: Gram, sphere: Solution) -> Floats:
        norm = centre_norm(gram.diagonal(), sphere.weights, sphere.gradient)
        squared_radius = norm - 2 * sphere.level
        if sphere.weights.min() <= -UNBOUNDED or squared_radius < -1e-9 * abs(norm):
            raise OccError(
                "No sphere holds the positives and leaves out the known negatives. "
                "Raise fracrej_outlier, or use a narrower kernel."
            )
        self.intercept_, self.squared_radius_ = -norm, squared_radius
        return sphere.weights

    def _score(self, X: Floats) -> Floats:
        if not isinstance(self._kernel(), Linear):
            return super()._score(X)
        # The centre is a plain row, so one distance replaces a sum over the support vectors.
        centre = self.origin_ + self.weights_[None] @ (self.support_vectors_ - self.origin_)
        return -map_blocks(distances_to(centre), X, rows_per_block(X.shape[1]))[:, 0]

    @np.errstate(over="ignore", invalid="ignore")
    def _from_sums(self, sums: Floats, X: Floats) -> Floats:
        return self._from_products(sums, self._kernel().diagonal(X))

    def _from_products(self, with_centre: Floats, with_itself: Floats | float) -> Floats:
        return 2 * with_centre - (with_itself - self.intercept_)

    def _score_at(self, depths: Floats) -> Floats:
        return 2 * depths - self.squared_radius_

    def _training_offset(self, targets: Floats) -> float:
        return -self.squared_radius_


def require_inner_products(K: Floats) -> None:
    """Refuse a matrix that is no kernel's, allowing for values rounded to six digits."""
    rounding = 1e-6 * np.abs(K).max()
    if np.abs(K - K.T).max() > rounding:
        raise OccError("The kernel is not symmetric. For dissimilarities, use dlpdd.")
    try:
        np.linalg.cholesky(K + rounding * len(K) ** 0.5 * np.eye(len(K)))
    except np.linalg.LinAlgError:
        raise OccError(
            "The kernel is indefinite (not positive semi-definite), so it defines no sphere. "
            "For dissimilarities, use dlpdd."
        ) from None


def _cost(rows_outside: float) -> float:
    return 1 / rows_outside if rows_outside else np.inf
