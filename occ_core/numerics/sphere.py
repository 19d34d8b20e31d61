"""The smallest sphere in a kernel's space that holds the targets and leaves out the outliers.

Its centre is Σ wᵢ φ(xᵢ) with Σw = 1. In the terms of `qp`, p is -diag(K)/2, so a row's squared
distance from the centre is wᵀKw - 2·gradient, and rows on the surface are at the level.
"""

import numpy as np

from occ_core.arrays import Floats
from occ_core.errors import OccError
from occ_core.numerics.gram import Gram
from occ_core.numerics.qp import Solution, fill, solve

# The solver's tolerance, as a share of the rows' mean squared distance from the centre. It loosens
# beyond 200 rows, where the last digits take longest and matter far less than sampling noise.
TIGHTEST, LOOSEST = 1e-8, 1e-6


def smallest_sphere(gram: Gram, low: Floats, high: Floats) -> Solution:
    """Solve from scratch, starting with all weight on the rows farthest from a rough centre."""
    with np.errstate(over="ignore"):
        half_diagonal = gram.diagonal() / 2
    if not half_diagonal.max() < 1e150:
        raise OccError("The kernel's values are too large. Scale the columns.")
    targets = np.flatnonzero(high)
    sample = targets[:: 1 + len(targets) // 32]
    rough = np.zeros(len(high))
    rough[sample] = 1 / len(sample)
    weights = fill(high, 1.0, np.argsort(gram.times(rough) - half_diagonal))
    return _solve(gram, low, high, weights, gram.times(weights) - half_diagonal)


def move_sphere(
    gram: Gram, low: Floats, high: Floats, weights: Floats, gradient: Floats
) -> Solution:
    """Solve from the `weights` and `gradient` of a problem with other bounds.

    The cost grows with the weights that change, so those at their bound follow it together.
    """
    stays = high > 0
    top = weights[stays].max()
    # When most weights are equal they are at the old bound, and one factor takes them to the new.
    factor = high.max() / top if top > 0 and (weights == top).sum() > 1 else 1.0
    factor = factor if 0.5 < factor < 2 else 1.0
    scaled = factor * weights
    start = np.clip(np.where(stays & (scaled > high * (1 - 1e-12)), high, scaled), low, high)
    missing = 1.0 - start.sum()
    if missing > 0:
        start += fill(high - start, missing, np.argsort(gradient))
    else:
        start -= fill(start - low, -missing, np.argsort(-gradient))
    change = start - scaled
    change[np.abs(change) < 1e-14 * np.abs(start)] = 0.0
    gradient = factor * gradient + (factor - 1) * gram.diagonal() / 2 + gram.times(change)
    return _solve(gram, low, high, start, gradient)


def centre_norm(diagonal: Floats, weights: Floats, gradient: Floats) -> float:
    """wᵀKw."""
    return float(weights @ (gradient + diagonal / 2))


def _solve(gram: Gram, low: Floats, high: Floats, weights: Floats, gradient: Floats) -> Solution:
    diagonal = gram.diagonal()
    spread = centre_norm(diagonal, weights, gradient) - 2 * gradient[high > 0].mean()
    relative = min(TIGHTEST * max(1, len(weights) / 200), LOOSEST)
    tolerance = relative * abs(spread) + 1e-14 * diagonal.max()
    level = solve(gram, low, high, weights, gradient, tolerance).level
    # The surface passes just outside the rows on it, so that rounding rejects none of them.
    level = gradient.min(where=weights < high, initial=level) - 1e-13 * diagonal.max()
    return Solution(weights, gradient, level)
