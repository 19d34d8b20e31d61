"""Descriptions by the distance to the nearest targets."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.models.base import require_state
from occ_core.models.grids import GridDescription
from occ_core.models.thresholds import training_threshold
from occ_core.numerics.jit import vectorised
from occ_core.numerics.neighbours import Neighbours, distinct_rows, neighbours_within

LARGEST_LIKELY_K = 256  # `k=None` tries no more, to bound the time; it nearly always finds 1


class KnnDD(GridDescription):
    """Scores by minus a squared distance to the `k` nearest targets.

    "kappa" measures to the k-th, "delta" to their mean, and "gamma" averages over all k.
    Each different target is kept once in `rows_`, with its number of copies in `counts_`.
    """

    def __init__(
        self,
        fracrej: float = 0.1,
        k: int | str | None = 5,
        variant: str = "kappa",
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.k = k
        self.variant = variant
        self.threshold_rule = threshold_rule

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        self.rows_, copy_of = distinct_rows(targets)
        self.counts_ = np.bincount(copy_of)
        self.k_ = self._count(self.rows_, len(targets))

    def _count(self, rows: Floats, n: int) -> int:
        if self.k is None:
            return _likeliest_k(rows)
        return min(round(n**0.5) if isinstance(self.k, str) else int(self.k), n - 1)

    def _score(self, X: Floats) -> Floats:
        return self._score_many([(self.k_, self.variant)], X)[0]

    @classmethod
    def _score_together(
        cls, models: Sequence[Self], targets: Floats, outliers: Floats, X_new: Floats
    ) -> Floats:
        first = models[0]
        first._fit(targets, outliers)
        settings = [(model._count(first.rows_, len(targets)), model.variant) for model in models]
        return first._score_many(settings, X_new)

    def _score_many(self, settings: list[tuple[int, str]], X: Floats) -> Floats:
        """One row of scores per (k, variant), from one search for neighbours."""
        search = Neighbours(self.rows_, max(k for k, _ in settings))
        return search.map(lambda *found: self._measure(settings, *found), X).T

    def _measure(
        self, settings: list[tuple[int, str]], X: Floats, distances: Floats, indices: Ints
    ) -> Floats:
        most = max(k for k, _ in settings)
        if self.counts_.max() > 1:
            distances, indices = _with_copies(distances, indices, self.counts_, most)

        def measure(k: int, variant: str) -> Floats:
            if variant == "delta":
                return _to_mean(X, self.rows_, indices, k)
            return distances[:, k - 1] if variant == "kappa" else distances[:, :k].mean(axis=1)

        return -np.column_stack([measure(*setting) for setting in settings])

    def _held_out_scores(self, targets: Floats, outliers: Floats) -> Floats:
        found = neighbours_within(self.rows_, self.k_)
        scores = self._measure([(self.k_, self.variant)], self.rows_, *found)
        return np.repeat(scores[:, 0], self.counts_)

    def _training_offset(self, targets: Floats) -> float:
        return training_threshold(self._held_out_scores(targets, targets[:0]), self.fracrej)

    def _check_state(self) -> None:
        require_state(
            self.rows_.shape == (len(self.counts_), self.n_features_in_)
            and self.counts_.min() > 0
            and 0 < self.k_ < self.counts_.sum()
        )


def _likeliest_k(rows: Floats) -> int:
    """The k whose density estimate gives the rows the highest leave-one-out likelihood."""
    squared = neighbours_within(rows, LARGEST_LIKELY_K)[0]
    log_radii = np.log(np.maximum(squared, np.finfo(float).tiny)).mean(axis=0) / 2
    return int(np.argmax(np.log(np.arange(len(log_radii)) + 1) - rows.shape[1] * log_radii)) + 1


@vectorised
def _with_copies(distances: Floats, indices: Ints, counts: Ints, k: int) -> tuple[Floats, Ints]:
    """List each neighbour once per copy. If that gives fewer than `k`, the last one repeats."""
    n, found = indices.shape
    all_distances, all_indices = np.empty((n, k)), np.empty((n, k), np.intp)
    for i in range(n):
        source = used = 0
        for place in range(k):
            if used == counts[indices[i, source]] and source < found - 1:
                source, used = source + 1, 0
            all_distances[i, place] = distances[i, source]
            all_indices[i, place] = indices[i, source]
            used += 1
    return all_distances, all_indices


@vectorised
def _to_mean(X: Floats, rows: Floats, indices: Ints, k: int) -> Floats:
    distances, total = np.zeros(len(X)), np.empty(X.shape[1])
    for i in range(len(X)):
        total[:] = 0.0
        for place in range(k):
            neighbour = rows[indices[i, place]]
            for column in range(len(total)):
                total[column] += neighbour[column] - X[i, column]
        for column in range(len(total)):
            distances[i] += (total[column] / k) ** 2
    return distances
