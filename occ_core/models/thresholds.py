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
    return float(_either_side(scores, rejected).mean())


def log_density_threshold(log_densities: Floats, fracrej: float) -> float:
    """`training_threshold` of the densities themselves, given and returned as logs."""
    rejected = int(fracrej * len(log_densities) + 0.5)
    return float(np.logaddexp(*_either_side(log_densities, rejected)) - np.log(2))


def _either_side(scores: Floats, rejected: int) -> Floats:
    return np.sort(scores)[[max(rejected - 1, 0), min(rejected, len(scores) - 1)]]
