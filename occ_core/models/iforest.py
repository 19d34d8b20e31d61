"""Isolation forest."""

import numpy as np

from occ_core.arrays import Floats
from occ_core.models.base import Description
from occ_core.models.tree_ensemble import TreeScorer
from occ_core.numerics.trees.isolation import grow_isolation_trees, mean_depth
from occ_core.numerics.trees.nodes import trimmed


class IsolationForest(TreeScorer, Description):
    """Rows that few random cuts set apart are outliers. Scores run from -1 to 0."""

    def __init__(
        self,
        fracrej: float = 0.1,
        n_estimators: int = 200,
        max_samples: int = 256,
        threshold_rule: str = "held_out",
        random_state: int | None = 0,
    ) -> None:
        self.fracrej = fracrej
        self.n_estimators = n_estimators
        self.max_samples = max_samples
        self.threshold_rule = threshold_rule
        self.random_state = random_state

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        n_rows, n_trees = int(min(self.max_samples, len(targets))), int(self.n_estimators)
        rng = np.random.default_rng(self.random_state)
        trees, depths = grow_isolation_trees(targets, n_rows, n_trees, rng)
        self._keep(trimmed(trees, len(depths)), depths / (n_trees * mean_depth(n_rows)))

    def _score(self, X: Floats) -> Floats:
        return -np.exp2(-super()._score(X))
