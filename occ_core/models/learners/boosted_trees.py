"""Gradient-boosted trees of the positives against all other rows."""

import numpy as np

from occ_core.arrays import Bools, Floats
from occ_core.models.tree_ensemble import TreeLearner
from occ_core.numerics.trees.bins import Bins
from occ_core.numerics.trees.boosting import boost
from occ_core.numerics.trees.grow import Growth
from occ_core.numerics.trees.layout import Layout, lay_out
from occ_core.numerics.trees.nodes import Trees, trimmed

_SUBSAMPLE = 0.7  # the most of either class that one tree sees; a common choice in boosting


class BoostedTrees(TreeLearner):
    """Small trees that each correct the ones before. The score is the balanced log-odds."""

    boundary = -0.4  # the log-odds of the forests' boundary, and for the same reason
    path = "n_estimators"
    roots_of_columns = 1.5

    def __init__(
        self,
        n_estimators: int = 200,
        learning_rate: float = 0.05,
        max_depth: int = 6,
        l2: float = 5.0,
        max_features: int | None = None,
        unlabeled_ratio: float = 3.0,
        max_positives: int = 3000,
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.l2 = l2
        self.max_features = max_features
        self.unlabeled_ratio = unlabeled_ratio
        self.max_positives = max_positives
        self.random_state = random_state

    def _grow(self, X: Floats, bins: Bins, positive: Bools) -> tuple[Trees, Layout, Floats]:
        trees, steps = boost(
            bins,
            (np.flatnonzero(positive), np.flatnonzero(~positive)),
            self._sample_sizes(positive, _SUBSAMPLE),
            Growth(self._tries(X.shape[1]), False, int(self.max_depth), 0, float(self.l2)),
            float(self.learning_rate),
            int(self.n_estimators),
            np.random.default_rng(self.random_state),
        )
        trees = trimmed(trees, len(steps))
        return trees, lay_out(trees), steps

    def _values(self, trees: Trees, nodes: Floats) -> Floats:
        """The steps of the first `n_estimators` trees; later ones add nothing."""
        end = np.append(trees.roots, len(nodes))[self.n_estimators]
        return np.where(np.arange(len(nodes)) < end, nodes, 0.0)
