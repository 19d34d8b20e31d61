"""Gaussian groups that all rows share, and in which the positives are more or less common."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.special import logit
from sklearn.utils.extmath import randomized_svd

from occ_core.arrays import Bools, Floats, Ints
from occ_core.models.grids import GridLearner
from occ_core.numerics.clustering import assign
from occ_core.numerics.shared_gaussians import fit_groups, quadratic_terms, shares_of
from occ_core.numerics.threads import map_blocks, rows_per_block

# Wider tables are reduced to this many principal axes, as a row's terms grow with their square.
MOST_AXES = 12


class Projection(NamedTuple):
    """The training rows as `(x - center) @ axes`, whose mean square is 1."""

    center: Floats
    axes: Floats
    Z: Floats
    positive: Bools


class SharedMixture(GridLearner):
    """Scores by the log-odds of the positives' density against the other rows'.

    `coefficients_` and `ratios_` are those of `fit_groups`.
    """

    path = "n_components"

    def __init__(
        self, n_components: int = 8, restarts: int = 3, random_state: int | None = 0
    ) -> None:
        self.n_components = n_components
        self.restarts = restarts
        self.random_state = random_state

    @classmethod
    def _prepare(cls, X: Floats, y: Ints) -> Projection:
        # Unweighted, a few positives would not affect the axes. With the classes weighing the
        # same, their noise would decide them. The square root lies in between.
        weights = np.where(y > 0, np.mean(y > 0), np.mean(y <= 0)) ** -0.5
        center = X[0] + np.average(X - X[0], axis=0, weights=weights)
        centred = X - center
        unit = float(np.abs(centred).max()) or 1.0
        centred /= unit
        if X.shape[1] <= MOST_AXES:
            axes = np.eye(X.shape[1])
        else:
            weighted = centred * np.sqrt(weights)[:, None]
            axes = randomized_svd(weighted, MOST_AXES, n_iter=3, random_state=0)[2].T
        Z = centred @ axes
        spread = float(np.sqrt(np.mean(np.square(Z)))) or 1.0
        return Projection(center, axes / spread / unit, Z / spread, y > 0)

    def _fit(self, X: Floats, y: Ints) -> None:
        self._fit_plane(self._prepare(X, y))

    def _fit_plane(self, plane: Projection) -> Self:
        rng = np.random.default_rng(self.random_state)
        starts = [_start(plane, int(self.n_components), rng) for _ in range(int(self.restarts))]
        shares = (np.array(starts) == np.arange(self.n_components)[:, None, None]).astype(float)
        self.center_, self.axes_ = plane.center, plane.axes
        self.coefficients_, self.ratios_ = fit_groups(plane.Z, plane.positive, shares)
        return self

    def _score(self, X: Floats) -> Floats:
        def measure(block: Floats) -> Floats:
            terms = quadratic_terms((block - self.center_) @ self.axes_)
            odds = np.einsum("kr,krn->rn", self.ratios_, shares_of(self.coefficients_, terms))
            return np.asarray(logit((odds / (1 + odds)).mean(axis=0)))

        return map_blocks(
            measure,
            X,
            rows_per_block(max(X.shape[1], *self.coefficients_.shape, self.ratios_.size)),
        )

    @classmethod
    def _score_path(cls, models: Sequence[Self], shared: Projection, X_new: Floats) -> Floats:
        return np.array([model._fit_plane(shared)._score(X_new) for model in models])


def _start(plane: Projection, count: int, rng: np.random.Generator) -> Ints:
    """Each row's group: that of the nearest of some random rows, a third of them positives."""
    first = max(count // 3, 1)
    sides = (plane.positive, first), (~plane.positive, count - first)
    seeds = [rng.permutation(np.flatnonzero(side))[:wanted] for side, wanted in sides]
    return assign(plane.Z, plane.Z[np.concatenate(seeds)])
