"""Logistic regression of the positives against all other rows."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.lapack import dpstrf

from occ_core.arrays import Floats, Ints
from occ_core.errors import NotConvergedError
from occ_core.models.grids import GridLearner
from occ_core.numerics.ridge_logistic import minimise_ridge


class _Path:
    """Solutions for one table, each starting from the one before."""

    def __init__(self, X: Floats, y: Ints) -> None:
        self.target = (y > 0).astype(np.float64)
        self.weight = 0.5 / np.where(y > 0, self.target.sum(), len(y) - self.target.sum())
        # Subtracting a row before the mean makes a constant column exactly zero, without rounding.
        X, origin = X - X[0], X[0]
        mean = self.weight @ X
        X -= mean
        self.center, self.basis = origin + mean, None
        if X.shape[1] > len(X):
            # The coefficients lie in the span of the rows, so coordinates in that span will do.
            factor, order, rank, _ = dpstrf(X @ X.T, lower=True)
            factor = np.tril(factor[:, :rank])
            self.basis = X[order[:rank] - 1], factor[:rank]
            X = factor[np.argsort(order)]
        self.spread = np.sqrt(np.einsum("ij,ij->j", X, X) / len(X)).clip(min=1e-100)
        self.design = np.ones((len(X), X.shape[1] + 1))
        np.divide(X, self.spread, out=self.design[:, :-1])
        self.coef = np.zeros(X.shape[1] + 1)

    def solve(self, C: float) -> tuple[Floats, float]:
        ridge = np.append(self.spread**-2 / (C * len(self.design)), 0)
        if not minimise_ridge(self.design, self.target, self.weight, ridge, self.coef):
            raise NotConvergedError(
                "Logistic regression did not converge. Standardise the columns, or try a smaller C."
            )
        coef = self.coef[:-1] / self.spread
        if self.basis is not None:
            rows, factor = self.basis
            coef = solve_triangular(factor, coef, lower=True, trans="T") @ rows
        # Rounding noise in the intercept would drown the scores of a table of tiny values.
        return coef, float(round(self.coef[-1], 14) - coef @ self.center)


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
