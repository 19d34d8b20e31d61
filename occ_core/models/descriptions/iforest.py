"""Isolation forest."""

import numpy as np

from occ_core.arrays import Floats
from occ_core.models.base import require_state
from occ_core.models.description import Description
from occ_core.models.tree_ensemble import TreeScorer
from occ_core.numerics.trees.isolation import grow_isolation_trees, mean_depth, share_outside
from occ_core.numerics.trees.layout import lay_out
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
        trees = trimmed(trees, len(depths))
        self._keep(trees, lay_out(trees), depths / n_trees)
        self.low_, self.high_ = targets.min(axis=0), targets.max(axis=0)
        self.typical_depth_ = mean_depth(n_rows)

    def _score_block(self, X: Floats) -> Floats:
        # The trees score a row beyond the targets' range like the outermost target, however far
        # off it lies. Had it been in the sample, each cut would have had a chance to isolate it.
        # So its depth becomes the number of cuts that it would be expected to survive.
        depth = super()._score_block(X)
        chance = share_outside(X, self.low_, self.high_).clip(max=1 - 1e-12)
        out = chance > 0
        reached = -np.expm1(depth[out] * np.log1p(-chance[out])) / chance[out]
        depth[out] = (1 - chance[out]) * reached
        return -np.exp2(-depth / self.typical_depth_)

    def _check_state(self) -> None:
        super()._check_state()
        require_state(np.shape(self.low_) == np.shape(self.high_) == (self.n_features_in_,))
