"""An active-set method for the problem in `qp`: Newton steps on the weights between their bounds.

It does not mind an ill-conditioned kernel matrix, on which SMO needs millions of steps.
`U` is the upper Cholesky factor of the free rows' matrix, updated as rows come and go.
"""

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.numerics.jit import vectorised

MOST_FREE = 2048  # with more free weights, factorising costs too much and SMO works alone
# Added to the diagonal, relative to its size. It damps a step without moving the optimum.
RIDGE = 1e-12


@vectorised
def newton_steps(
    K: Floats,
    low: Floats,
    high: Floats,
    weights: Floats,
    gradient: Floats,
    tolerance: float,
    work: float,
) -> None:
    """Improve `weights` and `gradient` in place, within about `work` multiplications."""
    n = len(weights)
    free = np.empty(n, np.int64)
    count, shift = 0, 0.0
    for k in range(n):
        shift += K[k, k] / n
        if low[k] < weights[k] < high[k]:
            free[count] = k
            count += 1
    work -= count**3 / 6
    if work < 0 or count == 0 or count >= MOST_FREE:
        return

    size = min(n, 2 * count + 64)
    U, ones, slopes = np.empty((size, size)), np.empty(size), np.empty(size)
    direction, settled = np.empty(size), weights.copy()
    for place in range(count):
        if not _append(U, ones, K, free, place, shift, direction):
            return

    while work > 0:
        for a in range(count):
            slopes[a] = gradient[free[a]] - gradient[free[0]]
        _solve_transposed(U, slopes, count)
        # Walk to the minimum over the free weights, fixing each one that meets a bound.
        while count > 1:
            work -= count * (count + 100)
            _direction(U, ones, slopes, count, direction)
            step, blocked = _advance(weights, low, high, free, count, direction)
            if blocked < 0:
                break
            for a in range(count):
                slopes[a] *= 1.0 - step
            _delete(U, ones, slopes, free, count, blocked)
            count -= 1

        for i in range(n):
            change = weights[i] - settled[i]
            if change != 0:
                settled[i] = weights[i]
                for k in range(n):
                    gradient[k] += change * K[i, k]
        work -= count * (count + n / 2)

        level = gradient[free[0]]
        worst, violation = -1, tolerance / 2
        for k in range(n):
            gap = level - gradient[k] if weights[k] < high[k] else 0.0
            gap = max(gap, gradient[k] - level if weights[k] > low[k] else 0.0)
            if gap > violation:
                worst, violation = k, gap
        if worst < 0 or count == size:
            return
        if not low[worst] < weights[worst] < high[worst]:
            free[count] = worst
            if not _append(U, ones, K, free, count, shift, direction):
                return
            count += 1


@vectorised
def _solve_transposed(U: Floats, x: Floats, count: int) -> None:
    """x ← U⁻ᵀx."""
    for a in range(count):
        x[a] /= U[a, a]
        value, rest, row = x[a], x[a + 1 : count], U[a, a + 1 : count]
        for b in range(len(rest)):
            rest[b] -= value * row[b]


@vectorised
def _append(
    U: Floats, ones: Floats, K: Floats, free: Ints, count: int, shift: float, column: Floats
) -> bool:
    """Add row `free[count]` to the factor and to `ones`, U⁻ᵀ1. False if `K` proves indefinite.

    Adding `shift` to every entry changes nothing while the weights keep their sum, and
    leaves the matrix singular only where the problem is.
    """
    new = free[count]
    for a in range(count):
        column[a] = K[new, free[a]] + shift
    _solve_transposed(U, column, count)
    pivot, one = (K[new, new] + shift) * (1.0 + RIDGE), 1.0
    for a in range(count):
        U[a, count] = column[a]
        pivot -= column[a] * column[a]
        one -= column[a] * ones[a]
    U[count, count] = np.sqrt(pivot)
    ones[count] = one / U[count, count]
    return pivot > 0.1 * RIDGE * shift


@vectorised
def _delete(U: Floats, ones: Floats, slopes: Floats, free: Ints, count: int, place: int) -> None:
    """Drop a column of the factor, and rotate pairs of rows until it is triangular again."""
    for a in range(count):
        row = U[a, max(place, a - 1) : count]
        for b in range(len(row) - 1):
            row[b] = row[b + 1]
    for a in range(place, count - 1):
        free[a] = free[a + 1]
        upper, lower = U[a, a : count - 1], U[a + 1, a : count - 1]
        length = np.sqrt(upper[0] ** 2 + lower[0] ** 2)
        c, s = upper[0] / length, lower[0] / length
        for b in range(len(upper)):
            upper[b], lower[b] = c * upper[b] + s * lower[b], c * lower[b] - s * upper[b]
        for x in (ones, slopes):
            x[a], x[a + 1] = c * x[a] + s * x[a + 1], c * x[a + 1] - s * x[a]


@vectorised
def _direction(U: Floats, ones: Floats, slopes: Floats, count: int, direction: Floats) -> None:
    """The Newton step that keeps the weights' sum, from `slopes`, U⁻ᵀ times the gradient."""
    along = norm = total = 0.0
    for a in range(count):
        along += slopes[a] * ones[a]
        norm += ones[a] * ones[a]
    for a in range(count - 1, -1, -1):
        value = along / norm * ones[a] - slopes[a]
        rest, row = direction[a + 1 : count], U[a, a + 1 : count]
        for b in range(len(rest)):
            value -= row[b] * rest[b]
        direction[a] = value / U[a, a]
        total += direction[a]
    for a in range(count):
        direction[a] -= total / count  # rounding must not add up over the steps


@vectorised
def _advance(
    weights: Floats, low: Floats, high: Floats, free: Ints, count: int, direction: Floats
) -> tuple[float, int]:
    """Take as much of the step as the bounds allow: its share, and the place that blocked or -1."""
    step, blocked = 1.0, -1
    for a in range(count):
        k = free[a]
        room = high[k] - weights[k] if direction[a] > 0 else weights[k] - low[k]
        if room < step * abs(direction[a]):
            step, blocked = room / abs(direction[a]), a
    for a in range(count):
        k = free[a]
        weights[k] = min(max(weights[k] + step * direction[a], low[k]), high[k])
    if blocked >= 0:
        k = free[blocked]
        weights[k] = high[k] if direction[blocked] > 0 else low[k]
    return step, blocked
