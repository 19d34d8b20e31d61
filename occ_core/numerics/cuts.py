"""The rule by which a score is accepted, and where a threshold goes to accept a given score."""

import numpy as np

from occ_core.arrays import Bools, Floats
from occ_core.numerics.jit import compiled


def reaches(scores: Floats, threshold: float | Floats) -> Bools:
    """A row is accepted when its score is at least the threshold."""
    return np.asarray(scores >= threshold)


@compiled
def just_below(score: float, next_lower: float) -> float:
    """A threshold that accepts `score` and rejects `next_lower`, which is -inf if there is none.

    It lies inside the gap, so that rounding cannot decide a row.
    """
    cut = (score + next_lower) / 2 if next_lower > -np.inf else score - 1e-9 * (1 + abs(score))
    return cut if cut > next_lower else score


@compiled
def just_below_each(falling: Floats) -> Floats:
    """The threshold for each of some distinct scores, which are sorted from the highest down."""
    thresholds = np.empty(len(falling))
    for place in range(len(falling)):
        next_lower = falling[place + 1] if place + 1 < len(falling) else -np.inf
        thresholds[place] = just_below(falling[place], next_lower)
    return thresholds
