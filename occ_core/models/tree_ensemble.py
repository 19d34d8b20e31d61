"""What forests and boosted trees have in common: a score that adds up the values of leaves."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from occ_core.arrays import Bools, Floats, Ints
from occ_core.models.base import Learner, Outcome, Scorer
from occ_core.models.catalogue.entry import Params
from occ_core.numerics.threads import map_blocks
from occ_core.numerics.trees.bins import Bins, bin_columns
from occ_core.numerics.trees.nodes import Trees, check_trees, sum_leaves

_BLOCK_ROWS = 4096


class TreeScorer(Scorer):
    """Holds trees as the arrays of `Trees`, and a value for each node."""

    def _keep(self, trees: Trees, value: Floats) -> None:
        self.roots_, self.feature_, self.threshold_, self.child_ = trees
        self.value_ = value

    def _trees(self) -> Trees:
        return Trees(self.roots_, self.feature_, self.threshold_, self.child_)

    def _score(self, X: Floats) -> Floats:
        trees, values = self._trees(), self.value_[None]
        return map_blocks(lambda block: sum_leaves(trees, values, block)[0], X, _BLOCK_ROWS)

    def _check_state(self) -> None:
        check_trees(self._trees(), self.value_, self.n_features_in_)


class TreeLearner(TreeScorer, Learner):
    """Subclasses fill `_grow` and `_values`."""

    n_estimators: int
    max_features: int | None
    unlabeled_ratio: float
    max_positives: int
    random_state: int | None
    # The default number of columns compared at a node, in square roots of their number.
    roots_of_columns: ClassVar[float] = 1
    # Models that differ only in this parameter are read off the same trees.
    read_off: ClassVar[str]

    def _grow(self, X: Floats, bins: Bins, positive: Bools) -> tuple[Trees, Floats]:
        """The trees, and whatever `_values` needs to know of their nodes."""
        raise NotImplementedError

    def _values(self, trees: Trees, nodes: Floats) -> Floats:
        raise NotImplementedError

    def _fit(self, X: Floats, y: Ints) -> None:
        trees, nodes = self._grow(X, bin_columns(X, y > 0), y > 0)
        self._keep(trees, self._values(trees, nodes))

    def _tries(self, n_features: int) -> int:
        default = round(self.roots_of_columns * n_features**0.5)
        return int(min(self.max_features or default, n_features))

    def _sample_sizes(self, positive: Bools, share: float = 1.0) -> tuple[int, int]:
        """How many positives and other rows one tree sees: at most `share` of either."""
        positives, others = int(positive.sum()), int((~positive).sum())
        taken = min(round(share * positives), int(self.max_positives))
        return taken, max(1, round(min(self.unlabeled_ratio * taken, share * others)))

    @classmethod
    def score_grid(cls, grid: Sequence[Params], X: Floats, y: Ints, X_new: Floats) -> list[Outcome]:
        cls.require_both(y)
        bins = bin_columns(X, y > 0)
        groups: dict[Any, dict[int, TreeLearner]] = {}
        for place, params in enumerate(grid):
            model = cls(**params)
            shared = tuple((model.get_params() | {cls.read_off: None}).items())
            groups.setdefault(shared, {})[place] = model
        scores: dict[int, Outcome] = {}
        for group in groups.values():
            largest = max(group.values(), key=lambda model: model.n_estimators)
            trees, nodes = largest._grow(X, bins, y > 0)
            values = np.array([model._values(trees, nodes) for model in group.values()])
            scores.update(zip(group, sum_leaves(trees, values, X_new), strict=True))
        return [scores[place] for place in range(len(grid))]
