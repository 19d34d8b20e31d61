"""exp(-rate * x) for whole matrices, which is most of the time that kernel methods take."""

from math import factorial, log

import numpy as np

from occ_core.arrays import Floats
from occ_core.numerics.distances import FARTHEST
from occ_core.numerics.jit import vectorised

# Smaller values become 0. Products of them would be denormal, which many processors are slow at.
LOWEST_EXPONENT = -150.0
# The Taylor series of 2**x, exact to rounding for |x| <= 1/2. Its terms are in groups of four,
# highest first, so that the processor can work on the groups side by side.
SERIES = tuple(
    tuple(log(2) ** power / factorial(power) for power in range(lowest, lowest + 4))
    for lowest in (8, 4, 0)
)
HIGHEST_TERM = log(2) ** 12 / factorial(12)


def decay(values: Floats, rate: float, out: Floats | None = None, root: bool = False) -> Floats:
    """exp(-rate * values), or of their roots, for C-ordered values that are not negative."""
    out = np.empty(values.shape) if out is None else out
    _decay(values.reshape(-1), min(float(rate), FARTHEST), root, out.reshape(-1))
    return out


@vectorised
def exp_negative(x: float) -> float:
    """exp(x) for x <= 0. Unlike the C library's, it lets the calling loop use SIMD."""
    power = max(x, LOWEST_EXPONENT) * (1 / log(2))
    whole = np.int32(power - 0.5)
    rest = power - whole
    square, value = rest * rest, HIGHEST_TERM
    for a, b, c, d in SERIES:
        value = value * (square * square) + ((a + b * rest) + (c + d * rest) * square)
    two_to_the_whole = np.int64((np.int64(whole) + 1023) << 52).view(np.float64)
    return value * two_to_the_whole if x > LOWEST_EXPONENT else 0.0


@vectorised
def _decay(values: Floats, rate: float, root: bool, out: Floats) -> None:
    if root:  # outside the loop, which would otherwise take every root and then discard it
        for k in range(len(values)):
            out[k] = exp_negative(-rate * np.sqrt(values[k]))
    else:
        for k in range(len(values)):
            out[k] = exp_negative(-rate * values[k])
