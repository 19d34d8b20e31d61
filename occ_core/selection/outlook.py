"""What to expect of one model at every threshold, and where each goal cuts it.

Choices, tables, the live threshold and the fitted model all read an outlook. That is why a model
and a threshold have one set of figures, however they were reached.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr, ndtri

from occ_core.arrays import Floats
from occ_core.selection.calibration import Calibration
from occ_core.selection.cuts import Cuts
from occ_core.selection.design import Design
from occ_core.selection.estimate import Estimate, proportion
from occ_core.selection.matrix import ScoreMatrix
from occ_core.selection.metrics import cut_metrics, f1_of, ratio
from occ_core.selection.uncertainty import LUCK_LEVELS, refit_errors

NEAR = 0.005  # a precision this close to the highest is as good, if it finds more
ROUNDING = 1e-12
USUAL_RECALL = 0.9  # dd_tools and Maxent both reject a tenth of the positives by default


@dataclass(frozen=True)
class Cut:
    threshold: float
    goal_met: bool = True  # if not, this is the nearest that can be had


@dataclass(frozen=True)
class Figures:
    """Of one threshold. The last three are None unless positives hide among the other rows."""

    recall: Estimate
    flagged: Estimate
    share: Estimate | None = None
    precision: Estimate | None = None
    missed: Estimate | None = None  # a number of rows


@dataclass(frozen=True, eq=False)
class Outlook:
    """For known negatives or artificial outliers. Subclasses allow for hidden positives.

    `recall` and `precision` have one entry for each of `cuts`.
    """

    matrix: ScoreMatrix
    model: int
    luck: Floats  # see `Ranking.luck`
    # The scores of all the other rows in the user's list, where the search held only a sample.
    listed_scores: Callable[[int], Floats] | None

    measured = False  # whether the figures come from checked rows

    @cached_property
    def doubt(self) -> float:
        """That the labeled positives are a fair sample. Only hidden positives can cast any."""
        return 0.0

    @cached_property
    def cuts(self) -> Cuts:
        return self.matrix.cuts(self.model)

    @cached_property
    def designs(self) -> tuple[Design, Design]:
        return self.matrix.designs(self.model)

    @cached_property
    def labeled_recall(self) -> Floats:
        """The held-out TPR, less the luck of having been picked among many models."""
        tpr = self.cuts.tpr
        shift = np.interp(tpr, LUCK_LEVELS, self.luck)
        less_luck = np.maximum.accumulate(ndtr(ndtri(tpr) - shift))
        if not (tail := self.designs[0].unseen_tail):
            return less_luck
        # Resampled groups show part of the unseen tail as luck, so only the larger is taken off.
        return np.minimum(less_luck, tpr * (1 - tail))

    @cached_property
    def recall(self) -> Floats:
        return self.labeled_recall

    @cached_property
    def precision(self) -> Floats:
        """As if the classes were as common as they are in the table."""
        found = self.recall * self.cuts.positives
        return ratio(found, found + self.cuts.flagged)

    @cached_property
    def calibration(self) -> Calibration:
        positives, others = self.matrix.held_out(self.model)
        if self.matrix.background.is_real:
            return Calibration.of_classes(positives, others)
        return Calibration.of_ranks(positives)

    def figures(self, threshold: float) -> Figures:
        cuts, place = self.cuts, self.cuts.place(threshold)
        positives, others = self.designs
        errors = refit_errors(positives, others.scores, threshold)
        rows = positives.effective_rows(threshold), others.effective_rows(threshold)
        recall = proportion(float(self.recall[place]), rows[0], errors[0])
        # The refitted model has seen more rows than a fold's, which may make up for the luck.
        tpr, folds = cuts.tpr[place], self.matrix.folds.max() + 1
        gain = tpr - self.labeled_recall[place] + min(tpr, 1 - tpr) / folds
        hopeful = proportion(recall.value + float(gain), rows[0], errors[0])
        recall = recall.spanning(hopeful)
        return Figures(
            recall=recall,
            flagged=proportion(float(cuts.ppp[place]), rows[1], errors[1]),
        )

    def balanced(self) -> Cut:
        if not self.matrix.background.is_real:  # there are no false alarms to balance against
            return self.keeping_held_out(USUAL_RECALL)
        return self._largest(f1_of(self.precision, self.recall))

    def cheapest(self, miss_cost: float) -> Cut:
        return self._largest(miss_cost * self.recall * self.cuts.positives - self.cuts.flagged)

    def keeping(self, recall: float) -> Cut:
        # Both, so that the front never shows the choice below the recall that was asked for.
        return self._first_reaching(np.minimum(self.recall, self.cuts.tpr), recall)

    def keeping_held_out(self, tpr: float) -> Cut:
        return self._first_reaching(self.cuts.tpr, min(tpr, self.cuts.tpr[-1]))

    def as_precise_as(self, target: float) -> Cut:
        highest = self.precision.max()
        met = bool(highest >= target)
        loosest = np.flatnonzero(self.precision >= (target if met else highest - NEAR))[-1]
        # Rows that add no positive would only use up the allowance.
        place = max(self.recall.searchsorted(self.recall[loosest]), 1)
        return Cut(float(self.cuts.thresholds[place]), met)

    def flagging_at_most(self, rows: float) -> Cut:
        """As many rows as are allowed, but none below the last positive that can be found."""
        cuts = self.cuts
        if self.listed_scores:
            positives = self.matrix.held_out(self.model)[0]
            blank_score = self.matrix.blank_score(self.model)
            cuts = Cuts.of(positives, self.listed_scores(self.model), blank_score)
        allowed = int(cuts.flagged.searchsorted(rows + 1e-9, "right")) - 1
        recall = cuts.tpr if self.listed_scores else np.minimum(self.recall, cuts.tpr)
        place = min(allowed, int(recall.searchsorted(recall[-1])))
        # Where more rows than are allowed tie for the best score, the nearest is to flag those.
        return Cut(float(cuts.thresholds[max(place, 1)]), allowed > 0)

    def largest(self, metric: str) -> Cut:
        """The best held-out value of "youden" or of one of `METRICS`."""
        cuts = self.cuts
        metrics = cut_metrics(cuts.hits, cuts.flagged, cuts.positives, cuts.others)
        return self._largest((metrics | {"youden": cuts.tpr - cuts.ppp})[metric])

    def own(self) -> Cut:
        return Cut(float(self.matrix.own_thresholds[self.model]))

    def _first_reaching(self, rising: Floats, target: float) -> Cut:
        place = rising.searchsorted(min(target, rising[-1]) - ROUNDING)
        met = bool(rising[-1] >= target - ROUNDING)
        return Cut(float(self.cuts.thresholds[max(place, 1)]), met)

    def _largest(self, values: Floats) -> Cut:
        """Among equal values, the cut that finds the most positives with the fewest rows."""
        best = np.flatnonzero(values[1:] >= values[1:].max() - ROUNDING) + 1
        return Cut(float(self.cuts.thresholds[best[self.recall[best].argmax()]]))


@dataclass(frozen=True)
class PrecisionCurve:
    """One model's precision, looked up by the share of the unlabeled rows that it flags."""

    outlook: Outlook

    def at(self, ppp: float) -> Estimate | None:
        cuts = self.outlook.cuts
        place = cuts.ppp.searchsorted(ppp + ROUNDING, "right") - 1
        return self.outlook.figures(float(cuts.thresholds[place])).precision
