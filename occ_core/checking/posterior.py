"""What is plausible after the checks: how many positives each stratum still hides.

The answers first weigh the prior's curves. Each stratum's rate may then depart from its curve, as
far as its own answers ask. With few answers the curves fill the gaps; with many, this becomes a
plain stratified sample that assumes no shape.
"""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor

import numpy as np
from scipy.special import gammaln

from occ_core.arrays import Bools, Floats, Ints
from occ_core.checking.answers import Checks
from occ_core.checking.evidence import evidence, picked_shares
from occ_core.checking.prior import Prior, evenly_drawn
from occ_core.checking.strata import Strata
from occ_core.selection.estimate import Estimate
from occ_core.selection.metrics import ratio

SIMULATIONS = 1_000
# A 90% interval leaves out only this share of the simulations at each end, not 5%, to allow for
# tables that none of the curves fits.
TAIL = 0.025
TYPICAL = 0.35, 0.65  # the simulations whose totals lie between these quantiles give the values
ENOUGH_DRAWN = 10  # with fewer drawn answers, the figures are mostly the prior's


@dataclass(frozen=True, eq=False)
class Posterior:
    prior: Prior
    checks: Checks
    unlabeled: int  # in the whole table; the strata may hold a random sample of them

    @property
    def strata(self) -> Strata:
        return self.prior.strata

    @property
    def is_measured(self) -> bool:
        """Whether the figures rest on a fair sample, or on an answer for every row."""
        return bool(self.checks.drawn.sum() >= ENOUGH_DRAWN or not self.is_open.any())

    @property
    def scale(self) -> float:
        """How many unlabeled rows each searched one stands for."""
        return self.unlabeled / len(self.strata.of_row)

    @cached_property
    def is_open(self) -> Bools:
        """For each searched unlabeled row, whether it has no answer of yes or no."""
        is_open = np.ones(len(self.strata.of_row), dtype=bool)
        is_open[self.checks.places] = False
        return is_open

    @cached_property
    def open_rows(self) -> Floats:
        """Per stratum, the rows of the whole table without such an answer."""
        return self.scale * self.strata.sizes - self.strata.count(self.checks.places)

    @cached_property
    def curve(self) -> Floats:
        """Each stratum's chance of being positive by the curves alone, which is smooth."""
        return np.asarray(self.prior.chances[self._curves].mean(axis=0))

    @cached_property
    def hidden(self) -> Floats:
        """Simulations × strata: the positives among the open rows."""
        prior, kept, (yes, answers) = self.prior, self._curves, self._evidence
        chances, firmness, slips = prior.said_yes[kept], prior.firmness[kept], prior.slips[kept]
        rng = np.random.default_rng(0)
        rates = rng.beta(firmness * chances + yes, firmness * (1 - chances) + answers - yes)
        rates = (rates - slips) / (1 - 2 * slips)
        # A rate is of a whole stratum. Positives that the user picked are no longer in it.
        gone, gone_positive = picked_shares(self.strata, self.checks.where(~self.checks.drawn))
        left = ratio(rates - gone_positive / self.scale, 1 - gone / self.scale)
        rows = np.round(self.open_rows).astype(int)
        return rng.binomial(rows, np.clip(left, 0, 1)).astype(np.float64)

    @cached_property
    def typical(self) -> Floats:
        """One value for each stratum of `hidden`, such that they add up to the median total.

        The mean would be pulled up by a few simulations with many positives far down the list.
        """
        # Wrong answers look just like scattered positives, so they only widen the intervals.
        slips = self.prior.slips[self._curves, 0]
        hidden = self.hidden[slips == slips.min()]
        first, last = (level * len(hidden) for level in TYPICAL)
        middle = np.argsort(hidden.sum(axis=1), kind="stable")[floor(first) : ceil(last)]
        return np.asarray(hidden[middle].mean(axis=0))

    @cached_property
    def positives(self) -> Estimate:
        """Among all the unlabeled rows, checked or not."""
        known = self.checks.positive.sum()
        return interval(self.typical.sum() + known, self.hidden.sum(axis=1) + known)

    @property
    def share(self) -> Estimate:
        positives = self.positives
        return Estimate(*(count / self.unlabeled for count in vars(positives).values()))

    @cached_property
    def _evidence(self) -> tuple[Floats, Floats]:
        return evidence(self.strata, self.checks)

    @cached_property
    def _curves(self) -> Ints:
        """The prior's curve for each simulation, drawn by the beta-binomial likelihood."""
        chances, firmness = self.prior.said_yes, self.prior.firmness
        seen = self._evidence[1] > 0
        yes, answers = (counts[seen] for counts in self._evidence)
        for_yes = firmness * chances[:, seen]
        likelihood = (
            _log_rising(for_yes, yes)
            + _log_rising(firmness - for_yes, answers - yes)
            - _log_rising(firmness, answers)
        )
        return evenly_drawn(likelihood.sum(axis=1), SIMULATIONS)


def interval(value: float, simulated: Floats) -> Estimate:
    ordered, outside = np.sort(simulated), int(TAIL * len(simulated))
    low, high = min(ordered[outside], value), max(ordered[-1 - outside], value)
    return Estimate(float(value), float(low), float(high))


def _log_rising(start: Floats, steps: Floats) -> Floats:
    """The logarithm of start · (start + 1) · …, with `steps` factors."""
    return np.asarray(gammaln(start + steps) - gammaln(start))
