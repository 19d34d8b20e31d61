"""Descriptions by one ellipsoid."""

from collections.abc import Hashable, Sequence
from dataclasses import fields
from typing import Self

import numpy as np

from occ_core.arrays import Floats
from occ_core.models.grids import GridDescription, grouped, params_except
from occ_core.numerics.ellipsoid import Ellipsoid, needed_shrinkage, squared_mahalanobis
from occ_core.numerics.neighbours import distinct_rows
from occ_core.numerics.spectrum import MIN_ROWS_FOR_SCALES, column_scales


class EllipsoidDescription(GridDescription):
    """Scores by minus the squared Mahalanobis distance. Subclasses fill `_estimate`."""

    reg: float | None
    min_targets = MIN_ROWS_FOR_SCALES
    shows_gaps = True

    def _estimate(self, targets: Floats) -> Ellipsoid:
        """The centre and covariance, before shrinkage."""
        raise NotImplementedError

    def _estimate_key(self) -> Hashable:
        """Equal for models whose `_estimate` is the same."""
        return params_except(self, "reg")

    def _shrinkage(self, estimate: Ellipsoid, rows: int) -> float:
        if self.reg is not None:
            return self.reg
        singular = estimate.variances.min() < 1e-8 * estimate.mean_variance
        return float(max(needed_shrinkage(rows, len(estimate.center)), 1e-3 * singular))

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        estimate = self._estimate(targets)
        self.shrinkage_ = self._shrinkage(estimate, len(targets))
        fitted = estimate.shrunk(self.shrinkage_)
        self.center_, self.scale_, self.axes_ = fitted.center, fitted.scale, fitted.axes
        self.variances_, self.rest_ = fitted.variances, fitted.rest

    def _score(self, X: Floats) -> Floats:
        fitted = Ellipsoid(*(getattr(self, f"{field.name}_") for field in fields(Ellipsoid)))
        return -fitted.distances(X)

    @classmethod
    def _score_together(
        cls, models: Sequence[Self], targets: Floats, outliers: Floats, X_new: Floats
    ) -> Floats:
        scores: dict[Self, Floats] = {}
        for alike in grouped(models, lambda model: model._estimate_key()).values():
            estimate = alike[0]._estimate(targets)
            shrunk = [estimate.shrunk(model._shrinkage(estimate, len(targets))) for model in alike]
            scores.update(zip(alike, squared_mahalanobis(shrunk, X_new), strict=True))
        return -np.array([scores[model] for model in models])


class GaussDD(EllipsoidDescription):
    """The targets' mean and covariance.

    A number for `reg` shrinks towards a sphere in the columns' own units. The default shrinks
    only as much as the row count needs, and in standard deviations, so units do not matter.
    """

    def __init__(
        self, fracrej: float = 0.1, reg: float | None = None, threshold_rule: str = "held_out"
    ) -> None:
        self.fracrej = fracrej
        self.reg = reg
        self.threshold_rule = threshold_rule

    def _estimate(self, targets: Floats) -> Ellipsoid:
        scale = np.ones(targets.shape[1]) if self.reg else column_scales(targets)
        return Ellipsoid.of(targets, scale)

    def _estimate_key(self) -> Hashable:
        return bool(self.reg)

    def _held_out_scores(self, targets: Floats, outliers: Floats) -> Floats:
        """Leave-one-out by a rank-one update. It is exact but for holding the shrinkage fixed."""
        (n, d), copy_of = targets.shape, distinct_rows(targets)[1]
        copies = np.bincount(copy_of)[copy_of]
        squares, left = -self._score(targets) / (n - 1), n - copies
        remaining = 1 - (1 - self.shrinkage_) * copies * n / left * squares
        # With few rows, or one that alone spans a direction, the shrinkage would change too.
        if copy_of.max() < 4 * d + 10 or remaining.min() < 0.01:
            return super()._held_out_scores(targets, outliers)
        return -(left - 1) * (n / left) ** 2 * squares / remaining
