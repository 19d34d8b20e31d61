"""The unlabeled rows as a mixture of positives and negatives, seen along one model's scores.

A row's chance of being positive is taken to rise with its score along an S-shaped curve. Where the
curve has levelled off, positives and unlabeled rows occur in a fixed ratio, and that ratio gives
the share of positives. Many curves are weighed by how well they explain which rows are labeled,
so that the share and the cut do not hang on a few lucky rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import expit, ndtri, softmax

from occ_core.arrays import Floats
from occ_core.selection.estimate import CONFIDENCE, Estimate, proportion

BINS_PER_GROUP = 24
# Slopes and midpoints of the curves, in units of the positives' spread around their median.
SLOPES = np.geomspace(0.7, 16, 10)
MIDPOINTS = np.linspace(-4, 2.5, 32)
WRONG_POSITIVES = (0.003, 0.02, 0.06)
SHARE_RESOLUTION = 0.04  # relative: about the step between neighbouring curves' shares
# The log-likelihood is divided by the first, plus one for each so many positives. Positives count
# only as far as there are unlabeled rows to set them against. How these three were chosen is not
# recorded, so check the coverage of the share's interval after changing one.
LEAST_DAMPING, POSITIVES_PER_DAMPING, UNLABELED_PER_POSITIVE = 2, 400, 10


@dataclass(frozen=True)
class ScoreMixture:
    centers: Floats  # each bin's mean score, rising
    chance: Floats  # curves × bins: that a row is positive
    mass: Floats  # curves × bins: the share of unlabeled rows
    log_weights: Floats
    others: Floats  # each bin's number of unlabeled rows, counted as independent ones
    known: Estimate | None = None  # the share, if it comes from elsewhere

    @classmethod
    def fit(
        cls,
        positives: Floats,
        unlabeled: Floats,
        log_odds: bool = False,
        rows: Sequence[float] = (),
    ) -> Self:
        """Curves are drawn over the ranks, and over the scores too if those have a fair scale.

        Scores that crowd against a ceiling have not: any curve would seem to level off there.
        `rows` says how many independent rows each of the two is worth, if they come in groups.
        """
        centers, labeled, others = _bin(positives, unlabeled)
        both = labeled / len(positives) + others / len(unlabeled)
        ranks = (np.cumsum(both) - both / 2) / 2
        low, median, high = np.quantile(positives, [0.1, 0.5, 0.9])
        is_even = (median - low) / 2 < high - median < 2 * (median - low)
        axes = ranks, centers if log_odds or is_even else ndtri(ranks)
        chance = np.concatenate([_curves(axis, labeled) for axis in axes])
        rows = rows or (len(positives), len(unlabeled))
        labeled, others = labeled * (rows[0] / len(positives)), others * (rows[1] / len(unlabeled))
        fits = [_likelihood(chance, labeled, others, wrong) for wrong in WRONG_POSITIVES]
        likelihood, mass = (np.concatenate(parts) for parts in zip(*fits, strict=True))
        chance = np.tile(chance, (len(fits), 1))
        # No curve is exactly right, and held-out scores are not quite independent. Damping the
        # evidence keeps the interval honest, however many rows there are.
        positives_worth = min(rows[0], rows[1] / UNLABELED_PER_POSITIVE)
        evidence = likelihood / (LEAST_DAMPING + positives_worth / POSITIVES_PER_DAMPING)
        # Where the labels cannot tell, prefer curves by which the best rows are surely positive.
        return cls(centers, chance, mass, evidence + np.log(chance[:, -1]), others)

    @property
    def shares(self) -> Floats:
        return np.asarray((self.chance * self.mass).sum(axis=1))

    @cached_property
    def share(self) -> Estimate:
        """The share of positives among the unlabeled rows."""
        if self.known:
            return self.known
        value, low, high = self._over_curves(np.minimum(self.shares, 1)).tolist()
        # The weight may fall on one curve, but even labels for every row would leave some doubt.
        least = proportion(value, float(self.others.sum()), SHARE_RESOLUTION * value)
        return Estimate(value, low, high).spanning(least)

    def given(self, share: Estimate) -> Self:
        """Only the curves that agree with a known share, to within a few percent of it."""
        misfit = np.log(self.shares / share.value) / 0.05
        return replace(self, log_weights=self.log_weights - misfit**2 / 2, known=share)

    def chance_at(self, scores: Floats) -> Floats:
        """That an unlabeled row of each score is positive."""
        return np.asarray(np.interp(scores, self.centers, softmax(self.log_weights) @ self.chance))

    def precision_at(self, ppp: float) -> Estimate:
        """The mean chance of being positive among this share of the rows, from the top."""
        flagged = np.cumsum(self.others[::-1]) / self.others.sum()
        place = np.interp(ppp, flagged, np.arange(len(flagged)))
        found, mass = (part[:, [int(place), int(np.ceil(place))]] for part in self._from_the_top())
        precision = (found / mass) @ [1 - place % 1, place % 1]
        value, low, high = self._over_curves(precision).tolist()
        if self.known:  # these curves agree on one share, which is itself uncertain
            low, high = (low * self.known.low, high * self.known.high) / np.array(self.known.value)
        return Estimate(value, float(low), min(float(high), 1.0))

    @property
    def best_f1(self) -> float:
        found, flagged = self._from_the_top()
        return float(
            softmax(self.log_weights) @ (2 * found / (flagged + found[:, -1:])).max(axis=1)
        )

    def _from_the_top(self) -> tuple[Floats, Floats]:
        """Per curve and cut: the share of unlabeled rows that is found, and that is flagged."""
        found = np.cumsum((self.chance * self.mass)[:, ::-1], axis=1)
        return found, np.cumsum(self.mass[:, ::-1], axis=1)

    def _over_curves(self, values: Floats) -> Floats:
        """The weighted median of one value per curve, and the ends of its interval."""
        order = np.argsort(values)
        weights = softmax(self.log_weights)[order]
        levels = 0.5, 0.5 - CONFIDENCE / 2, 0.5 + CONFIDENCE / 2
        return np.asarray(np.interp(levels, weights.cumsum() - weights / 2, values[order]))


def _bin(positives: Floats, unlabeled: Floats) -> tuple[Floats, Floats, Floats]:
    """Each bin's mean score, and how many rows of either group it holds."""
    levels = np.linspace(0, 1, BINS_PER_GROUP + 1)
    edges = np.unique([np.quantile(group, levels) for group in (positives, unlabeled)])
    scores = np.r_[positives, unlabeled]
    bins = np.digitize(scores, edges, right=True)
    counts = np.bincount(bins).astype(np.float64)
    labeled = np.bincount(bins[: len(positives)], minlength=len(counts)).astype(np.float64)
    used = counts > 0
    return np.bincount(bins, scores)[used] / counts[used], labeled[used], (counts - labeled)[used]


def _curves(axis: Floats, labeled: Floats) -> Floats:
    positives = np.repeat(axis, labeled.astype(int))
    low, median, high = np.quantile(positives, [0.2, 0.5, 0.9])
    spread = max((high - low) / 2.1, positives.std() / 3, np.ptp(axis) / 100) or 1.0
    distance = (axis - median) / spread - MIDPOINTS[:, None]
    return np.asarray(expit(SLOPES[:, None, None] * distance).reshape(-1, len(axis)) + 1e-12)


def _likelihood(
    chance: Floats, labeled: Floats, others: Floats, wrong: float
) -> tuple[Floats, Floats]:
    """Each curve's log-likelihood of the labels, and how it spreads the unlabeled rows.

    The spread is estimated from both groups together, which depends on the share; so iterate.
    """
    positives, unlabeled, counts = labeled.sum(), others.sum(), labeled + others
    share = chance @ others / unlabeled + 1e-4
    for _ in range(7):
        odds = ((1 - wrong) * chance / share[:, None] + wrong) * positives / unlabeled
        mass = counts / (unlabeled * (1 + odds))
        share = (chance * mass).sum(axis=1)
    return np.log(odds) @ labeled - np.log1p(odds) @ counts, mass
