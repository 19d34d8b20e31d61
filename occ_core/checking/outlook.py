"""A model's outlook on the unlabeled rows, measured by checking some of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import isotonic_regression

from occ_core.arrays import Floats
from occ_core.checking.flagged import Flagged
from occ_core.checking.posterior import Posterior, interval
from occ_core.checking.strata import Strata
from occ_core.numerics.cuts import reaches
from occ_core.selection.calibration import Calibration
from occ_core.selection.estimate import Estimate
from occ_core.selection.metrics import f1_of, ratio
from occ_core.selection.outlook import Cut, Figures, Outlook


@dataclass(frozen=True)
class Measured:
    """One model and threshold, over all the unlabeled rows, with 90% intervals.

    `precision`, `recall` and `f1` judge the model's own verdicts. The scored list is a little
    better than that, since checked rows keep their answers in it; `list_…` are its figures.
    """

    precision: Estimate
    recall: Estimate
    f1: Estimate
    share: Estimate
    missed: Estimate  # positives that are neither flagged nor found by a check
    list_precision: Estimate
    list_recall: Estimate
    drawn: int  # the answers of yes or no for rows that were drawn by chance
    is_measured: bool  # if not, too few rows were drawn, and these figures are only estimates


@dataclass(frozen=True, eq=False)
class MeasuredOutlook(Outlook):
    posterior: Posterior

    @property
    def measured(self) -> bool:  # type: ignore[override]
        return self.posterior.is_measured

    @cached_property
    def recall(self) -> Floats:
        return np.minimum(_recall(self._found, self.posterior.positives.value), 1.0)

    @cached_property
    def precision(self) -> Floats:
        return np.minimum(ratio(self._found, self.posterior.scale * self.cuts.flagged), 1.0)

    @cached_property
    def calibration(self) -> Calibration:
        strata, checks = self._strata, self.posterior.checks
        hidden = -np.diff(self._hidden_from_each_stratum[1])
        rows = self.posterior.scale * strata.sizes
        rates = np.clip((hidden + strata.count(checks.places, checks.positive)) / rows, 0, 1)
        return Calibration(strata.centers, isotonic_regression(rates, weights=rows).x)

    def measure(self, threshold: float) -> Measured:
        posterior, checks = self.posterior, self.posterior.checks
        place = int(self.cuts.place(threshold))
        accepted = reaches(self._scores, self.cuts.scores[place])
        flagged, known = Flagged(posterior, accepted), checks.positive.sum()
        # The first entry is the typical case, and the others are the simulations.
        found = np.r_[self._found[place], flagged.known_positives + flagged.simulated()]
        positives = known + np.r_[posterior.typical.sum(), posterior.hidden.sum(axis=1)]
        listed = found - flagged.known_positives + known

        def share_of(values: Floats) -> Estimate:
            return interval(min(values[0], 1.0), np.minimum(values[1:], 1.0))

        missed = np.maximum(positives - listed, 0)
        return Measured(
            precision=share_of(ratio(found, flagged.rows)),
            recall=share_of(_recall(found, positives)),
            f1=share_of(ratio(2 * found, flagged.rows + positives)),
            share=posterior.share,
            missed=interval(missed[0], missed[1:]),
            list_precision=share_of(ratio(listed, flagged.open_rows + known)),
            list_recall=share_of(_recall(listed, positives)),
            drawn=int(checks.drawn.sum()),
            is_measured=posterior.is_measured,
        )

    def figures(self, threshold: float) -> Figures:
        found = self.measure(threshold)
        return replace(
            super().figures(threshold),
            recall=found.recall,
            share=found.share,
            precision=found.precision,
            missed=found.missed,
        )

    def balanced(self) -> Cut:
        """F1 is highest where a row's chance of being positive is half of that highest F1."""
        return self._at_chance(float(f1_of(self.precision, self.recall).max()) / 2)

    def cheapest(self, miss_cost: float) -> Cut:
        return self._at_chance(1 / (1 + miss_cost))

    def keeping(self, recall: float) -> Cut:
        return self._first_reaching(self.recall, recall)

    def _at_chance(self, chance: float) -> Cut:
        """This is steadier than the best of the cuts' own figures, which jump at each answer."""
        place = int((self.calibration(self.cuts.scores) >= chance).sum()) - 1
        first = int(self.cuts.flagged.searchsorted(1))  # a list holds at least one row
        return Cut(float(self.cuts.thresholds[min(max(place, first), len(self.cuts.scores) - 1)]))

    @cached_property
    def _scores(self) -> Floats:
        return self.matrix.held_out(self.model)[1]

    @cached_property
    def _strata(self) -> Strata:
        """Along this model's own scores."""
        return Strata.of(*self.matrix.held_out(self.model))

    @cached_property
    def _hidden_from_each_stratum(self) -> tuple[Floats, Floats]:
        """The open rows in and above each stratum, and the positives among them. Both end in 0."""
        edges = np.r_[-np.inf, self._strata.edges, np.inf]
        cuts = [Flagged(self.posterior, reaches(self._scores, edge)) for edge in edges]
        rows = np.array([cut.open_rows for cut in cuts])
        # Each cut has its own odds ratio, so a looser one could otherwise seem to find fewer.
        hidden = np.minimum.accumulate([cut.typical() for cut in cuts])
        return rows, hidden

    @cached_property
    def _found(self) -> Floats:
        """The positives that each cut flags: those that checks found, and the hidden ones."""
        checks, (rows, hidden) = self.posterior.checks, self._hidden_from_each_stratum

        def accepted(places: np.ndarray) -> Floats:
            scores = np.sort(self._scores[places])
            return np.asarray(len(scores) - scores.searchsorted(self.cuts.scores), np.float64)

        open_rows = self.posterior.scale * self.cuts.flagged - accepted(checks.places)
        known = accepted(checks.places[checks.positive])
        return np.asarray(known + np.interp(open_rows, rows[::-1], hidden[::-1]))


def _recall(found: Floats, positives: Floats | float) -> Floats:
    """Where there is no positive, none is missed."""
    return 1 - ratio(positives - found, positives)
