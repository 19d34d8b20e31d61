"""Linear programming descriptions (Pękalska, Tax and Duin, 2003)."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Self

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.errors import OccError
from occ_core.models.description import threshold_folds
from occ_core.models.far_rows import threshold_above
from occ_core.models.grids import GridDescription
from occ_core.numerics.distances import (
    distances_to,
    squared_distances,
    typical_squared_distance,
)
from occ_core.numerics.lp import tightest_weights
from occ_core.numerics.threads import map_blocks, rows_per_block

MOST_ENTRIES = 5_000_000  # training rows × prototypes, which take 40 MB
# The default `s` as a share of the typical squared distance. At 1 few distances level off, and
# the boundary is nearly an ellipse.
LEVEL = 1 / 3


class LinearProgramme(GridDescription):
    """Scores by minus a weighted mean dissimilarity to a few prototypes.

    Subclasses turn squared distances into dissimilarities in `_dissimilarities`.
    """

    prototypes: str | int
    precomputed = False
    few_cells = 100_000  # of dissimilarities

    @classmethod
    def _score_together(
        cls, models: Sequence[Self], targets: Floats, outliers: Floats, X_new: Floats
    ) -> Floats:
        """Models with the same prototypes share their distances."""
        shared = cache(partial(_distances, np.vstack([targets, outliers])))
        for model in models:
            model._fit(targets, outliers, shared)
        return np.array([model._score(X_new) for model in models])

    def _fit(
        self, targets: Floats, outliers: Floats, distances: Callable[[int], Floats] | None = None
    ) -> None:
        D, signs = self._problem(targets, outliers, distances)
        self.scale_ = float(D.mean()) or 1.0
        weights, self.radius_ = self._solve(D / self.scale_, signs)
        self.support_, self.weights_ = np.flatnonzero(weights), weights[weights > 0]
        if not self.precomputed:
            self.support_vectors_ = np.vstack([targets, outliers])[self.support_]

    def _problem(
        self, targets: Floats, outliers: Floats, distances: Callable[[int], Floats] | None = None
    ) -> tuple[Floats, Floats]:
        """The dissimilarities of the targets and then the outliers, and their signs."""
        rows = np.vstack([targets, outliers])
        signs = np.repeat([1.0, -1.0], [len(targets), len(outliers)])
        if self.precomputed:
            _require_size(*rows.shape)
            if rows.min() < 0:
                raise OccError("Dissimilarities cannot be negative.")
            return rows, signs
        if isinstance(self.prototypes, str):
            count = len(targets) if self.prototypes == "targets" else len(rows)
        else:
            count = min(self.prototypes, len(targets))
        squared = distances(count) if distances else _distances(rows, count)
        return self._dissimilarities(squared), signs

    def _solve(self, D: Floats, signs: Floats) -> tuple[Floats, float]:
        """The prototypes' weights and the boundary, for dissimilarities in units of `scale_`."""
        targets = (signs > 0).sum()
        # As in dd_tools, fracrej is a share of targets and outliers together. With many outliers
        # that would allow rejecting every target, so it is capped.
        errors = min(len(D) * self.fracrej, targets * max(self.fracrej, 0.5))
        return tightest_weights(D, signs, 1 / errors if errors else np.inf)

    def _score(self, X: Floats) -> Floats:
        weights = self.weights_ / -self.scale_
        if self.precomputed:
            return X[:, self.support_] @ weights
        measure = distances_to(self.support_vectors_)
        return map_blocks(
            lambda block: self._dissimilarities(measure(block)) @ weights,
            X,
            rows_per_block(max(self.support_vectors_.shape)),
        )

    def _training_offset(self, targets: Floats) -> float:
        return -self.radius_ - 1e-12

    def _left_out(self, X: Floats, y: Ints) -> Floats:
        """Cross-validated scores of the targets. A held-out row is no prototype either."""
        targets, outliers = self.split(X, y)
        D, signs = self._problem(targets, outliers)
        folds = np.concatenate([threshold_folds(targets)[0], np.full(len(outliers), -1)])
        itself, D = D == 0, D / self.scale_
        if self.precomputed and X.shape[0] == X.shape[1]:
            itself[np.arange(len(targets)), np.flatnonzero(y > 0)] = True

        def score(fold: int) -> Floats:
            held = folds == fold
            columns = ~itself[held].any(axis=0)
            usable = D.compress(columns, axis=1) if columns.any() else D
            return -usable[held] @ self._solve(usable[~held], signs[~held])[0]

        return self._joined(score, np.unique(folds[signs > 0]), D.size)

    def _offset(self, X: Floats, y: Ints) -> float:
        if self.threshold_rule == "training":
            return super()._offset(X, y)
        return self._held_out_offset(self._left_out(X, y))

    def _held_out_offset(self, held_out: Floats) -> float:
        return self.own_threshold(held_out)

    def _dissimilarities(self, squared: Floats) -> Floats:
        raise NotImplementedError


class DlpDD(LinearProgramme):
    """On Euclidean distances or, with `dissimilarity="precomputed"`, on rows × prototypes."""

    def __init__(
        self,
        fracrej: float = 0.1,
        dissimilarity: str = "euclidean",
        prototypes: str | int = "targets",
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.dissimilarity = dissimilarity
        self.prototypes = prototypes
        self.threshold_rule = threshold_rule

    @property
    def precomputed(self) -> bool:  # type: ignore[override]
        return self.dissimilarity == "precomputed"

    def _dissimilarities(self, squared: Floats) -> Floats:
        return np.sqrt(squared)


class LpDD(LinearProgramme):
    """On distances that level off at 2s, which lets the boundary bend and split."""

    def __init__(
        self,
        fracrej: float = 0.1,
        s: float | None = None,
        power: float = 2.0,
        prototypes: str | int = "targets",
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.s = s
        self.power = power
        self.prototypes = prototypes
        self.threshold_rule = threshold_rule

    def _fit(
        self, targets: Floats, outliers: Floats, distances: Callable[[int], Floats] | None = None
    ) -> None:
        self.s_ = float(self.s or (LEVEL * typical_squared_distance(targets)) ** (self.power / 2))
        super()._fit(targets, outliers, distances)

    def _dissimilarities(self, squared: Floats) -> Floats:
        with np.errstate(over="ignore"):
            values = (squared if self.power == 2 else squared ** (self.power / 2)) / (2 * self.s_)
        np.tanh(values, out=values)
        return np.multiply(values, 2 * self.s_, out=values)

    def _held_out_offset(self, held_out: Floats) -> float:
        return threshold_above(-2 * self.s_ / self.scale_, self, held_out)


def _distances(rows: Floats, prototypes: int) -> Floats:
    _require_size(len(rows), prototypes)
    return squared_distances(rows, rows[:prototypes])


def _require_size(rows: int, prototypes: int) -> None:
    if rows * prototypes > MOST_ENTRIES:
        raise OccError(
            f"{rows:,} rows × {prototypes:,} prototypes is too large a linear programme; the "
            f"limit is {MOST_ENTRIES:,} pairs. Use fewer prototypes, or a sample of the rows."
        )
