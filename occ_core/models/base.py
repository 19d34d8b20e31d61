"""The contract that every method follows.

Labels are 1 for a positive (a target), 0 for an unlabeled row and -1 for a known negative
(an outlier example). A higher score always means more like the positives.
"""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils import Tags, assert_all_finite
from sklearn.utils.validation import check_is_fitted, validate_data

from occ_core.arrays import Floats, Ints, State
from occ_core.errors import OccError
from occ_core.models.catalogue import CLASSES, method_of
from occ_core.models.catalogue.entry import Params
from occ_core.models.docstring import docstring_of
from occ_core.numerics.threads import map_blocks, one_blas_thread

# One model's scores, or why it has none.
Outcome = Floats | Exception

ROWS: Params = {"dtype": np.float64, "order": "C"}  # the form in which methods get their rows
CHECKED_CELLS = 1_000_000  # values that one thread checks for NaN and infinity at a time


def attempt(score: Callable[..., Floats], *arguments: Any) -> Outcome:
    """Run one model of a grid, so that its failure does not stop the others."""
    try:
        return score(*arguments)
    except Exception as error:
        return error


def require_state(sound: object) -> None:
    """For `_check_state`: refuse fitted attributes that do not fit together."""
    if not sound:
        raise OccError("The model file is damaged: its fitted arrays do not fit together.")


def _surely_finite(X: Floats) -> bool:
    block_rows = 1 + CHECKED_CELLS // X.shape[1]
    with one_blas_thread():
        sums = map_blocks(lambda block: np.atleast_1d(np.vdot(block, block)), X, block_rows)
    return bool(np.isfinite(sums).all())


class Scorer(OutlierMixin, BaseEstimator):
    """A scikit-learn outlier detector whose fitted state is plain data.

    Whatever scoring needs lives in attributes ending in `_`, as numbers, strings, numeric
    arrays or lists of them. Model files hold these attributes by name.
    """

    offset_: float
    n_features_in_: int
    # True if NaN or infinity in a row always gives a score that is not finite. Then it is enough
    # to check the scores, which is quicker than checking the rows.
    shows_gaps: ClassVar[bool] = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.__name__ in CLASSES and cls.__module__.startswith("occ_core."):
            cls.__doc__ = docstring_of(cls, CLASSES[cls.__name__])

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn the scores and the threshold, `offset_`. Without `y`, all rows are positives."""
        rows, labels = self._labelled_rows(X, y, reset=True)
        # BLAS's own threads stay busy for a while after a product, and would slow down ours.
        with one_blas_thread():
            self.learn(rows, labels)
            self.offset_ = self._offset(rows, labels)
        return self

    def _labelled_rows(
        self, X: ArrayLike, y: ArrayLike | None, *, reset: bool
    ) -> tuple[Floats, Ints]:
        """Validated rows, and labels of 1, 0 and -1."""
        options = ROWS | {"reset": reset}
        if y is None and not self.__sklearn_tags__().target_tags.required:
            rows = validate_data(self, X, **options)
            return rows, np.ones(len(rows), dtype=np.int8)
        rows, given = validate_data(self, X, y, y_numeric=True, **options)
        return rows, np.sign(given.astype(np.float64)).astype(np.int8)

    def learn(self, X: Floats, y: Ints) -> Self:
        """Fit to validated arrays and set no threshold: a search takes it from its own scores."""
        self._begin(X)._learn(X, y)
        return self

    def _begin(self, X: Floats) -> Self:
        for parameter in method_of(type(self)).parameters:
            parameter.check(getattr(self, parameter.name))
        self.n_features_in_ = X.shape[1]
        return self

    def score_samples(self, X: ArrayLike) -> Floats:
        """One score per row; higher is more like the positives."""
        check_is_fitted(self)
        rows = validate_data(self, X, **ROWS, reset=False, ensure_all_finite=False)
        # scikit-learn's check is as slow as some methods' scoring. It runs only once a quicker
        # check has failed, for the sake of its error message.
        if not (self.shows_gaps or _surely_finite(rows)):
            assert_all_finite(rows, input_name="X")
        scores = self._score(rows)
        if np.isfinite(scores).all():
            return scores
        assert_all_finite(rows, input_name="X")
        # Only a row so far out that its distances overflow has no finite score.
        return np.where(np.isfinite(scores), scores, -1e300)

    @classmethod
    def score_fitted(cls, models: Sequence[Self], X: Floats) -> Floats:
        """A row of scores for each of several models that learned from the same rows."""
        return np.array([model.score_samples(X) for model in models])

    def decision_function(self, X: ArrayLike) -> Floats:
        """The score minus the threshold: zero or more is accepted."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: ArrayLike) -> Ints:
        """+1 for accepted rows and -1 for rejected ones."""
        return np.where(self.decision_function(X) >= 0, 1, -1)

    def fit_predict(self, X: ArrayLike, y: ArrayLike | None = None) -> Ints:
        """Fit, then predict the same rows. Unlike scikit-learn's, this passes `y` on."""
        return self.fit(X, y).predict(X)

    @classmethod
    def score_grid(cls, grid: Sequence[Params], X: Floats, y: Ints, X_new: Floats) -> list[Outcome]:
        """Learn every model of `grid` from `X` and `y`, and score `X_new` with each.

        Families that share work (see `grids`) must give the same scores as this loop.
        """

        def score(params: Params) -> Floats:
            return cls(**params).learn(X, y)._score(X_new)

        return [attempt(score, params) for params in grid]

    def own_threshold(self, held_out: Floats) -> float:
        """Where this model cuts by itself, given held-out scores of positives."""
        raise NotImplementedError

    def state(self) -> State:
        """The fitted attributes, for a model file."""
        return {k: v for k, v in vars(self).items() if k.endswith("_") and not k.startswith("_")}

    def restore(self, state: State) -> Self:
        """Take the fitted attributes from a model file."""
        self.__dict__.update({k: v for k, v in state.items() if k.endswith("_") and k[0] != "_"})
        self._check_state()
        return self

    def _check_state(self) -> None:
        """Raise `OccError` if restored arrays could send compiled code out of bounds."""

    def _learn(self, X: Floats, y: Ints) -> None:
        raise NotImplementedError

    def _score(self, X: Floats) -> Floats:
        raise NotImplementedError

    def _offset(self, X: Floats, y: Ints) -> float:
        raise NotImplementedError


class Learner(Scorer):
    """A PU method: it sets the positives against all other rows, and cuts at `boundary`.

    Subclasses fill `_fit` and `_score`.
    """

    boundary: ClassVar[float] = 0.0

    def own_threshold(self, held_out: Floats) -> float:
        return self.boundary

    @staticmethod
    def require_both(y: Ints) -> None:
        if (y > 0).all() or (y <= 0).all():
            raise OccError(
                "This method needs positive rows (y = 1) and unlabeled rows (y = 0), "
                "but y holds only one class."
            )

    def _learn(self, X: Floats, y: Ints) -> None:
        self.require_both(y)
        self._fit(X, y)

    def _fit(self, X: Floats, y: Ints) -> None:
        raise NotImplementedError

    def _offset(self, X: Floats, y: Ints) -> float:
        return self.boundary

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
