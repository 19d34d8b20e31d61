"""Gaussian groups that all rows share, and in which the positives are more or less common."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.special import logit
from sklearn.utils.extmath import randomized_svd

from occ_core.arrays import Bools, Floats, Ints
from occ_core.models.grids import GridLearner
from occ_core.numerics.clustering import assign
from occ_core.numerics.mixture import Mixture, normalise
from occ_core.numerics.threads import map_blocks, rows_per_block

MOST_AXES = 12
STEPS = 12  # of EM; averaging over restarts gains more than further steps do
RIDGE = 0.01
PRIOR_ROWS = 0.1  # of either class in every group, so that no ratio is 0 or infinite


class Plane(NamedTuple):
    """The training rows as `(x - center) @ axes`, whose mean square is 1."""

    center: Floats
    axes: Floats
    Z: Floats
    positive: Bools


class SharedMixture(GridLearner):
    """Scores by the log-odds of the positives' density against the other rows'.

    `mixtures_` holds the weights, means and whiteners of each restart, for the other rows.
    `ratios_` is how many times more of the positives each group holds.
    """

    path = "n_components"

    def __init__(
        self, n_components: int = 8, restarts: int = 3, random_state: int | None = 0
    ) -> None:
        self.n_components = n_components
        self.restarts = restarts
        self.random_state = random_state

    @classmethod
    def _prepare(cls, X: Floats, y: Ints) -> Plane:
        # A few positives must still show in the axes, without their noise taking over.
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
        return Plane(center, axes / spread / unit, np.asfortranarray(Z / spread), y > 0)

    def _fit(self, X: Floats, y: Ints) -> None:
        self._fit_plane(self._prepare(X, y))

    def _fit_plane(self, plane: Plane) -> Self:
        rng = np.random.default_rng(self.random_state)
        runs = [_run(plane, int(self.n_components), rng) for _ in range(int(self.restarts))]
        self.center_, self.axes_ = plane.center, plane.axes
        self.mixtures_ = [[run.weights, run.means, run.whiteners] for run, _ in runs]
        self.ratios_ = [ratios for _, ratios in runs]
        return self

    def _score(self, X: Floats) -> Floats:
        def measure(block: Floats) -> Floats:
            Z, chance = (block - self.center_) @ self.axes_, np.zeros(len(block))
            for arrays, ratios in zip(self.mixtures_, self.ratios_, strict=True):
                odds = ratios @ normalise(Mixture(*arrays).log_parts(Z))[1]
                chance += odds / (1 + odds)
            return np.asarray(logit(chance / len(self.ratios_)))

        return map_blocks(measure, X, rows_per_block(max(X.shape[1], self.mixtures_[0][1].size)))

    @classmethod
    def _score_path(cls, models: Sequence[Self], shared: Plane, X_new: Floats) -> Floats:
        return np.array([model._fit_plane(shared)._score(X_new) for model in models])


def _run(plane: Plane, count: int, rng: np.random.Generator) -> tuple[Mixture, Floats]:
    """EM from groups around random rows, of which a third are positives."""
    Z, positive = plane.Z, plane.positive
    first = max(count // 3, 1)
    seeds = np.r_[
        rng.permutation(Z[positive])[:first], rng.permutation(Z[~positive])[: count - first]
    ]
    shares = (assign(Z, seeds) == np.arange(len(seeds))[:, None]).astype(float)
    for _ in range(STEPS):
        groups = Mixture.from_shares(Z, shares, "full", RIDGE, pooled_rows=Z.shape[1])
        positives, others = (
            (shares @ side + PRIOR_ROWS) / side.sum() for side in (positive, ~positive)
        )
        mixture, ratios = Mixture(others, groups.means, groups.whiteners), positives / others
        shares = normalise(mixture.log_parts(Z) + np.log(ratios)[:, None] * positive)[1]
    return mixture, ratios
