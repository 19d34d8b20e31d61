"""Turning the scores of positives and a share to reject into a threshold."""

import numpy as np

from occ_core.arrays import Floats


def held_out_threshold(scores: Floats, fracrej: float) -> float:
    """The cut that rejects `fracrej` of fresh positives on average.

    A fresh score falls below the k-th lowest of n with probability k / (n + 1).
    """
    return float(np.quantile(scores, fracrej, method="weibull"))


def training_threshold(scores: Floats, fracrej: float, *, density: bool = False) -> float:
    """The rule of dd_tools: midway between the last rejected score and the first accepted one.

    It rounds the accepted count for a distance and the rejected count for a density.
    """
    n = len(scores)
    rejected = int(fracrej * n + 0.5) if density else n - int((1 - fracrej) * n + 0.5)
    ordered = np.sort(scores)
    return float(ordered[max(rejected - 1, 0)] + ordered[min(rejected, n - 1)]) / 2
