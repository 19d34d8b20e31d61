"""The measures that studies of species' distributions report."""

import numpy as np
from scipy.stats import spearmanr

from occ_core.arrays import Floats

# As in Hirzel et al. (2006) and the R package ecospat.
WINDOWS, WINDOW_SHARE = 101, 0.1


def boyce_index(presences: Floats, background: Floats) -> float:
    """The continuous Boyce index: whether presences grow steadily denser as the score rises.

    A window slides along the scores. In each, the share of the presences is divided by the share
    of the background. The index is the rank correlation of that ratio with the window's place,
    from -1 to 1. It is NaN if the ratio never changes.
    """
    presences, background = np.sort(presences), np.sort(background)
    low, high = min(presences[0], background[0]), max(presences[-1], background[-1])
    width = WINDOW_SHARE * (high - low)
    starts = np.linspace(low, high - width, WINDOWS)
    ends = np.r_[starts[:-1] + width, high]

    def share(scores: Floats) -> Floats:
        return (scores.searchsorted(ends, "right") - scores.searchsorted(starts)) / len(scores)

    found, expected = share(presences), share(background)
    ratios = found[expected > 0] / expected[expected > 0]
    # A run of equal ratios, such as the zeros below the lowest presence, counts once.
    ratios = ratios[np.r_[ratios[1:] != ratios[:-1], True]]
    return float(spearmanr(np.arange(len(ratios)), ratios).statistic) if len(ratios) > 1 else np.nan


def true_skill(recall: float, false_alarm_rate: float) -> float:
    """TSS: sensitivity + specificity - 1."""
    return recall - false_alarm_rate
