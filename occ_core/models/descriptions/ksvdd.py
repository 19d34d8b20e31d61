"""Support vector data description with any kernel."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted

from occ_core.arrays import Floats, Ints
from occ_core.errors import OccError
from occ_core.models.descriptions.svdd import SVDD, require_inner_products
from occ_core.numerics.gram import STORED_ROWS, Gram, StoredGram


class KSVDD(SVDD):
    """`SVDD` with a named kernel, a function of two arrays of rows, or a precomputed matrix.

    With `kernel="precomputed"`, fit to the square matrix of the training rows. A query is its
    kernel values against those rows followed by k(x, x), which may be left off if all
    training rows have the same.
    """

    def __init__(
        self,
        fracrej: float = 0.1,
        kernel: Any = "rbf",
        sigma: float | None = None,
        degree: int = 2,
        fracrej_outlier: float | None = None,
        C_target: float | None = None,
        C_outlier: float | None = None,
        threshold_rule: str = "held_out",
    ) -> None:
        super().__init__(
            fracrej, sigma, kernel, fracrej_outlier, C_target, C_outlier, threshold_rule
        )
        self.degree = degree

    def _shares_work(self) -> bool:
        return bool(self.kernel != "precomputed")

    def score_samples(self, X: ArrayLike) -> Floats:
        if self.kernel != "precomputed":
            return super().score_samples(X)
        check_is_fitted(self)
        return self._score(check_array(X, dtype=np.float64))

    def _learn(self, X: Floats, y: Ints) -> None:
        if self.kernel != "precomputed":
            return super()._learn(X, y)
        if X.shape[0] != X.shape[1]:
            raise OccError(f"A precomputed kernel matrix must be square, not {X.shape}.")
        self.split(X, y)
        every = 1 + len(X) // STORED_ROWS
        require_inner_products(X[::every, ::every])
        gram, _, signs = self._problem(X, y)
        weights = self._solve(gram, signs, [])
        self.support_, self.weights_ = np.flatnonzero(weights), weights[weights != 0]
        self.diagonal_ = float(X[0, 0]) if np.allclose(X.diagonal(), X[0, 0], atol=0) else None

    def _problem(self, X: Floats, y: Ints) -> tuple[Gram, Floats, Floats]:
        if self.kernel != "precomputed":
            return super()._problem(X, y)
        # Unlabeled rows keep their place in the matrix; with sign 0 they get no weight.
        return StoredGram((X + X.T) / 2), X, y.astype(np.float64)

    def _score(self, X: Floats) -> Floats:
        if self.kernel != "precomputed":
            return super()._score(X)
        n = self.n_features_in_
        own = X[:, n] if X.shape[1] == n + 1 else self.diagonal_ if X.shape[1] == n else None
        if own is None:
            raise OccError(
                f"Each query needs its kernel values against the {n} training rows, "
                f"then k(x, x): {n + 1} columns, not {X.shape[1]}."
            )
        return self._from_products(X[:, self.support_] @ self.weights_, own)

    def _check_state(self) -> None:
        if self.kernel != "precomputed":
            super()._check_state()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags
