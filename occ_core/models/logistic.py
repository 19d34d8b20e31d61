"""Logistic regression of the positives against all other rows."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.errors import NotConvergedError
from occ_core.models.grid_learner import GridLearner
from occ_core.numerics.ridge_logistic import minimise_ridge


def balanced_weights(y: Ints) -> Floats:
    """Row weights that give the positives one half and all other rows the other."""
    positives = np.count_nonzero(y > 0)
    return np.where(y > 0, 0.5 / positives, 0.5 / (len(y) - positives))


class _Path:
    """Solutions for one table, each starting from the one before."""

    def __init__(self, X: Floats, y: Ints) -> None:
        self.target, self.weight = (y > 0).astype(np.float64), balanced_weights(y)
        self.center = self.weight @ X
        self.design = np.ones((len(X), X.shape[1] + 1))
        np.subtract(X, self.center, out=self.design[:, :-1])
        self.coef = np.zeros(X.shape[1] + 1)

    def solve(self, C: float) -> tuple[Floats, float]:
        ridge = np.full(len(self.coef), 1 / (C * len(self.design)))
        ridge[-1] = 0
        coef = self.coef.copy()
        if not minimise_ridge(self.design, self.target, self.weight, ridge, coef):
            raise NotConvergedError("Logistic regression did not converge. Try a smaller C.")
        self.coef = coef
        return coef[:-1], float(coef[-1] - coef[:-1] @ self.center)


class Logistic(GridLearner):
    """A linear model with an L2 penalty and balanced classes. The score is the log-odds."""

    path = "C"

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _fit(self, X: Floats, y: Ints) -> None:
        self.coef_, self.intercept_ = _Path(X, y).solve(self.C)

    def _score(self, X: Floats) -> Floats:
        return X @ self.coef_ + self.intercept_

    @classmethod
    def _score_path(
        cls, models: Sequence[Self], shared: tuple[Floats, Ints], X_new: Floats
    ) -> Floats:
        path = _Path(*shared)
        for model in sorted(models, key=lambda model: model.C):
            model.coef_, model.intercept_ = path.solve(model.C)
        return np.array([model._score(X_new) for model in models])
