"""One-class methods, and how they set a threshold that rejects `fracrej` of fresh positives."""

from collections.abc import Callable, Iterable
from copy import copy
from typing import ClassVar, Self

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.errors import OccError
from occ_core.models.base import Scorer
from occ_core.models.catalogue.entry import Params
from occ_core.models.thresholds import held_out_threshold, training_threshold
from occ_core.numerics.neighbours import distinct_rows
from occ_core.numerics.threads import map_threads

THRESHOLD_FOLDS = 10  # the customary number
# Folds are refitted until there are this many held-out scores, and this many below the threshold.
# With 200 below it, the share that is rejected is known to about 7% of itself.
ENOUGH_SCORES, ENOUGH_REJECTED = 2_000, 200


def threshold_folds(targets: Floats) -> tuple[Ints, Ints]:
    """Each target's fold, and the number of different rows in each fold. Copies share a fold."""
    copy_of = distinct_rows(targets)[1]
    folds = np.random.default_rng(0).permutation(copy_of.max() + 1) % THRESHOLD_FOLDS
    return folds[copy_of], np.bincount(folds)


class Description(Scorer):
    """A one-class method: it describes the positives and ignores unlabeled rows.

    Subclasses fill `_fit` and `_score`, and take `fracrej` and `threshold_rule`.
    """

    fracrej: float
    threshold_rule: str
    min_targets: ClassVar[int] = 2
    # With fewer values than this, the folds are refitted one after the other. Such a refit spends
    # its time in Python, which threads cannot run side by side.
    few_cells: ClassVar[int] = 2_000

    def own_threshold(self, held_out: Floats) -> float:
        return held_out_threshold(held_out, self.fracrej)

    @classmethod
    def split(cls, X: Floats, y: Ints) -> tuple[Floats, Floats]:
        """The targets and the outlier examples, if there are targets enough to describe."""
        targets = X[y > 0]
        if len(targets) < cls.min_targets:
            raise OccError(
                f"This method needs at least {cls.min_targets} positive rows "
                f"(n_samples={len(targets)})."
            )
        if (targets == targets[0]).all():
            raise OccError("All positive rows are identical, so there is no spread to describe.")
        return targets, X[y < 0]

    def _learn(self, X: Floats, y: Ints) -> None:
        self._fit(*self.split(X, y))

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        raise NotImplementedError

    def _offset(self, X: Floats, y: Ints) -> float:
        targets, outliers = self.split(X, y)
        if self.threshold_rule == "training":
            return self._training_offset(targets)
        return min(
            self.own_threshold(self._held_out_scores(targets, outliers)),
            self._below_common_rows(targets),
        )

    def _below_common_rows(self, targets: Floats) -> float:
        """A cut just below the rows that are repeated very often.

        Rejecting one of them would alone reject more than `fracrej` of the targets.
        """
        rows, copy_of = distinct_rows(targets)
        common = rows[np.bincount(copy_of) > max(self.fracrej * len(targets), 1)]
        lowest = float(self._score(common).min()) if len(common) else np.inf
        return min(lowest * (1 - 1e-9), lowest * (1 + 1e-9))

    def _training_offset(self, targets: Floats) -> float:
        """The threshold by the rule of dd_tools, from the training rows' own scores."""
        return training_threshold(self._score(targets), self.fracrej)

    def _held_out_scores(self, targets: Floats, outliers: Floats) -> Floats:
        """Scores of targets from models that saw neither them nor a copy of them."""
        folds, sizes = threshold_folds(targets)
        if sizes.sum() <= self.min_targets:
            # Too few to leave one out; the training scores are all there is to go by.
            return np.full(len(targets), self._training_offset(targets))
        so_far = np.cumsum(sizes)
        too_few = (so_far < ENOUGH_SCORES) | (so_far * self.fracrej < ENOUGH_REJECTED)
        needed = min(too_few.sum() + 1, len(sizes))

        def score(fold: int) -> Floats:
            model = self._refit(targets[folds != fold], outliers)
            return model._score(targets[folds == fold])

        return self._joined(score, range(needed), targets.size)

    def _joined(self, score: Callable[[int], Floats], folds: Iterable[int], cells: int) -> Floats:
        if cells < self.few_cells:
            return np.concatenate([score(fold) for fold in folds])
        return np.concatenate(map_threads(score, folds))

    def _refit(self, targets: Floats, outliers: Floats) -> Self:
        """A model like this fitted one, from part of its targets."""
        model = copy(self)
        model.__dict__.update(self._refit_params())
        model._fit(targets, outliers)
        return model

    def _refit_params(self) -> Params:
        """Settings that differ in the threshold's refits, such as fewer restarts to save time."""
        return {}
