"""Support vector data description that follows rows as they come and go."""

from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted, validate_data

from occ_core.arrays import Floats, Ints
from occ_core.errors import OccError
from occ_core.models.base import ROWS, require_state
from occ_core.models.descriptions.svdd import SVDD
from occ_core.numerics.gram import Gram, LazyGram
from occ_core.numerics.kernels import kernel_sum
from occ_core.numerics.qp import Solution
from occ_core.numerics.sphere import move_sphere

# With fewer rows an update is a fresh fit, so that a width is never fixed from a handful.
SETTLED_ROWS = 50


class IncSVDD(SVDD):
    """An SVDD that `partial_fit` and `remove` keep equal to a batch fit to `rows_`.

    With a `window`, only that many of the latest rows count.
    """

    outliers_cost_as_targets = True
    rows_: Floats
    signs_: Floats
    gradient_: Floats

    def __init__(
        self,
        fracrej: float = 0.1,
        kernel: Any = "linear",
        sigma: float | None = None,
        degree: int = 2,
        window: int | None = None,
        fracrej_outlier: float | None = None,
        C_target: float | None = None,
        C_outlier: float | None = None,
        threshold_rule: str = "held_out",
    ) -> None:
        super().__init__(
            fracrej, sigma, kernel, fracrej_outlier, C_target, C_outlier, threshold_rule
        )
        self.degree = degree
        self.window = window

    def partial_fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Add rows: targets, or outlier examples where `y` is -1. Unlabeled rows are skipped.

        The model can score as soon as it has seen two different targets.
        """
        first = not hasattr(self, "rows_")
        new, labels = self._labelled_rows(X, y, reset=first)
        self._begin(new)
        rows = np.vstack([new[:0] if first else self.rows_, new[labels != 0]])
        signs = np.concatenate([[] if first else self.signs_, labels[labels != 0]])
        if not self.__sklearn_is_fitted__() and len(np.unique(rows[signs > 0], axis=0)) < 2:
            self.rows_, self.signs_ = rows, signs
            return self
        return self._update(rows, signs, np.arange(len(rows))[: -(self.window or len(rows))])

    def remove(self, X: ArrayLike) -> Self:
        """Forget these training rows; of equal rows, the oldest goes first."""
        check_is_fitted(self)
        gone = validate_data(self, X, **ROWS, reset=False)
        places: dict[tuple[float, ...], list[int]] = {}
        for place in np.flatnonzero(np.isin(self.rows_[:, 0], gone[:, 0]))[::-1]:
            places.setdefault(tuple(self.rows_[place]), []).append(int(place))
        leaving = []
        for number, row in enumerate(map(tuple, gone)):
            if not places.get(row):
                raise OccError(f"Row {number} of X is not in the model, so nothing was removed.")
            leaving.append(places[row].pop())
        return self._update(self.rows_, self.signs_, np.array(leaving))

    def _update(self, rows: Floats, signs: Floats, leaving: Ints) -> Self:
        """Move on to `rows`, which are `rows_` and then any new ones, without those `leaving`."""
        stays = np.ones(len(rows), dtype=bool)
        stays[leaving] = False
        kept, labels = rows[stays], signs[stays].astype(np.int8)
        self.split(kept, labels)
        updated = copy(self)  # a failed update leaves the model as it was
        if self.__sklearn_is_fitted__() and len(self.rows_) >= SETTLED_ROWS:
            sphere = self._moved_sphere(rows, signs * stays)
            sphere = Solution(sphere.weights[stays], sphere.gradient[stays], sphere.level)
            updated.rows_, updated.signs_ = kept, signs[stays]
            gram = LazyGram(self._kernel(), kept)
            updated._keep_support(kept, updated._adopt(gram, sphere))
            updated.offset_ = updated._threshold(gram, kept, updated.signs_, sphere)
        else:
            updated.offset_ = updated.learn(kept, labels)._offset(kept, labels)
        self.__dict__.update(vars(updated))
        return self

    def _moved_sphere(self, rows: Floats, signs: Floats) -> Solution:
        kernel, new = self._kernel(), rows[len(self.rows_) :]
        weights = np.zeros(len(rows))
        weights[self.support_] = self.weights_
        slopes = kernel_sum(new, self.support_vectors_, kernel, self.weights_)
        gradient = np.concatenate([self.gradient_, slopes - kernel.diagonal(new) / 2])
        return move_sphere(LazyGram(kernel, rows), *self._bounds(signs), weights, gradient)

    def _learn(self, X: Floats, y: Ints) -> None:
        latest = np.flatnonzero(y)[-(self.window or len(y)) :]
        self.rows_, self.signs_ = self._training_rows(X[latest], y[latest])
        self._fit_rows(self.rows_, self.signs_)

    def _problem(self, X: Floats, y: Ints) -> tuple[Gram, Floats, Floats]:
        return LazyGram(self._kernel(), self.rows_), self.rows_, self.signs_

    def _adopt(self, gram: Gram, sphere: Solution) -> Floats:
        self.gradient_ = sphere.gradient
        return super()._adopt(gram, sphere)

    def _shares_work(self) -> bool:
        return self.window is None

    def _check_state(self) -> None:
        super()._check_state()
        n = np.size(self.signs_)
        require_state(np.shape(self.rows_) == (n, self.n_features_in_))
        require_state(np.shape(self.gradient_) == (n,))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "weights_")
