"""A model's outlook on unlabeled rows, estimated from the labeled positives alone.

Everything follows from two things: the share of positives, and the recall at each cut. The
positives found are their product, and precision is the positives found over the rows flagged.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from occ_core.arrays import Floats
from occ_core.selection.bias import doubt_of_fairness, hedged_count
from occ_core.selection.calibration import Calibration
from occ_core.selection.estimate import Estimate, proportion
from occ_core.selection.metrics import ratio
from occ_core.selection.mixture import ScoreMixture
from occ_core.selection.outlook import Cut, Figures, Outlook

# With fewer hidden positives than this, where those few happen to score says little about recall.
FEW_HIDDEN = 20
# Positives unlike the labeled ones are taken to thin out down the list: at twice the rank, a
# row's odds of being one are 2 ** -UNLIKE_DECAY as high.
UNLIKE_DECAY = 3.0
FURTHEST_PAST_COUNT = 1.5  # chosen together with the constants of `bias`
SUREST = 0.999  # an estimate never promises that every flagged row is positive


@dataclass(frozen=True, eq=False)
class EstimatedOutlook(Outlook):
    mixture: ScoreMixture  # of the positives that are like the labeled ones
    entered_share: float | None

    @cached_property
    def share(self) -> Estimate:
        known = self.entered_share
        return Estimate(known, known, known) if known else self.mixture.share

    @cached_property
    def recall(self) -> Floats:
        share, ppp = self.share.value, self.cuts.ppp
        found = self.mixture.share.value * self._typical_recall + self._per_cut(self._unlike)
        # No more can be found than are flagged, and no more can be missed than are left.
        # A handful of hidden positives is let off, or a perfect model would find none of none.
        slack = 0.0 if self.entered_share else max(1 - self._hidden / FEW_HIDDEN, 0.0)
        most, least = SUREST * ppp / share + slack, 1 - (1 - ppp) / share
        return np.clip(np.maximum.accumulate(np.clip(found / share, least, most)), 0, 1)

    @cached_property
    def precision(self) -> Floats:
        return np.minimum(ratio(self.share.value * self.recall, self.cuts.ppp), 1.0)

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration.through(self.cuts.scores[::-1], self._chance[::-1])

    def figures(self, threshold: float) -> Figures:
        counted, cuts, share = super().figures(threshold), self.cuts, self.share
        place = int(cuts.place(threshold))
        recall = self._recall_at(counted.recall, place)
        value, ppp = float(self.precision[place]), float(cuts.ppp[place])
        if self.entered_share:
            low, high = np.minimum(ratio(share.value * np.array([recall.low, recall.high]), ppp), 1)
            doubt = Estimate(value, float(low), float(high))
        else:
            doubt = self.mixture.precision_at(ppp)
        # Even labels for every flagged row would leave some doubt.
        flagged = ppp * self.designs[1].effective_rows(threshold)
        precision = proportion(value, max(flagged, 1)).spanning(doubt)
        missed = Estimate(
            share.value * (1 - recall.value),
            share.low * (1 - recall.high),
            share.high * (1 - recall.low),
        )
        missed = missed.times(self.matrix.background_rows)
        return replace(counted, recall=recall, share=share, precision=precision, missed=missed)

    @cached_property
    def doubt(self) -> float:
        """That the labeled positives are a fair sample, from 0 to 1. An entered share ends it."""
        if self.entered_share:
            return 0.0
        cuts = self.cuts
        above_median = int(cuts.flagged[cuts.hits.searchsorted(cuts.hits[-1] / 2)])
        return doubt_of_fairness(
            self._look_positive, above_median, self.mixture.best_f1, self.share
        )

    def balanced(self) -> Cut:
        """F1 is highest where a row's chance of being positive is half of that highest F1."""
        best_f1 = self.mixture.best_f1
        if self._unlike.any():
            found = self._per_cut(self._chance)
            best_f1 = float((2 * found / (self.cuts.ppp + found[-1])).max())
        if_fair = self._count_above(best_f1 / 2)
        return self._flagging(hedged_count(if_fair, self._look_positive, self.doubt))

    def keeping(self, recall: float) -> Cut:
        """Flagging nearly every row keeps any recall, but is no answer."""
        cut, last = super().keeping(recall), self.keeping_held_out(1.0)
        nearly_all = self.cuts.ppp[self.cuts.place(cut.threshold)] > 1 - self.share.value
        if nearly_all and cut.threshold < last.threshold and not self.entered_share:
            return replace(last, goal_met=False)
        return cut

    def cheapest(self, miss_cost: float) -> Cut:
        return self._flagging(self._count_above(1 / (1 + miss_cost)))

    @property
    def _look_positive(self) -> int:
        """The rows likelier to be positive than the average, which gives the best TPR − PPP."""
        cuts = self.cuts
        counted = int(cuts.flagged[np.argmax(cuts.tpr - cuts.ppp)])
        # The mixture is steadier than the count, but can stray where next to nothing is hidden.
        return min(self._count_above(self.share.value), int(FURTHEST_PAST_COUNT * counted))

    def _count_above(self, chance: float) -> int:
        """The unlabeled rows that have at least this chance of being positive."""
        return int(self.cuts.flagged[max(int((self._chance >= chance).sum()) - 1, 1)])

    def _flagging(self, count: int) -> Cut:
        """The loosest cut that flags no more rows, so that no positive is given up for nothing."""
        place = int(self.cuts.flagged.searchsorted(count, "right")) - 1
        return Cut(float(self.cuts.thresholds[max(place, 1)]))

    def _recall_at(self, counted: Estimate, place: int) -> Estimate:
        """Positives unlike the labeled ones could be among the flagged rows, or none of them."""
        share = self.share.value
        typical = self.mixture.share.value / share
        if typical >= 1:
            return counted
        most = min(float(self.cuts.ppp[place]) / share, 1.0)
        low = min(counted.low, typical * float(self._typical_recall[place]))
        return Estimate(
            counted.value, low, max(min(counted.high + 1 - typical, most), counted.value)
        )

    @property
    def _hidden(self) -> float:
        return self.mixture.share.value * self.cuts.others

    @cached_property
    def _typical_recall(self) -> Floats:
        """At a strict cut the held-out TPR counts only a few positives, and the mixture's curve is
        far steadier. At a loose cut the count is the safer guide, since it assumes no shape."""
        counted = self.labeled_recall
        found = self._per_cut(self._typical_chance)
        smooth = ratio(found, found[-1]) * counted[-1]
        trust = (1 - counted**2) ** 2 * self._hidden / (self._hidden + FEW_HIDDEN / 2)
        return np.asarray(trust * smooth + (1 - trust) * counted)

    @cached_property
    def _typical_chance(self) -> Floats:
        return self.mixture.chance_at(self.cuts.scores)

    @cached_property
    def _unlike(self) -> Floats:
        """Each cut's chance that a row it adds is a positive unlike the labeled ones.

        There are such rows when the entered share is more than the scores can account for.
        """
        extra = self.share.value - self.mixture.share.value
        room = 1 - self._typical_chance
        if extra <= 0:
            return np.zeros(len(room))
        log_rank = np.log(np.maximum(self.cuts.flagged, 1))

        def chance(level: float) -> Floats:
            return np.asarray(room * expit(UNLIKE_DECAY * (level - log_rank)))

        def surplus(level: float) -> float:
            return float(self._per_cut(chance(level))[-1] - extra)

        low, high = -20.0, 30.0  # the chance is then 0 for every row, or all that there is room for
        if surplus(low) * surplus(high) > 0:
            return chance(high if surplus(high) < 0 else low)
        return chance(brentq(surplus, low, high, xtol=1e-6))

    @cached_property
    def _chance(self) -> Floats:
        """That a row which each cut adds is positive; it falls from one cut to the next."""
        return np.minimum.accumulate(np.minimum(self._typical_chance + self._unlike, 1.0))

    def _per_cut(self, chance: Floats) -> Floats:
        """The share of all unlabeled rows that each cut flags and that has this chance."""
        return np.cumsum(chance * np.diff(self.cuts.ppp, prepend=0.0))
