"""The models of a score matrix in order of merit, and the ensemble of the best."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from occ_core.arrays import Bools, Floats, Ints
from occ_core.selection.ensembles import Blend, blend_of, varied
from occ_core.selection.matrix import ScoreMatrix, Subset
from occ_core.selection.merit import cost_of, positive_costs, tied_with
from occ_core.selection.mixture import ScoreMixture

# Paired comparisons and resampling use at most this many rows of each group.
SAMPLED_POSITIVES = 2_000
SAMPLED_UNLABELED = 5_000


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(ScoreMatrix):
    background: str  # a key of `BACKGROUNDS`
    consistent: Bools  # per model; only positives alone can make a model inconsistent
    blends: Mapping[int, Blend]  # by the ensemble's model number

    @cached_property
    def best(self) -> int:
        return int(self.ranked()[0])

    def ranked(self, models: Subset = None) -> Ints:
        """Model numbers, best first. A constant scorer comes last, whatever its figures."""
        subset = self._subset(models)
        keys = -self.curves.auc, self._mean_cost, ~self.consistent, self._constant
        ranked = subset[np.lexsort([key[subset] for key in keys])]
        # The model with the best figures is partly lucky, and an ensemble less so.
        # So the latest ensemble leads unless it is shown to be worse.
        if ensembles := set(self.blends) & set(subset):
            pair = self._costs(np.array([max(ensembles), ranked[0]]))
            if tied_with(pair[:1], pair[1])[0]:
                return np.r_[max(ensembles), ranked[ranked != max(ensembles)]]
        return ranked

    @cached_property
    def tied(self) -> Ints:
        """The models that are statistically tied with the best, best first."""
        ranked = self.ranked()
        costs = self._costs(ranked)
        return ranked[tied_with(costs, costs[0])]

    def members(self, model: int) -> list[int]:
        """The models in an ensemble, or else the model itself."""
        return self.blends[model].members.tolist() if model in self.blends else [model]

    def best_blend(self) -> Blend | None:
        ranked = self.ranked(self.without_ensembles())
        useful = ranked[(self.curves.auc[ranked] > 0.5) & ~self._constant[ranked]]
        members = varied(useful, [spec.family for spec in self.specs])
        if not len(members):
            return None
        return blend_of(members, *self._sample(members), self._costs(members))

    def mixture(self, model: int) -> ScoreMixture:
        return ScoreMixture.fit(*self.held_out(model), log_odds=model in self.blends)

    @cached_property
    def _floor(self) -> float | None:
        """A first estimate of the share of positives, which the models' costs depend on."""
        if self.background != "unlabeled":
            return None
        single = self.without_ensembles()
        return self.mixture(int(single[self.curves.auc[single].argmax()])).share.value

    @cached_property
    def _mean_cost(self) -> Floats:
        unlabeled = self.curves.unlabeled
        return np.array([cost_of(f / unlabeled, self._floor).mean() for f in self.curves.flagged])

    @cached_property
    def _constant(self) -> Bools:
        """Models that tell nothing apart within any fold, though their level may differ by fold."""
        _, first, fold = np.unique(self.folds, return_index=True, return_inverse=True)
        some = slice(None, None, 1 + len(fold) // 100)
        alike = (self.matrix[:, some] == self.matrix[:, first[fold[some]]]).all(axis=1)
        alike[alike] = [(row == row[first[fold]]).all() for row in self.matrix[alike]]
        return np.asarray(alike)

    def _costs(self, models: Ints) -> Floats:
        return positive_costs(*self._sample(models), self._floor)

    def _sample(self, models: Ints) -> tuple[Floats, Ints]:
        """These models' scores on a sample of the rows, positives first, and the rows' labels."""
        return self.matrix[np.ix_(models, self._sampled)], self.labels[self._sampled]

    @cached_property
    def _sampled(self) -> Ints:
        rng = np.random.default_rng(0)
        limits = {1: SAMPLED_POSITIVES, 0: SAMPLED_UNLABELED}
        groups = (rng.permutation(np.flatnonzero(self.labels == k))[:n] for k, n in limits.items())
        return np.concatenate([np.sort(group) for group in groups])
