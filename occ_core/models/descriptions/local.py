"""Descriptions that judge a row's distance to the targets by the targets' own spacing there."""

from collections.abc import Sequence
from math import log
from typing import Self

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.models.base import require_state
from occ_core.models.grids import GridDescription
from occ_core.models.thresholds import training_threshold
from occ_core.numerics.jit import vectorised
from occ_core.numerics.neighbours import Neighbours, distinct_rows, neighbours_within


class LocalDescription(GridDescription):
    """Keeps each different target once, in `rows_`: copies would make the spacing zero."""

    rows_: Floats

    def _counts(self, n: int) -> tuple[int, int]:
        """Neighbours needed of each of `n` targets, and of a row that is scored."""
        raise NotImplementedError

    def _survey(self, distances: Floats, indices: Ints) -> None:
        """Store the spacing around each target, given its neighbours."""
        raise NotImplementedError

    def _compare(self, distances: Floats, indices: Ints) -> Floats:
        """Score rows, given their neighbours among the targets."""
        raise NotImplementedError

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        self._fit_together([self], targets)

    def _score(self, X: Floats) -> Floats:
        return self._score_fitted([self], X)[0]

    @classmethod
    def _score_together(
        cls, models: Sequence[Self], targets: Floats, outliers: Floats, X_new: Floats
    ) -> Floats:
        cls._fit_together(models, targets)
        return cls._score_fitted(models, X_new)

    @classmethod
    def _fit_together(cls, models: Sequence[Self], targets: Floats) -> None:
        rows = distinct_rows(targets)[0]
        counts = [model._counts(len(rows))[0] for model in models]
        squares, indices = neighbours_within(rows, max(counts))
        distances = np.sqrt(np.maximum(squares, np.finfo(float).tiny))
        for model, count in zip(models, counts, strict=True):
            model.rows_ = rows
            model._survey(distances[:, :count].copy(), indices[:, :count])

    @classmethod
    def _score_fitted(cls, models: Sequence[Self], X: Floats) -> Floats:
        rows = models[0].rows_

        def compare(block: Floats, squares: Floats, indices: Ints) -> Floats:
            distances = np.sqrt(squares)
            return np.column_stack([model._compare(distances, indices) for model in models])

        most = max(model._counts(len(rows))[1] for model in models)
        return Neighbours(rows, most).map(compare, X).T

    def _training_offset(self, targets: Floats) -> float:
        return training_threshold(self._scores_among_others(), self.fracrej)

    def _scores_among_others(self) -> Floats:
        """The targets' own scores, with none counted as its own neighbour."""
        squares, indices = neighbours_within(self.rows_, self._counts(len(self.rows_))[1])
        return self._compare(np.sqrt(squares), indices)

    def _check_rows(self, *arrays: Floats) -> None:
        n = len(self.rows_)
        require_state(n > 1 and self.rows_.shape == (n, self.n_features_in_))
        require_state(all(len(array) == n for array in arrays))


class NnDD(LocalDescription):
    """The squared distance to the k-th nearest target, over that target's to its own k-th."""

    def __init__(self, fracrej: float = 0.1, k: int = 1, threshold_rule: str = "held_out") -> None:
        self.fracrej = fracrej
        self.k = k
        self.threshold_rule = threshold_rule

    def _counts(self, n: int) -> tuple[int, int]:
        k = max(min(self.k, n - 2), 1)
        return k, k

    def _survey(self, distances: Floats, indices: Ints) -> None:
        self.radii_ = distances[:, -1].copy()

    def _compare(self, distances: Floats, indices: Ints) -> Floats:
        last = self._counts(len(self.rows_))[1] - 1
        return -np.square(distances[:, last] / self.radii_[indices[:, last]])

    def _scores_among_others(self) -> Floats:
        """Exact leave-one-out: the row is missing from its neighbour's search too."""
        n = len(self.rows_)
        k = self._counts(n)[0]
        squares, indices = neighbours_within(self.rows_, k + 1)
        neighbour = indices[:, k - 1]
        displaced = (indices[neighbour, :k] == np.arange(n)[:, None]).any(axis=1)
        return -squares[:, k - 1] / squares[neighbour, np.minimum(k - 1 + displaced, n - 2)]

    def _held_out_scores(self, targets: Floats, outliers: Floats) -> Floats:
        return self._scores_among_others()[distinct_rows(targets)[1]]

    def _check_state(self) -> None:
        self._check_rows(self.radii_)


class LocalOutlierFactorDD(LocalDescription):
    """Minus the local outlier factor of Breunig et al. (2000)."""

    def __init__(
        self, fracrej: float = 0.1, k: int | None = None, threshold_rule: str = "held_out"
    ) -> None:
        self.fracrej = fracrej
        self.k = k
        self.threshold_rule = threshold_rule

    def _counts(self, n: int) -> tuple[int, int]:
        k = min(self.k or int(np.clip(n // 3, 1, 20)), n - 1)
        return k, k

    def _survey(self, distances: Floats, indices: Ints) -> None:
        self.radii_ = distances[:, -1].copy()
        self.densities_ = 1 / np.maximum(distances, self.radii_[indices]).mean(axis=1)

    def _compare(self, distances: Floats, indices: Ints) -> Floats:
        k = self._counts(len(self.rows_))[1]
        return -_outlier_factors(distances, indices, k, self.radii_, self.densities_)

    def _check_state(self) -> None:
        self._check_rows(self.radii_, self.densities_)


class AlpDD(LocalDescription):
    """Average localised proximity (Lenz, Peralta and Cornelis, 2021), between 0 and 1."""

    def __init__(
        self,
        fracrej: float = 0.1,
        k: int | None = None,
        n_local: int | None = None,
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.k = k
        self.n_local = n_local
        self.threshold_rule = threshold_rule

    def _sizes(self, n: int) -> tuple[int, int]:
        k, n_local = self.k or round(5.5 * log(n)), self.n_local or round(6 * log(n))
        return min(k, n - 1), min(n_local, n - 1)

    def _counts(self, n: int) -> tuple[int, int]:
        return self._sizes(n)[0], max(self._sizes(n))

    def _survey(self, distances: Floats, indices: Ints) -> None:
        self.spacings_ = distances

    def _compare(self, distances: Floats, indices: Ints) -> Floats:
        k, n_local = self._sizes(len(self.rows_))
        proximities = _proximities(distances, indices, self.spacings_, _falling_weights(n_local))
        proximities.sort(axis=1)
        return proximities @ _falling_weights(k)[::-1].copy()

    def _check_state(self) -> None:
        self._check_rows(self.spacings_)
        require_state(self.spacings_.shape[1:] == self._sizes(len(self.rows_))[:1])


def _falling_weights(count: int) -> Floats:
    return np.arange(count, 0, -1) / (count * (count + 1) / 2)


@vectorised
def _outlier_factors(
    distances: Floats, indices: Ints, k: int, radii: Floats, densities: Floats
) -> Floats:
    factors = np.empty(len(distances))
    for i in range(len(distances)):
        reach = density = 0.0
        for place in range(k):
            reach += max(distances[i, place], radii[indices[i, place]])
            density += densities[indices[i, place]]
        factors[i] = reach * density / k**2
    return factors


@vectorised
def _proximities(distances: Floats, indices: Ints, spacings: Floats, weights: Floats) -> Floats:
    """For each rank, D / (D + d): d is the row's distance and D that usual among its neighbours."""
    k = spacings.shape[1]
    proximities = np.zeros((len(distances), k))
    for i in range(len(distances)):
        usual = proximities[i]
        for place in range(len(weights)):
            weight, spacing = weights[place], spacings[indices[i, place]]
            for rank in range(k):
                usual[rank] += weight * spacing[rank]
        for rank in range(k):
            usual[rank] /= usual[rank] + distances[i, rank]
    return proximities
