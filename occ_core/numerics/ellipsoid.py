"""A centre and a covariance, held as principal axes so that nothing is inverted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from occ_core.arrays import Floats
from occ_core.numerics.spectrum import principal_axes
from occ_core.numerics.threads import map_blocks, rows_per_block

# No variance is smaller than this share of the mean variance.
FLOOR = 1e-10


@dataclass(frozen=True)
class Ellipsoid:
    """The covariance of `(x - center) / scale`."""

    center: Floats
    scale: Floats
    axes: Floats  # orthonormal columns; fewer than the features if rows were fewer
    variances: Floats  # along each axis
    rest: float = 0.0  # the variance in every direction that the axes leave out

    @classmethod
    def of(cls, X: Floats, scale: Floats) -> Self:
        """The mean and the sample covariance."""
        center = X.mean(axis=0)
        variances, axes = principal_axes((X - center) / scale)
        return cls(center, scale, axes, variances / max(len(X) - 1, 1))

    @property
    def missing(self) -> int:
        return self.axes.shape[0] - self.axes.shape[1]

    @property
    def mean_variance(self) -> float:
        return float(self.variances.sum() + self.missing * self.rest) / len(self.center)

    @property
    def log_determinant(self) -> float:
        return float(np.log(self.variances).sum() + self.missing * np.log(self.rest))

    def times(self, factor: float) -> Self:
        return replace(self, variances=self.variances * factor, rest=self.rest * factor)

    def shrunk(self, share: float) -> Self:
        """Moved by `share` towards the sphere of the same mean variance; never singular."""
        mean = self.mean_variance or 1.0
        variances = np.maximum((1 - share) * self.variances + share * mean, FLOOR * mean)
        rest = max((1 - share) * self.rest + share * mean, FLOOR * mean)
        return type(self)(self.center, self.scale, self.axes, variances, rest)

    def distances(self, X: Floats) -> Floats:
        """Squared Mahalanobis distances."""
        return squared_mahalanobis([self], X)[0]


def needed_shrinkage(rows: int, columns: int) -> float:
    """None with ten rows per column, rising to a half at one row per column."""
    return min(max((columns / rows - 0.1) / 1.8, 0.0), 0.5)


def squared_mahalanobis(ellipsoids: Sequence[Ellipsoid], X: Floats) -> Floats:
    """One row of distances per ellipsoid. They must differ in their variances only."""
    first = ellipsoids[0]
    projection = (first.axes / first.scale[:, None]).T
    precisions = 1 / np.array([ellipsoid.variances for ellipsoid in ellipsoids])
    rests = np.array([[ellipsoid.rest] for ellipsoid in ellipsoids])

    @np.errstate(invalid="ignore")
    def measure(block: Floats) -> Floats:
        centred = block - first.center
        squares = np.square(projection @ centred.T)
        distances = precisions @ squares
        if first.missing:
            outside = np.square(centred, out=centred) @ first.scale**-2.0 - squares.sum(axis=0)
            distances += np.maximum(outside, 0.0) / rests
        return distances.T

    return np.ascontiguousarray(map_blocks(measure, X, rows_per_block(X.shape[1])).T)
