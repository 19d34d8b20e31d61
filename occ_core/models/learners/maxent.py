"""Maxent, fitted as a logistic regression with a heavy background (Fithian and Hastie, 2013)."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.errors import NotConvergedError
from occ_core.models.base import require_state
from occ_core.models.grids import GridLearner
from occ_core.models.learners.maxent_features import build_design, hinges
from occ_core.numerics.jit import compiled
from occ_core.numerics.lasso_logistic import minimise_lasso
from occ_core.numerics.threads import map_blocks

MOST_ROWS = 10_000  # of each class; the Maxent program's own default for the background
_BLOCK_ROWS, _TILE_ROWS = 16_384, 128  # scored by a thread at a time, and kept in its cache


class _Path:
    """Solutions for one set of features, each starting from the one before."""

    def __init__(self, model: "Maxent", X: Floats, y: Ints) -> None:
        rng = np.random.default_rng(model.random_state)
        classes = [rng.permutation(np.flatnonzero(rows))[:MOST_ROWS] for rows in (y > 0, y <= 0)]
        rows = np.concatenate(classes)
        positive = y[rows] > 0
        self.design = build_design(X[rows], positive, model.features, model.n_knots)
        self.target = positive.astype(np.float64)
        self.weight = np.where(positive, 1 / len(classes[0]), model.background / len(classes[1]))
        # Centring uncouples the features from the intercept, which is the last of them.
        self.center = self.design.values @ (self.target * self.weight)
        self.center[-1] = 0
        self.design.values[:] -= self.center[:, None]
        self.coef = np.zeros(len(self.center))
        self.coef[-1] = self.no_evidence = -np.log(model.background)

    def solve(self, beta: float) -> Floats:
        """Coefficients of the design's features that add up to the log of the density ratio."""
        coef, design = self.coef.copy(), self.design
        if not minimise_lasso(design.values, self.target, self.weight, beta * design.penalty, coef):
            raise NotConvergedError("Maxent did not converge. Try a larger beta_multiplier.")
        self.coef = coef
        return np.append(coef[:-1], coef[-1] - coef @ self.center - self.no_evidence)


class Maxent(GridLearner):
    """A sparse sum of response curves and products of columns.

    The score is the log of how much more common a row is among positives than in the background.
    """

    path = "beta_multiplier"

    def __init__(
        self,
        beta_multiplier: float = 1.5,
        features: str = "lqhp",
        n_knots: int = 10,
        background: float = 100.0,
        random_state: int | None = 0,
    ) -> None:
        self.beta_multiplier = beta_multiplier
        self.features = features
        self.n_knots = n_knots
        self.background = background
        self.random_state = random_state

    def _fit(self, X: Floats, y: Ints) -> None:
        self._take(_Path(self, X, y))

    def _take(self, path: _Path) -> None:
        """Keep the columns in use, each with its linear and hinge terms added up at the knots."""
        design, knots = path.design, np.linspace(0, 1, self.n_knots)
        ends = np.cumsum([len(design.linear), len(design.pairs)])
        slopes, products, ramps, constant = np.split(path.solve(self.beta_multiplier), [*ends, -1])
        response = np.zeros((len(design.low), self.n_knots))
        values = design.low[:, None] + np.outer(design.high - design.low, knots)
        response[design.linear] = slopes[:, None] * values[design.linear]
        shapes = hinges(knots, self.n_knots)
        response[design.hinged] += ramps.reshape(-1, len(shapes)) @ shapes
        pairs = design.pairs[products != 0]

        self.columns_ = np.union1d(np.flatnonzero(response.any(axis=1)), pairs)
        self.low_, self.high_ = design.low[self.columns_], design.high[self.columns_]
        self.response_ = response[self.columns_]
        self.pairs_ = np.searchsorted(self.columns_, pairs)
        self.pair_weights_ = products[products != 0]
        self.intercept_ = float(constant[0])

    def _score(self, X: Floats) -> Floats:
        return map_blocks(self._score_block, X, _BLOCK_ROWS)

    def _score_block(self, X: Floats) -> Floats:
        curves = self.columns_, self.low_, self.high_, self.response_
        return self.intercept_ + _responses(X, *curves, self.pairs_, self.pair_weights_)

    def _check_state(self) -> None:
        used = len(self.columns_)
        require_state(
            np.isin(self.columns_, np.arange(self.n_features_in_)).all()
            and np.isin(self.pairs_, np.arange(used)).all()
            and np.shape(self.pairs_) == (len(self.pair_weights_), 2)
            and np.shape(self.response_) == (used, self.n_knots)
            and np.shape(self.low_) == np.shape(self.high_) == (used,)
            and (self.low_ < self.high_).all()
        )

    @classmethod
    def _score_path(
        cls, models: Sequence[Self], shared: tuple[Floats, Ints], X_new: Floats
    ) -> Floats:
        path = _Path(models[0], *shared)
        for model in sorted(models, key=lambda model: -model.beta_multiplier):
            model._take(path)
        return np.array([model._score(X_new) for model in models])


@compiled
def _responses(
    X: Floats,
    columns: Ints,
    low: Floats,
    high: Floats,
    response: Floats,
    pairs: Ints,
    pair_weights: Floats,
) -> Floats:
    """The sum of the curves and the products, with each column clamped to its training range."""
    totals, values = np.zeros(len(X)), np.empty((len(columns), _TILE_ROWS))
    steps = response.shape[1] - 1
    for start in range(0, len(X), _TILE_ROWS):
        tile, total = X[start : start + _TILE_ROWS], totals[start:]
        for place in range(len(columns)):
            column, lowest, highest = np.uint64(columns[place]), low[place], high[place]
            per_unit = steps / (highest - lowest)
            for row in range(len(tile)):
                values[place, row] = min(max(tile[row, column], lowest), highest)
            for row in range(len(tile)):
                position = (values[place, row] - lowest) * per_unit
                knot = max(min(int(position), steps - 1), 0)
                below, above = response[place, knot], response[place, knot + 1]
                total[row] += below + (position - knot) * (above - below)
        for pair in range(len(pair_weights)):
            first, second, weight = pairs[pair, 0], pairs[pair, 1], pair_weights[pair]
            for row in range(len(tile)):
                total[row] += weight * values[first, row] * values[second, row]
    return totals
