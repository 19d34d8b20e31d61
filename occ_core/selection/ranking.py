"""The models of a score matrix in order of merit, and the ensemble of the best."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtri

from occ_core.arrays import Floats, Ints
from occ_core.models.spec import Spec
from occ_core.selection.curves import Curves
from occ_core.selection.ensembles import Blend, blend_of, varied, weights_for
from occ_core.selection.matrix import ScoreMatrix, Subset
from occ_core.selection.merit import cost_of, positive_costs, tied_with
from occ_core.selection.mixture import ScoreMixture
from occ_core.selection.pruning import Bill, pruned
from occ_core.selection.simplicity import complexity
from occ_core.selection.uncertainty import Resamples

# Paired comparisons and resampling use at most this many rows of each group.
SAMPLED_POSITIVES = 2_000
SAMPLED_UNLABELED = 5_000
CONTENDERS = 30  # resampling repeats the choice among this many of the best models
DISTINCT_MODELS = 30  # a search's models are so alike that more of them add little luck
# Folds share training rows, so on pure noise a held-out AUC spreads about this much more widely
# than that of independent scores.
SHARED_TRAINING = 1.3
FEW_INDEPENDENT = 15  # positives; with fewer, beating the luckiest model takes an AUC near 0.8
# With hidden positives, recall at a strict cut follows the count of flagged rows, which takes a
# front point's luck off by itself. This much was left at each of `LUCK_LEVELS` in simulations.
LUCK_LEFT = np.array([0.0, 0.1, 1.0])
# The mixture already damps its evidence for any rows, so groups need not count in full. In the
# coverage simulations its intervals held 96% of the time at this value, and down to 72% at 2.5.
MIXTURE_ALLOWS = 1.4


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    matrix: ScoreMatrix

    @cached_property
    def best(self) -> int:
        return int(self.ranked()[0])

    def ranked(self, models: Subset = None) -> Ints:
        """Model numbers, best first. A constant scorer comes last, whatever its figures.

        Models that learned from checked rows lead, the latest first: they know more than the
        labeled positives do, by which the others are ranked.
        """
        subset = self.matrix.subset(models)
        unlearned = np.intersect1d(subset, self.matrix.unlearned())
        return np.r_[np.setdiff1d(subset, unlearned)[::-1], self._by_labels(unlearned)]

    def _by_labels(self, subset: Ints) -> Ints:
        matrix = self.matrix
        keys = -matrix.curves.auc, self._mean_cost, matrix.constant
        ranked = subset[np.lexsort([key[subset] for key in keys])]
        # The model with the best figures is partly lucky, and an ensemble less so.
        # So the latest ensemble leads unless it is shown to be worse.
        if ensembles := set(matrix.blends) & set(subset):
            pair = self._costs(np.array([max(ensembles), ranked[0]]))
            if tied_with(pair[:1], pair[1], self._positive_groups)[0]:
                return np.r_[max(ensembles), ranked[ranked != max(ensembles)]]
        return ranked if matrix.background.is_real else self._simplest_first(ranked)

    def _simplest_first(self, ranked: Ints) -> Ints:
        """Artificial outliers are weak evidence, so the simplest model of a tie leads."""
        matrix = self.matrix

        def intricacy(model: int) -> tuple[bool, int, bool]:
            return (
                matrix.constant[model],
                complexity(matrix.specs[model]),
                ~matrix.consistent[model],
            )

        simplest = min(self._tied_with(ranked, ranked[0]), key=intricacy)
        return np.r_[simplest, ranked[ranked != simplest]]

    def best_single(self, method: str | None = None) -> int:
        """The best model that is no ensemble, of one method or of any."""
        single = self.matrix.without_ensembles()
        wanted = [model for model in single if method in (None, self.matrix.specs[model].method)]
        return int(self.ranked(wanted)[0])

    def by_own_puf(self, models: Subset = None) -> Ints:
        """The conventional order: by the mean puF at each model's own threshold."""
        subset = self.matrix.subset(models)
        puf = np.where(self.matrix.constant, -1, self.matrix.models["puF"].to_numpy())
        return subset[np.argsort(-puf[subset], kind="stable")]

    @cached_property
    def tied(self) -> Ints:
        """The models that are statistically tied with the best, best first."""
        ranked = self.ranked()
        if self.matrix.background.is_real:
            return self._tied_with(ranked, ranked[0])
        # The simplest model leads, but it is the tightest one that the others must match.
        tied = self._tied_with(ranked, ranked[self._mean_cost[ranked].argmin()])
        return ranked[np.isin(ranked, [ranked[0], *tied])]

    def _tied_with(self, models: Ints, leader: int) -> Ints:
        costs = self._costs(models)
        return models[tied_with(costs, costs[models == leader][0], self._positive_groups)]

    @cached_property
    def beats_chance(self) -> bool:
        """Whether some model does better than the luckiest of as many useless ones would."""
        single = self.matrix.without_ensembles()  # a blend of lucky ones looks luckier
        auc = self.matrix.curves.auc[single]
        designs = self.matrix.designs(int(single[auc.argmax()]))
        rows = [len(design.scores) for design in designs]
        worth = [len(design.scores) / design.effect for design in designs]
        strict = SHARED_TRAINING * ndtri(1 - 0.05 / min(len(auc), DISTINCT_MODELS))
        lead = strict * _auc_error(*worth)
        if worth[0] < FEW_INDEPENDENT:
            # Not even a good model could pass that, so allow for one model's luck only. The
            # intervals and a finding then say how little so few groups can show.
            lead = max(strict * _auc_error(*rows), ndtri(0.95) * _auc_error(*worth))
        return bool(auc.max() >= min(0.5 + lead, 0.99))

    def luck(self, model: int) -> Floats:
        """How far a model's held-out TPR flatters it; see `Resamples.luck`.

        The best model was picked for its whole curve. Any other is usually the luckiest point of
        the front at one TPR.
        """
        if blend := self.matrix.blends.get(model):
            if model not in self._luck_of_blends:
                self._luck_of_blends[model] = self._luck_of_blend(blend)
            return self._luck_of_blends[model]
        if model == self.best:
            return self._luck_of_best
        return self._front_luck * (LUCK_LEFT if self.matrix.background.hides_positives else 1)

    def band(self, pooled: bool | None = None) -> pd.DataFrame:
        """The 90% range of PPP to expect on new rows at each TPR: `tpr`, `low`, `high`."""
        band, weight = self._contenders.band(), self.matrix.pooled_weight(pooled)
        for side in ("low", "high"):
            band[side] = weight * band["tpr"] + (1 - weight) * band[side]
        return band

    def best_blend(self, bill_of: Callable[[Spec], Bill] | None = None) -> Blend | None:
        """Given each model's bill for scoring a row, the blend is pruned to its budget."""
        matrix = self.matrix
        ranked = self.ranked(matrix.without_ensembles())
        useful = ranked[(matrix.curves.auc[ranked] > 0.5) & ~matrix.constant[ranked]]
        members = varied(useful, [spec.family for spec in matrix.specs])
        if not len(members):
            return None
        blend = blend_of(members, *self._sample(members), self._costs(members))
        if blend is None or bill_of is None:
            return blend
        bills = [bill_of(matrix.specs[member]) for member in blend.members]
        return pruned(blend, *self._sample(blend.members), bills)

    def mixture(self, model: int) -> ScoreMixture:
        designs = self.matrix.designs(model)
        rows = [min(MIXTURE_ALLOWS * each.effective_rows(), len(each.scores)) for each in designs]
        return ScoreMixture.fit(*self.matrix.held_out(model), model in self.matrix.blends, rows)

    @cached_property
    def _luck_of_blends(self) -> dict[int, Floats]:
        return {}

    @cached_property
    def _luck_of_best(self) -> Floats:
        def pick(_: Ints, curves: Curves, ranks: Ints) -> tuple[Floats, Floats]:
            winner = cost_of(curves.flagged / curves.unlabeled, self._floor).mean(axis=1).argmin()
            return self._contenders.scores[winner], curves.thresholds[winner, ranks]

        return self._contenders.luck(pick)

    @cached_property
    def _front_luck(self) -> Floats:
        def pick(_: Ints, curves: Curves, ranks: Ints) -> tuple[Floats, Floats]:
            winners = curves.flagged[:, ranks].argmin(axis=0)
            return self._contenders.scores[winners], curves.thresholds[winners, ranks]

        return self._contenders.luck(pick)

    def _luck_of_blend(self, blend: Blend) -> Floats:
        scores, y = self._sample(blend.members)
        resamples = Resamples(blend.log_odds(scores), y, self.matrix.groups_of(self._sampled))
        costs = self._costs(blend.members)

        def pick(rows: Ints, _: Curves, ranks: Ints) -> tuple[Floats, Floats]:
            blended = weights_for(costs[:, rows[y[rows] > 0]]) @ resamples.scores
            return blended, Curves.of(blended[None, rows], y[rows]).thresholds[0, ranks]

        return resamples.luck(pick)

    @cached_property
    def _contenders(self) -> Resamples:
        scores, y = self._sample(self.ranked()[:CONTENDERS])
        return Resamples(scores, y, self.matrix.groups_of(self._sampled))

    @cached_property
    def _floor(self) -> float | None:
        """A first estimate of the share of positives, which the models' costs depend on."""
        if not self.matrix.background.hides_positives:
            return None
        single = self.matrix.without_ensembles()
        return self.mixture(int(single[self.matrix.curves.auc[single].argmax()])).share.value

    @cached_property
    def _mean_cost(self) -> Floats:
        curves = self.matrix.curves
        return np.array([cost_of(f / curves.unlabeled, self._floor).mean() for f in curves.flagged])

    def _costs(self, models: Ints) -> Floats:
        return positive_costs(*self._sample(models), self._floor)

    def _sample(self, models: Ints) -> tuple[Floats, Ints]:
        """These models' scores on a sample of the rows, positives first, and the rows' labels."""
        return self.matrix.scores[np.ix_(models, self._sampled)], self.matrix.labels[self._sampled]

    @cached_property
    def _positive_groups(self) -> Ints | None:
        """The group of each positive that has a cost."""
        return self.matrix.groups_of(self._sampled[self.matrix.labels[self._sampled] > 0])

    @cached_property
    def _sampled(self) -> Ints:
        rng, labels = np.random.default_rng(0), self.matrix.labels
        limits = {1: SAMPLED_POSITIVES, 0: SAMPLED_UNLABELED}
        groups = (rng.permutation(np.flatnonzero(labels == k))[:n] for k, n in limits.items())
        return np.concatenate([np.sort(group) for group in groups])


def _auc_error(positives: float, others: float) -> float:
    """The standard error of the AUC of useless scores (Mann and Whitney, 1947)."""
    return float(np.sqrt((positives + others + 1) / (12 * positives * others)))


def with_ensemble(matrix: ScoreMatrix, bill_of: Callable[[Spec], Bill] | None) -> ScoreMatrix:
    """With a blend of the best models added, if that is a new one."""
    # Artificial outliers are too easy to say which models complement each other.
    blend = Ranking(matrix).best_blend(bill_of) if matrix.background.is_real else None
    known = (each.members for each in matrix.blends.values())
    if blend is None or any(np.array_equal(blend.members, members) for members in known):
        return matrix
    return matrix.with_blend(blend)
