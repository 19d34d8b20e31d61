"""Sequential minimal optimisation for the problem in `qp`: cheap steps on two weights at a time."""

import numpy as np

from occ_core.arrays import Floats
from occ_core.numerics.jit import vectorised

INDEX_BITS = 2**16 - 1  # the part of a key that holds the row's number
NOBODY = -(2**63)  # a key below that of any row


@vectorised
def _key(value: float, index: int) -> int:
    """An integer that sorts like `value` and ends in `index`.

    The compiler turns a maximum of integers into SIMD, but not a search for the largest float.
    """
    bits = np.float64(value).view(np.int64)
    return ((bits ^ ((bits >> 63) & ~NOBODY)) & ~INDEX_BITS) | index  # type: ignore[return-value]


@vectorised
def pair_steps(
    K: Floats,
    low: Floats,
    high: Floats,
    weights: Floats,
    gradient: Floats,
    tolerance: float,
    steps: int,
) -> bool:
    """Improve `weights` and `gradient` in place for at most `steps`; True once they are optimal.

    Each step moves weight to the row with the lowest gradient, from the row that promises
    the largest gain (Fan, Chen and Lin, 2005).
    """
    n = len(weights)
    diagonal = np.empty(n)
    can_rise, can_fall = np.empty(n, np.bool_), np.empty(n, np.bool_)
    for k in range(n):
        diagonal[k] = K[k, k]
        can_rise[k], can_fall[k] = weights[k] < high[k], weights[k] > low[k]

    i = j = 0
    step = lowest = 0.0
    while True:
        best = NOBODY
        for k in range(n):
            slope = gradient[k] + step * (K[i, k] - K[j, k])
            gradient[k] = slope
            key = _key(lowest - slope, k)
            best = max(best, key if can_rise[k] else NOBODY)
        if best == NOBODY:
            return True
        i = best & INDEX_BITS
        lowest, own = gradient[i], diagonal[i]
        flat = 1e-12 * own + 1e-100  # copies of a row have no curvature between them

        best, violations = NOBODY, 0
        for k in range(n):
            gap = gradient[k] - lowest
            gap = gap if can_fall[k] & (gap > 0) else 0.0
            violations += gap > tolerance
            best = max(best, _key(gap * gap / max(own + diagonal[k] - 2 * K[i, k], flat), k))
        if violations == 0 or steps == 0:
            return violations == 0
        j = best & INDEX_BITS
        steps -= 1

        room_i, room_j = high[i] - weights[i], weights[j] - low[j]
        step = (gradient[j] - lowest) / max(own + diagonal[j] - 2 * K[i, j], flat)
        step = min(step, room_i, room_j)
        weights[i] = high[i] if step == room_i else weights[i] + step
        weights[j] = low[j] if step == room_j else weights[j] - step
        for k in (i, j):
            can_rise[k], can_fall[k] = weights[k] < high[k], weights[k] > low[k]
