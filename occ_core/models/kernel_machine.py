"""What the methods share whose score is a weighted sum of kernels."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Self

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.models.base import Outcome, attempt, require_state
from occ_core.models.grids import GridScorer, grouped
from occ_core.numerics.distances import typical_squared_distance
from occ_core.numerics.gram import Gram, grams
from occ_core.numerics.kernels import Kernel, kernel_sums, rounded_sums

DENSE_ROWS = 2048  # up to here, even a single model stores its kernel matrix (32 MB)


class KernelMachine(GridScorer):
    """Scores by Σ weightᵢ k(x, support vectorᵢ).

    Subclasses fill `_training_rows`, `_choose_kernel`, `_kernel` and `_solve`.
    """

    support_: Ints  # the support vectors' places among the training rows
    support_vectors_: Floats
    weights_: Floats
    intercept_: float
    # Whether to score in single precision. The two SVMs do, as their solver stops at three
    # decimals anyway. Model files of version 1 lack this, and keep their scores to the last digit.
    rounded_ = False

    @classmethod
    def _score_models(
        cls, models: Sequence[Self], X: Floats, y: Ints, X_new: Floats
    ) -> list[Outcome]:
        """Share the distances among kernels, and each kernel's values among its models."""
        rows, signs = cls._training_rows(X, y)
        spread = _spread(rows)
        for model in models:
            model._choose_kernel(rows, spread)
        by_kernel = grouped(models, lambda model: model._kernel())

        outcomes: dict[Self, Outcome] = {}
        terms, solved = [], []
        matrices = grams(
            by_kernel,
            rows,
            lambda kernel: len(by_kernel[kernel]) > 2 or cls._is_dense(kernel, rows),
        )
        earlier: list[Any] = []
        for kernel, gram in zip(by_kernel, matrices, strict=True):
            earlier = cls._carried_over(earlier, gram, signs)
            columns = []
            for model in sorted(by_kernel[kernel], key=lambda model: model._turn()):
                weights = attempt(model._solve, gram, signs, earlier)
                if isinstance(weights, Exception):
                    outcomes[model] = weights
                else:
                    columns.append(weights)
                    solved.append(model)
            if columns:
                terms.append((kernel, np.array(columns).T))

        if terms:
            for model, sums in zip(solved, models[0]._sums(X_new, rows, terms).T, strict=True):
                outcomes[model] = model._from_sums(sums, X_new)
        return [outcomes[model] for model in models]

    def _fit_rows(self, rows: Floats, signs: Floats) -> None:
        self._choose_kernel(rows, _spread(rows))
        (gram,) = grams([self._kernel()], rows, lambda kernel: self._is_dense(kernel, rows))
        self._keep_support(rows, self._solve(gram, signs, []))

    def _keep_support(self, rows: Floats, weights: Floats) -> None:
        self.support_ = np.flatnonzero(weights)
        self.support_vectors_, self.weights_ = rows[self.support_], weights[self.support_]

    def _score(self, X: Floats) -> Floats:
        sums = self._sums(X, self.support_vectors_, [(self._kernel(), self.weights_[:, None])])
        return self._from_sums(sums[:, 0], X)

    def _sums(self, X: Floats, rows: Floats, terms: Sequence[tuple[Kernel, Floats]]) -> Floats:
        return (rounded_sums if self.rounded_ else kernel_sums)(X, rows, terms)

    def _from_sums(self, sums: Floats, X: Floats) -> Floats:
        return sums + self.intercept_

    def _check_state(self) -> None:
        require_state(np.shape(self.support_vectors_) == (len(self.weights_), self.n_features_in_))

    @classmethod
    def _training_rows(cls, X: Floats, y: Ints) -> tuple[Floats, Floats]:
        """The rows that get a weight, and for each +1 or -1."""
        raise NotImplementedError

    def _choose_kernel(self, rows: Floats, spread: Callable[[], float]) -> None:
        """Set the fitted attributes that `_kernel` reads. `spread()` is a squared distance."""
        raise NotImplementedError

    def _kernel(self) -> Kernel:
        raise NotImplementedError

    @classmethod
    def _is_dense(cls, kernel: Kernel, rows: Floats) -> bool:
        """Whether to store the kernel matrix for a single model. It pays if most rows will be
        support vectors."""
        return len(rows) <= DENSE_ROWS

    @classmethod
    def _carried_over(cls, earlier: list[Any], gram: Gram, signs: Floats) -> list[Any]:
        """What the models of a new kernel can use of the work left by those of the last one."""
        return []

    def _turn(self) -> tuple[float, ...]:
        """A sort key. Models of one kernel are solved in this order, each from those before."""
        return ()

    def _solve(self, gram: Gram, signs: Floats, earlier: list[Any]) -> Floats:
        """Set `intercept_` and return a weight per row.

        `earlier` is where the models of one kernel leave work for the next.
        """
        raise NotImplementedError


def _spread(rows: Floats) -> Callable[[], float]:
    return cache(lambda: typical_squared_distance(rows))
