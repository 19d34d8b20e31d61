"""What is plausible before any check: many curves of the chance of being positive along the score.

Each curve comes with a guess at how the labeled positives were picked: fairly, or with a taste for
high scores. Only the pairs that explain where the labeled positives lie are kept. So the labeled
positives count for much if the answers agree with them, and for little if they do not.

The ranges below are wide on purpose. They were set on 42 simulated tasks from 14 tables, none of
them among those of benchmarks/checking.py.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import logit, softmax

from occ_core.arrays import Bools, Floats, Ints
from occ_core.checking.strata import Strata

CURVES_TRIED, CURVES_KEPT = 24_000, 2_000
# A curve is an S over the log-odds of a row's rank. Mean and deviation of:
MIDPOINT = -2.2, 1.6  # the log-odds of the share of rows that lie above its middle
LOG_SLOPE = 1.0, 0.8
LUMP_PLACE = 0.3, 1.7  # of another kind of positive, which the model ranks lower
# The floor's change down the list, as a logarithm. A model can put an unknown kind last of all.
FLOOR_TREND = -1.0, 1.2
# Ranges of which every order of magnitude is as likely:
FLOOR = 1e-4, 0.2  # the chance far down the list,
FLOOR_IF_BIASED = 5e-4, 0.35  # where biased labels leave more room for it
SHORTFALL = 5e-4, 0.4  # by how much the chance at the very top stays below 1
LUMP_HEIGHT, LUMP_WIDTH = (0.03, 0.8), (0.15, 0.8)
TASTE = 0.7, 20.0  # labeling favours a positive by this power of its rank among the positives
LEAST_FAVOUR = 0.003, 0.3
FIRMNESS = 3.0, 60.0  # within one stratum, a curve counts as this many answers
# The shares of the curves that:
FAIRLY_LABELED = 0.4
WITH_LUMP = 0.5
FOLLOWING_SCORES = 0.6  # bend with the gaps between scores, not with ranks alone
WITH_SLIPS, SLIPS = 0.04, 0.05  # expect the second number as the share of wrong answers
WRONG_LABELS = 0.003  # the share of labeled positives that may lie anywhere
# No curve is exactly right, so a labeled positive counts half. For a few of the curves it counts
# far less, in case the labels were picked in a way that none foresees. Pairs of part and count:
LABEL_TRUST = (0.85, 0.5), (0.15, 0.05)
MOST_LABELS = 100  # more of them count as no more than this


@dataclass(frozen=True, eq=False)
class Prior:
    strata: Strata
    chances: Floats  # curves × strata; all curves are equally likely
    firmness: Floats  # curves × 1
    slips: Floats  # curves × 1: the share of answers that are wrong

    @classmethod
    def of(cls, positives: Floats, unlabeled: Floats) -> Self:
        strata, dice = Strata.of(positives, unlabeled), _Dice()
        is_biased = dice.uniform() >= FAIRLY_LABELED
        chances = _curves(strata, is_biased, dice)
        fit = _fit_to_labels(strata, chances, is_biased, dice)
        kept = np.concatenate(
            [evenly_drawn(trust * fit, round(part * CURVES_KEPT)) for part, trust in LABEL_TRUST]
        )
        firmness = dice.magnitude(FIRMNESS)[:CURVES_KEPT]
        slips = np.where(dice.uniform()[:CURVES_KEPT] < WITH_SLIPS, SLIPS, 0.0)
        return cls(strata, chances[kept].astype(np.float64), firmness.astype(np.float64), slips)

    @cached_property
    def said_yes(self) -> Floats:
        """Curves × strata: the chance that a row is answered with yes."""
        return self.slips + (1 - 2 * self.slips) * self.chances


def evenly_drawn(log_weights: Floats, count: int) -> Ints:
    """`count` positions, each about as often as its weight asks, with no luck involved."""
    reached = softmax(log_weights.astype(np.float64)).cumsum()
    return reached.searchsorted((np.arange(count) + 0.5) / count)


class _Dice:
    """A column of random numbers with one for each curve. Single precision is twice as fast."""

    def __init__(self) -> None:
        self._rng = np.random.default_rng(0)  # the same answers always give the same figures

    def uniform(self) -> Floats:
        return np.asarray(self._rng.random((CURVES_TRIED, 1), np.float32))

    def normal(self, mean: float, deviation: float) -> Floats:
        return np.asarray(mean + deviation * self._rng.standard_normal((CURVES_TRIED, 1), "f4"))

    def magnitude(self, ends: tuple[float, float]) -> Floats:
        return np.asarray(ends[0] * (ends[1] / ends[0]) ** self.uniform())


def _curves(strata: Strata, is_biased: Bools, dice: _Dice) -> Floats:
    sizes = strata.sizes
    above = (1 - (sizes.cumsum() - sizes / 2) / sizes.sum()).astype(np.float32)
    height = -logit(above)
    past_middle = _past_middle(strata, height, dice)
    log_slope = dice.normal(*LOG_SLOPE)
    upper, lower = (np.exp(log_slope + dice.normal(*spread)) for spread in [(-0.2, 0.4), (0, 0.3)])
    rise = 1 / (1 + _exp(-past_middle * np.where(past_middle > 0, upper, lower)))
    floor = np.where(is_biased, dice.magnitude(FLOOR_IF_BIASED), dice.magnitude(FLOOR))
    floor = floor * np.exp(dice.normal(*FLOOR_TREND).clip(max=0.9) * above)  # it stays below 1
    chances = floor + (1 - dice.magnitude(SHORTFALL) - floor) * rise
    lump = _exp(-(((height - dice.normal(*LUMP_PLACE)) / dice.magnitude(LUMP_WIDTH)) ** 2) / 2)
    lump *= dice.magnitude(LUMP_HEIGHT) * (dice.uniform() < WITH_LUMP)
    return np.asarray(chances + (1 - chances) * lump)


def _past_middle(strata: Strata, height: Floats, dice: _Dice) -> Floats:
    """Curves × strata: how far each stratum lies above the curve's middle."""
    middle = -dice.normal(*MIDPOINT)
    by_rank = height - middle
    if len(strata) < 3:
        return by_rank
    # A wide gap between scores often is where the positives end, which ranks cannot show.
    scores = (strata.centers - strata.centers[0]) / np.ptp(strata.centers)
    scores *= np.polyfit(scores, height, 1)[0]
    by_score = scores.astype(np.float32) - np.interp(middle, height, scores).astype(np.float32)
    follows = (dice.uniform() < FOLLOWING_SCORES) & (middle < height[-1])
    return np.where(follows, 0.3 * by_rank + 0.7 * by_score, by_rank)


def _fit_to_labels(strata: Strata, chances: Floats, is_biased: Bools, dice: _Dice) -> Floats:
    """Each curve's log-likelihood of which rows in each stratum are the labeled ones."""
    sizes, labeled = strata.sizes.astype(np.float32), strata.labeled.astype(np.float32)
    hidden = chances * sizes
    rank = (hidden.cumsum(axis=1) - hidden / 2) / hidden.sum(axis=1, keepdims=True)
    taste = dice.magnitude(TASTE) * is_biased
    odds = chances * (_exp(taste * np.log(rank)) + dice.magnitude(LEAST_FAVOUR))
    odds = labeled.sum() * (odds / (odds @ sizes)[:, None] + WRONG_LABELS / sizes.sum())
    both = sizes + labeled
    for _ in range(2):  # scale the odds until they give as many labeled rows as there are
        odds *= (labeled.sum() / ((odds / (1 + odds)) @ both))[:, None]
    likelihood = np.log(odds) @ labeled - np.log1p(odds) @ both
    return np.asarray(likelihood * min(1, MOST_LABELS / labeled.sum()))


def _exp(values: Floats) -> Floats:
    """Kept within what single precision holds."""
    return np.asarray(np.exp(np.clip(values, -30, 30)))
