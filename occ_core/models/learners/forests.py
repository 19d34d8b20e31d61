"""Averages of independent trees, each grown on a class-balanced sample."""

from typing import ClassVar

import numpy as np

from occ_core.arrays import Bools, Floats
from occ_core.models.tree_ensemble import TreeLearner
from occ_core.numerics.trees.bagging import grow_forest, node_weights, shrunk_shares
from occ_core.numerics.trees.bins import Bins
from occ_core.numerics.trees.grow import Growth
from occ_core.numerics.trees.layout import Layout, lay_out
from occ_core.numerics.trees.nodes import Trees

_MAX_DEPTH = 64  # a safeguard only; trees seldom reach half of it
# A node with less than 1/512 of the tree's sample is not split, which keeps the trees of thousands
# of positives small. At 1/256, F1 began to fall on simulated tables.
_FINEST = 512


class Forest(TreeLearner):
    """The score is the trees' mean share of positives, with both classes weighing the same."""

    # Trees score new positives lower than those they were grown on. In trials, a cut at one half
    # missed about 30% of the new ones.
    boundary = 0.4
    path = "shrinkage"
    bootstrap: ClassVar[bool] = False
    random_cuts: ClassVar[bool] = False

    def __init__(
        self,
        n_estimators: int = 200,
        shrinkage: float = 3.0,
        max_features: int | None = None,
        unlabeled_ratio: float = 1.0,
        max_positives: int = 3000,
        random_state: int | None = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.shrinkage = shrinkage
        self.max_features = max_features
        self.unlabeled_ratio = unlabeled_ratio
        self.max_positives = max_positives
        self.random_state = random_state

    def _grow(self, X: Floats, bins: Bins, positive: Bools) -> tuple[Trees, Layout, Floats]:
        sizes, rng = self._sample_sizes(positive), np.random.default_rng(self.random_state)
        leaf_rows = sum(sizes) // _FINEST
        growth = Growth(self._tries(X.shape[1]), self.random_cuts, _MAX_DEPTH, leaf_rows, 0.0)
        n_trees = int(self.n_estimators)
        trees = grow_forest(bins, positive, sizes, self.bootstrap, growth, n_trees, rng)
        layout = lay_out(trees)
        return trees, layout, node_weights(trees, layout, X, positive)

    def _values(self, trees: Trees, nodes: Floats) -> Floats:
        return shrunk_shares(trees.child, nodes, float(self.shrinkage)) / self.n_estimators


class RandomForest(Forest):
    """Each tree takes a bootstrap sample of both classes and the best cut of a few columns."""

    bootstrap = True


class ExtraTrees(Forest):
    """Each tree takes all positives and the best of a few random cuts."""

    random_cuts = True
    roots_of_columns = 3


class PUBagging(Forest):
    """Each tree takes all positives, a few unlabeled rows and the best cut of many columns."""

    roots_of_columns = 8
