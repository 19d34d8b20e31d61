"""What forests and boosted trees have in common: a score that adds up the values of leaves."""

from collections.abc import Hashable, Sequence
from typing import ClassVar, Self

import numpy as np

from occ_core.arrays import Bools, Floats, Ints, State
from occ_core.models.base import Scorer, require_state
from occ_core.models.grids import GridLearner, grouped, params_except
from occ_core.numerics.threads import map_blocks
from occ_core.numerics.trees.bins import Bins, bin_columns
from occ_core.numerics.trees.layout import Layout, lay_out
from occ_core.numerics.trees.nodes import Trees, are_sound
from occ_core.numerics.trees.sweep import TILE, sum_leaves

_BLOCK_ROWS = 4 * TILE
# Each tree sees at least this many other rows. With only a handful of positives, as many others
# would leave the accepted region open on most sides. The number is a judgement.
_LEAST_OTHERS = 30


class TreeScorer(Scorer):
    """Holds trees as the arrays of `Trees`, and a value for each node."""

    def _keep(self, trees: Trees, layout: Layout, value: Floats) -> None:
        self.roots_, self.feature_, self.threshold_, self.child_ = trees
        self._layout, self.value_ = layout, value

    def restore(self, state: State) -> Self:
        self._layout = lay_out(super().restore(state)._trees())
        return self

    def _trees(self) -> Trees:
        return Trees(self.roots_, self.feature_, self.threshold_, self.child_)

    def _score(self, X: Floats) -> Floats:
        return map_blocks(self._score_block, X, _BLOCK_ROWS)

    def _score_block(self, X: Floats) -> Floats:
        return np.asarray(sum_leaves(self._layout, self.value_[None, self._layout.leaves], X)[0])

    def _check_state(self) -> None:
        require_state(are_sound(self._trees(), self.value_, self.n_features_in_))


class TreeLearner(TreeScorer, GridLearner):
    """Subclasses fill `_grow` and `_values`."""

    n_estimators: int
    max_features: int | None
    unlabeled_ratio: float
    max_positives: int
    random_state: int | None
    # By default a node compares this many times √d of the d columns. 1 is Breiman's rule. The
    # other values, like the trees' other defaults, were tuned on draws from the Landsat, shuttle,
    # bananas and telco tables.
    roots_of_columns: ClassVar[float] = 1

    def _grow(self, X: Floats, bins: Bins, positive: Bools) -> tuple[Trees, Layout, Floats]:
        """The trees, their layout, and whatever `_values` needs to know of their nodes."""
        raise NotImplementedError

    def _values(self, trees: Trees, nodes: Floats) -> Floats:
        raise NotImplementedError

    def _fit(self, X: Floats, y: Ints) -> None:
        trees, layout, nodes = self._grow(*self._prepare(X, y))
        self._keep(trees, layout, self._values(trees, nodes))

    def _grown_as(self) -> Hashable:
        """Equal for models whose trees are the same, as far as each has any.

        The first thresholds are random, so they tell apart other seeds and other training rows.
        """
        return params_except(self, self.path), self.threshold_[:16].tobytes()

    def _tries(self, n_features: int) -> int:
        default = round(self.roots_of_columns * n_features**0.5)
        return int(min(self.max_features or default, n_features))

    def _sample_sizes(self, positive: Bools, share: float = 1.0) -> tuple[int, int]:
        """How many positives and other rows one tree sees: at most `share` of either."""
        positives, others = int(positive.sum()), int((~positive).sum())
        taken = min(round(share * positives), int(self.max_positives))
        wanted = max(self.unlabeled_ratio * taken, _LEAST_OTHERS)
        return taken, round(min(wanted, share * others))

    @classmethod
    def _prepare(cls, X: Floats, y: Ints) -> tuple[Floats, Bins, Bools]:
        return X, bin_columns(X, y > 0), y > 0

    @classmethod
    def _score_path(
        cls, models: Sequence[Self], shared: tuple[Floats, Bins, Bools], X_new: Floats
    ) -> Floats:
        trees, layout, nodes = max(models, key=lambda model: model.n_estimators)._grow(*shared)
        values = [model._values(trees, nodes)[layout.leaves] for model in models]
        return sum_leaves(layout, np.array(values), X_new)

    @classmethod
    def score_fitted(cls, models: Sequence[Self], X: Floats) -> Floats:
        """Rows pass only once through trees that several models have in common."""
        scores: dict[Self, Floats] = {}
        for alike in grouped(models, lambda model: model._grown_as()).values():
            layout = max(alike, key=lambda model: len(model.value_))._layout
            values = np.zeros((len(alike), len(layout.leaves)))
            for row, model in zip(values, alike, strict=True):
                row[: len(model._layout.leaves)] = model.value_[model._layout.leaves]
            scores.update(zip(alike, sum_leaves(layout, values, X), strict=True))
        return np.array([scores[model] for model in models])
