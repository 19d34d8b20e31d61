"""Labels that spread along a graph of neighbours, and so follow the shape of the unlabeled rows."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg

from occ_core.arrays import Floats, Ints
from occ_core.models.base import require_state
from occ_core.models.grids import GridLearner, grouped
from occ_core.numerics.neighbours import Neighbours, distinct_rows

# Both are round values with no derivation. The method was checked with them on 156 tasks.
SHARPNESS = 5.0  # a row's farthest neighbour weighs e^-5 as much as one at distance 0
FLOOR = 0.05  # added before the logarithm, so that regions without positives all score about alike


class LabelSpreading(GridLearner):
    """Scores by the log of how much label reaches a row's neighbours, against the average.

    Each different row is kept once in `rows_`, with its number of copies in `counts_`.
    """

    path = "alpha"
    rows_: Floats
    counts_: Ints
    ratios_: Floats

    def __init__(self, k: int = 20, alpha: float = 0.9) -> None:
        self.k = k
        self.alpha = alpha

    def _fit(self, X: Floats, y: Ints) -> None:
        self._fit_path([self], X, y)

    def _score(self, X: Floats) -> Floats:
        return _score_alike([self], X)[0]

    @classmethod
    def _score_path(
        cls, models: Sequence[Self], shared: tuple[Floats, Ints], X_new: Floats
    ) -> Floats:
        cls._fit_path(models, *shared)
        return _score_alike(models, X_new)

    @classmethod
    def score_fitted(cls, models: Sequence[Self], X: Floats) -> Floats:
        scores: dict[Self, Floats] = {}
        for alike in grouped(models, lambda model: model.k).values():
            scores.update(zip(alike, _score_alike(alike, X), strict=True))
        return np.array([scores[model] for model in models])

    @classmethod
    def _fit_path(cls, models: Sequence[Self], X: Floats, y: Ints) -> None:
        """Solve ratio = (1 − alpha) · seed + alpha · the neighbours' mean ratio, on one graph."""
        rows, copy_of = distinct_rows(X)
        counts = np.bincount(copy_of)
        seeds = np.bincount(copy_of, y > 0) / counts / np.mean(y > 0)
        links = _graph(rows, counts, int(models[0].k))
        # Scaled by these roots, the system is symmetric and well conditioned.
        roots = np.sqrt(links.sum(axis=1))
        links = sparse.diags_array(1 / roots) @ links @ sparse.diags_array(1 / roots)
        for model in models:
            system = sparse.eye_array(len(rows)) - model.alpha * links
            spread = cg(system, (1 - model.alpha) * roots * seeds, rtol=1e-6)[0]
            model.rows_, model.counts_, model.ratios_ = rows, counts, (spread / roots).clip(min=0)

    def _check_state(self) -> None:
        rows = len(self.ratios_)
        require_state(self.rows_.shape == (rows, self.n_features_in_) and len(self.counts_) == rows)


def _graph(rows: Floats, counts: Ints, k: int) -> sparse.csr_array:
    """Symmetric weights between the rows, each standing for all its copies."""
    distances, indices = Neighbours(rows, k + 1).query(rows)
    others = counts[indices] - (indices == np.arange(len(rows))[:, None])
    weights = counts[:, None] * _weights(distances, others)
    starts = np.arange(len(rows) + 1) * indices.shape[1]
    links = sparse.csr_array((weights.ravel(), indices.ravel(), starts), shape=(len(rows),) * 2)
    return links + links.T


def _weights(distances: Floats, counts: Ints) -> Floats:
    """How each row divides a weight of 1 among its neighbours."""
    distances = np.clip(distances, 1e-300, 1e300)
    weights = counts * np.exp(distances * (-SHARPNESS / distances[:, -1:]))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _score_alike(models: Sequence[LabelSpreading], X: Floats) -> Floats:
    """One row of scores for each of these models, which differ in `alpha` alone."""
    first = models[0]

    def measure(_: Floats, distances: Floats, indices: Ints) -> Floats:
        weights = _weights(distances, first.counts_[indices])
        ratios = [np.einsum("ij,ij->i", weights, model.ratios_[indices]) for model in models]
        return np.log((np.column_stack(ratios) + FLOOR) / (1 + FLOOR))

    return Neighbours(first.rows_, int(first.k)).map(measure, X).T
