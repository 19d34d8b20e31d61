"""Shapley values: how much each column adds to a score, averaged over the orders of adding them.

A row is compared with a reference row by scoring mixtures that take some columns from one and the
rest from the other. The values then add up to the difference between the two scores.
"""

from dataclasses import dataclass
from itertools import product
from math import comb

import numpy as np

from occ_core.arrays import Bools, Floats


@dataclass(frozen=True)
class Mixtures:
    """The Shapley values are `scores @ weights`, for the mixtures' scores."""

    own: Bools  # mixtures × columns: which values come from the row itself
    weights: Floats  # mixtures × columns


def mixtures_for(columns: int, budget: int, rng: np.random.Generator) -> Mixtures:
    """All mixtures if there are no more than `budget`, or else about that many."""
    if 2**columns <= budget:
        return _every_mixture(columns)
    # An order together with its reverse is exact where columns interact only in pairs.
    orders = [rng.permutation(columns) for _ in range(max(budget // (2 * columns), 1))]
    orders += [order[::-1] for order in orders]
    steps = np.arange(columns + 1)[:, None]
    own = np.concatenate([order < steps for order in orders])
    # A column's value is the score after its step minus the score before.
    weights = np.concatenate([(order == steps - 1) * 1.0 - (order == steps) for order in orders])
    return Mixtures(own, weights / len(orders))


def _every_mixture(columns: int) -> Mixtures:
    own = np.array(list(product([False, True], repeat=columns)))
    others = own.sum(axis=1, keepdims=True) - own  # how many other columns come from the row
    share = np.array([1 / (columns * comb(columns - 1, count)) for count in range(columns)])
    return Mixtures(own, np.where(own, 1, -1) * share[others])
