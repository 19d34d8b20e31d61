"""Putting encoded columns on a common scale, so that no unit of measure outweighs the others."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from occ_core.arrays import Bools, Floats, Ints, State
from occ_core.errors import OccError
from occ_core.numerics.jit import compiled
from occ_core.numerics.ranks import ranks_among

RANK_KNOTS = 33
# Scores stay finite however wild a value is.
LARGEST = 1e30


@dataclass(frozen=True)
class Scaler:
    """Optionally replaces values by their ranks, then centres and divides."""

    center: Floats
    spread: Floats
    knots: Floats | None = None  # columns × quantiles

    @classmethod
    def fit(cls, scaling: str, X: Floats, y: Ints, indicator: Bools) -> Self:
        """`scaling` is a choice of the catalogue's `SCALING`. Indicator columns stay 0 or 1."""
        if scaling == "none":
            return cls(np.zeros(X.shape[1]), np.ones(X.shape[1]))
        knots = None
        if scaling == "rank":
            knots = _quantiles(X)
            X = ranks_among(X, knots)
        center, spread = _moments(X)
        if scaling == "positives":
            center, among_positives = _moments(X[y > 0])
            spread = np.where(among_positives > 0, among_positives, spread)
        return cls(center, np.where((spread > 0) & ~indicator, spread, 1.0), knots)

    def transform(self, X: Floats) -> Floats:
        if self.knots is not None and not (self.knots.shape[0] == X.shape[1] and self.knots.size):
            raise OccError("The model file is damaged: its quantiles do not fit its columns.")
        if not np.shape(self.center) == np.shape(self.spread) == X.shape[1:]:
            raise OccError("The model file is damaged: its scales do not fit its columns.")
        X = np.require(X, np.float64, ["C", "W"])
        values = X if self.knots is None else ranks_among(X, self.knots)
        return _standardised(values, self.center, self.spread)

    def state(self) -> State:
        return dict(vars(self))


@compiled
def _standardised(X: Floats, center: Floats, spread: Floats) -> Floats:
    scaled = np.empty(X.shape)
    for row in range(len(X)):
        for column in range(X.shape[1]):
            value = (X[row, column] - center[column]) / spread[column]
            scaled[row, column] = min(max(value, -LARGEST), LARGEST)
    return scaled


def _moments(X: Floats) -> tuple[Floats, Floats]:
    """Mean and standard deviation; the latter is 0 where a column differs only by rounding."""
    center = X.mean(axis=0)
    spread = X.std(axis=0, ddof=int(len(X) > 1))
    return center, np.where(spread > 1e-13 * np.abs(center), spread, 0.0)


def _quantiles(X: Floats) -> Floats:
    """Columns × quantiles. One sort is several times faster than `np.quantile`."""
    ordered = np.sort(np.ascontiguousarray(X.T))
    place = np.linspace(0, len(X) - 1, RANK_KNOTS)
    low, high = (ordered[:, side(place).astype(int)] for side in (np.floor, np.ceil))
    return np.ascontiguousarray(low + (high - low) * (place % 1))
