"""Each model's TPR and PPP at every threshold."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.numerics.cuts import just_below
from occ_core.numerics.jit import compiled
from occ_core.numerics.threads import map_threads

BLOCK_CELLS = 200_000


@dataclass(frozen=True)
class Curves:
    """One row per model, and one column per positive from the highest score down.

    TPR changes only at a positive's score, so these are all the cuts worth considering.
    Tied positives repeat the same cut.
    """

    thresholds: Floats
    hits: Ints  # positives accepted
    flagged: Ints  # unlabeled rows accepted
    auc: Floats  # of positives against unlabeled rows, one per model
    unlabeled: int

    @classmethod
    def of(cls, scores: Floats, y: Ints) -> Self:
        positive, unlabeled = np.flatnonzero(y > 0), np.flatnonzero(y == 0)
        shape = (len(scores), len(positive))
        thresholds, auc = np.empty(shape), np.empty(len(scores))
        hits, flagged = np.empty(shape, np.int32), np.empty(shape, np.int32)
        step = max(1, BLOCK_CELLS // len(y))

        def fill(start: int) -> None:
            block = slice(start, start + step)
            groups = [scores[block].take(rows, axis=1) for rows in (positive, unlabeled)]
            for group in groups:
                group.sort(axis=1)
            _trace(groups[0], groups[1], thresholds[block], hits[block], flagged[block], auc[block])

        map_threads(fill, range(0, len(scores), step))
        return cls(thresholds, hits, flagged, auc, len(unlabeled))

    @property
    def positives(self) -> int:
        return int(self.hits.shape[1])

    def without_last(self, count: int) -> Self:
        """With no cut that accepts the `count` lowest positives: they repeat the cut above."""
        if not count:
            return self
        ranks = np.minimum(np.arange(self.positives), self.positives - count - 1)
        return replace(
            self,
            thresholds=self.thresholds[:, ranks],
            hits=self.hits[:, ranks],
            flagged=self.flagged[:, ranks],
        )


@compiled
def _trace(
    positives: Floats, unlabeled: Floats, thresholds: Floats, hits: Ints, flagged: Ints, auc: Floats
) -> None:
    """Walk up both sorted groups at once."""
    n_positive, n_unlabeled = positives.shape[1], unlabeled.shape[1]
    for model in range(len(positives)):
        p, u = positives[model], unlabeled[model]
        first = below = 0
        wins = 0.0
        while first < n_positive:
            score = p[first]
            end = first + 1
            while end < n_positive and p[end] == score:
                end += 1
            while below < n_unlabeled and u[below] < score:
                below += 1
            tied = below
            while tied < n_unlabeled and u[tied] == score:
                tied += 1
            lower = max(p[first - 1] if first else -np.inf, u[below - 1] if below else -np.inf)
            cut = just_below(score, lower)
            for rank in range(n_positive - end, n_positive - first):
                thresholds[model, rank] = cut
                hits[model, rank] = n_positive - first
                flagged[model, rank] = n_unlabeled - below
            wins += (end - first) * (below + tied) / 2
            first = end
        auc[model] = wins / (n_positive * n_unlabeled)
