"""Putting encoded columns on a common scale, so that no unit of measure outweighs the others."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from occ_core.arrays import Bools, Floats, Ints, State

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
            knots = np.quantile(X, np.linspace(0, 1, RANK_KNOTS), axis=0).T.copy()
            X = _ranks(X, knots)
        center, spread = _moments(X)
        if scaling == "positives":
            center, among_positives = _moments(X[y > 0])
            spread = np.where(among_positives > 0, among_positives, spread)
        return cls(center, np.where((spread > 0) & ~indicator, spread, 1.0), knots)

    def transform(self, X: Floats) -> Floats:
        scaled = (X if self.knots is None else _ranks(X, self.knots)) - self.center
        scaled /= self.spread
        return np.clip(scaled, -LARGEST, LARGEST, out=scaled)

    def state(self) -> State:
        return dict(vars(self))


def _moments(X: Floats) -> tuple[Floats, Floats]:
    """Mean and standard deviation; the latter is 0 where a column differs only by rounding."""
    center = X.mean(axis=0)
    spread = X.std(axis=0, ddof=int(len(X) > 1))
    return center, np.where(spread > 1e-13 * np.abs(center), spread, 0.0)


def _ranks(X: Floats, knots: Floats) -> Floats:
    """Each value's place among the quantiles, from 0 to 1; tied quantiles share their mean."""
    levels = np.linspace(0, 1, knots.shape[1])
    ranks = np.empty_like(X)
    for column, quantiles in enumerate(knots):
        values, tie = np.unique(quantiles, return_inverse=True)
        ranks[:, column] = np.interp(
            X[:, column], values, np.bincount(tie, levels) / np.bincount(tie)
        )
    return ranks
