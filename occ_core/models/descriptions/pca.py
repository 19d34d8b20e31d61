"""Description by the distance to a linear subspace."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from occ_core.arrays import Floats
from occ_core.errors import OccError
from occ_core.models.base import require_state
from occ_core.models.catalogue.entry import Params
from occ_core.models.grids import GridDescription
from occ_core.numerics.jit import vectorised
from occ_core.numerics.spectrum import NOISE, principal_axes
from occ_core.numerics.threads import map_blocks, rows_per_block


class PcaDD(GridDescription):
    """Scores by minus the squared distance to the span of the largest or smallest eigenvectors.

    `axes_` always holds leading eigenvectors: the kept ones for "largest", and for "smallest"
    those left out, along which the distance is measured.
    """

    few_cells = 100_000
    shows_gaps = True

    def __init__(
        self,
        fracrej: float = 0.1,
        n_components: int | None = None,
        variance: float = 0.9,
        which: str = "largest",
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.n_components = n_components
        self.variance = variance
        self.which = which
        self.threshold_rule = threshold_rule

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        self.center_ = targets.mean(axis=0)
        values, axes = principal_axes(targets - self.center_)
        leading = self._leading(values)
        self.axes_ = axes[:, :leading].copy()
        self.n_components_ = leading if self.which == "largest" else len(axes) - leading

    def _leading(self, values: Floats) -> int:
        """How many leading eigenvectors the model needs."""
        d, count = self.n_features_in_, self.n_components
        if count is not None and count >= d:
            raise OccError(
                f"n_components must be below the number of columns (n_features={d}): "
                "with all of them, every row lies in the subspace."
            )
        shares = np.cumsum(values) / values.sum()
        # The score must keep a direction in which the targets vary, or it is rounding noise.
        rank = int((values > NOISE * values[0]).sum())
        if self.which == "largest":
            return min(
                int((shares <= self.variance).sum()) + 1 if count is None else count, rank - 1
            )
        return min(
            int((shares < 1 - self.variance).sum()) + 1 if count is None else d - count, rank
        )

    def _score(self, X: Floats) -> Floats:
        return _score_subspaces(self.center_, self.axes_, [(self.axes_.shape[1], self.which)], X)[0]

    @classmethod
    def _score_together(
        cls, models: Sequence[Self], targets: Floats, outliers: Floats, X_new: Floats
    ) -> Floats:
        center = targets.mean(axis=0)
        values, axes = principal_axes(targets - center)
        settings = [(model._leading(values), model.which) for model in models]
        return _score_subspaces(center, axes[:, : max(settings)[0]].copy(), settings, X_new)

    def _check_state(self) -> None:
        require_state(self.center_.shape == (self.n_features_in_,))

    def _refit_params(self) -> Params:
        return {"n_components": self.n_components_}


def _score_subspaces(
    center: Floats, axes: Floats, settings: list[tuple[int, str]], X: Floats
) -> Floats:
    """One row of scores per (leading eigenvectors, which), from one projection."""
    inside = np.array([[float(which == "largest")] for _, which in settings])
    trailing = np.arange(axes.shape[1]) >= np.array([[n] for n, _ in settings])
    counted = (trailing == inside).astype(float)

    @np.errstate(invalid="ignore")
    def measure(block: Floats) -> Floats:
        centred, whole = _centre(np.ascontiguousarray(block), center)
        along = axes.T @ centred.T
        squares = np.square(along)
        beyond = whole - squares.sum(axis=0)
        # The subtraction loses a residual that is tiny beside the row, so measure those directly.
        close = np.flatnonzero(beyond < 1e-6 * whole)
        beyond[close] = np.square(centred[close] - (axes @ along[:, close]).T).sum(axis=1)
        return -(counted @ squares + inside * beyond).T

    return map_blocks(measure, X, rows_per_block(X.shape[1])).T


@vectorised
def _centre(X: Floats, center: Floats) -> tuple[Floats, Floats]:
    """Centred rows and their squared lengths, in one pass."""
    centred, lengths = np.empty(X.shape), np.empty(len(X))
    for i in range(len(X)):
        total = 0.0
        for column in range(X.shape[1]):
            centred[i, column] = value = X[i, column] - center[column]
            total += value * value
        lengths[i] = total
    return centred, lengths
