"""The biased SVM of Liu et al. (2003)."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.models.base import Learner
from occ_core.models.grids import grouped
from occ_core.models.kernel_machine import KernelMachine
from occ_core.numerics.gram import Gram
from occ_core.numerics.jit import compiled
from occ_core.numerics.kernels import Kernel, Radial
from occ_core.numerics.qp import Solution, solve

TOLERANCE = 1e-3  # libsvm's default


class Solved(NamedTuple):
    """An earlier model's solution, with the sums that tell how good a start it would make."""

    top_positive: float  # the largest weight of a positive
    top_negative: float  # and of any other row, without its sign
    quadratic: float  # wᵀKw
    total: float  # Σ|w|
    solution: Solution


class BiasedSVM(KernelMachine, Learner):
    """An RBF SVM of positives against all other rows, in which a missed positive costs more.

    The score is libsvm's decision value, and the model's own threshold is 0.
    """

    def __init__(
        self,
        gamma: float | None = None,
        c_unlabeled: float = 0.25,
        c_multiplier: float | None = None,
    ) -> None:
        self.gamma = gamma
        self.c_unlabeled = c_unlabeled
        self.c_multiplier = c_multiplier

    @classmethod
    def score_fitted(cls, models: Sequence[Self], X: Floats) -> Floats:
        """An ensemble's SVMs have most support vectors in common, so measure those once."""
        support = np.unique(np.concatenate([model.support_ for model in models]))
        rows = np.empty((len(support), X.shape[1]))
        weights = np.zeros((len(support), len(models)))
        for column, model in enumerate(models):
            places = support.searchsorted(model.support_)
            rows[places], weights[places, column] = model.support_vectors_, model.weights_
        by_kernel = grouped(range(len(models)), lambda column: models[column]._kernel())
        terms = [(kernel, weights[:, columns]) for kernel, columns in by_kernel.items()]
        order = np.argsort(np.concatenate(list(by_kernel.values())))
        sums = models[0]._sums(X, rows, terms).T[order]
        return sums + np.array([[model.intercept_] for model in models])

    def _fit(self, X: Floats, y: Ints) -> None:
        self._fit_rows(*self._training_rows(X, y))

    @classmethod
    def _training_rows(cls, X: Floats, y: Ints) -> tuple[Floats, Floats]:
        cls.require_both(y)
        return X, np.where(y > 0, 1.0, -1.0)

    def _choose_kernel(self, rows: Floats, spread: Callable[[], float]) -> None:
        self.gamma_, self.rounded_ = float(self.gamma or 2 / spread()), True

    def _kernel(self) -> Kernel:
        return Radial(self.gamma_)

    def _turn(self) -> tuple[float, ...]:
        return self.c_unlabeled, self.c_multiplier or 0.0

    @classmethod
    def _carried_over(cls, earlier: list[Solved], gram: Gram, signs: Floats) -> list[Solved]:
        """Most support vectors stay when the kernel changes, so they make a good start."""
        if not earlier:
            return []
        weights = min(earlier[::-1], key=lambda solved: solved.top_positive).solution.weights
        gradient = gram.times(weights) - signs
        return [Solved(*_summary(signs, weights, gradient), Solution(weights, gradient, np.nan))]

    def _solve(self, gram: Gram, signs: Floats, earlier: list[Solved]) -> Floats:
        c_negative = float(self.c_unlabeled)
        multiplier = self.c_multiplier or (signs < 0).sum() / (signs > 0).sum()
        c_positive = c_negative * float(multiplier)
        factor, start = _best_start(earlier, c_positive, c_negative)
        weights, gradient = (start.weights, start.gradient) if start else (signs, signs)
        problem = _scaled_problem(signs, c_positive, c_negative, factor, weights, gradient)
        solution = solve(gram, *problem, TOLERANCE)
        if factor != 1 or (solution.weights != weights).any():
            earlier.append(Solved(*_summary(signs, solution.weights, solution.gradient), solution))
        self.intercept_ = -solution.level
        return solution.weights


def _best_start(
    earlier: list[Solved], c_positive: float, c_negative: float
) -> tuple[float, Solution | None]:
    """The best earlier solution to start from, and the factor to multiply its weights by.

    Each is tried scaled to just fit the new costs, and also unscaled if it fits already: a
    solution whose weights stayed below a cost is still optimal when that cost rises.
    """
    lowest, best_factor, best = 0.0, 0.0, None
    for top_positive, top_negative, quadratic, total, solution in earlier:
        widest = min(c_positive / top_positive, c_negative / top_negative)
        for factor in (1.0, widest) if widest > 1 else (widest,):
            objective = factor * (factor * quadratic / 2 - total)
            if objective < lowest:
                lowest, best_factor, best = objective, factor, solution
    return best_factor, best


@compiled
def _scaled_problem(
    signs: Floats,
    c_positive: float,
    c_negative: float,
    factor: float,
    weights: Floats,
    gradient: Floats,
) -> tuple[Floats, Floats, Floats, Floats]:
    """The bounds, and `factor` times the weights with their gradient, Kw - signs."""
    n = len(signs)
    low, high, scaled, slopes = np.empty(n), np.empty(n), np.empty(n), np.empty(n)
    for k in range(n):
        bound = c_positive if signs[k] > 0 else -c_negative
        low[k], high[k] = min(bound, 0.0), max(bound, 0.0)
        scaled[k] = bound if factor * weights[k] / bound > 1 - 1e-14 else factor * weights[k]
        slopes[k] = gradient[k] + (factor - 1) * (gradient[k] + signs[k])
    return low, high, scaled, slopes


@compiled
def _summary(signs: Floats, weights: Floats, gradient: Floats) -> tuple[float, float, float, float]:
    top_positive = top_negative = quadratic = total = 0.0
    for k in range(len(signs)):
        top_positive, top_negative = max(top_positive, weights[k]), max(top_negative, -weights[k])
        quadratic += weights[k] * (gradient[k] + signs[k])
        total += abs(weights[k])
    return top_positive, top_negative, quadratic, total
