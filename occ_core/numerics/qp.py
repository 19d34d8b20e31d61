"""The quadratic programme behind every support vector method.

    minimise ½ wᵀKw + pᵀw   subject to   low ≤ w ≤ high,   Σw fixed

Weights carry their class's sign. The starting weights fix the sum, and the starting gradient
Kw + p brings in p. At the optimum all weights between their bounds share one gradient, the level.
"""

from dataclasses import dataclass

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.errors import NotConvergedError
from occ_core.numerics.active_set import newton_steps
from occ_core.numerics.gram import Gram, StoredGram
from occ_core.numerics.jit import compiled
from occ_core.numerics.smo import pair_steps

# Past these limits the solver gives up, so that a hopeless model cannot stall a search.
MOST_WORK = 2e10  # kernel entries that one run of SMO may visit
MOST_ROUNDS = 2000  # chunks, besides one for every 20 rows
CACHED_ROWS = 2048  # a matrix of 32 MB, the size of a large processor cache
SMALLEST_CHUNK, LARGEST_CHUNK = 192, 3072  # rows; the largest chunk's matrix takes 75 MB


@dataclass(frozen=True)
class Solution:
    weights: Floats
    gradient: Floats
    level: float


def solve(
    gram: Gram, low: Floats, high: Floats, weights: Floats, gradient: Floats, tolerance: float
) -> Solution:
    """Go from feasible `weights` and their `gradient`, which are overwritten, to the optimum.

    There, no weight that can fall has a gradient more than `tolerance` above one that can
    rise. This is libsvm's stopping rule.
    """
    if isinstance(gram, StoredGram):
        _solve_stored(gram.values, low, high, weights, gradient, tolerance)
    else:
        _solve_in_chunks(gram, low, high, weights, gradient, tolerance)
    return Solution(weights, gradient, level_of(low, high, weights, gradient))


def fill(room: Floats, amount: float, order: Ints) -> Floats:
    """Share out `amount`, giving each row in `order` all it has room for."""
    room = np.minimum(room[order], amount)
    shares = np.zeros(len(order))
    shares[order] = np.clip(amount - (np.cumsum(room) - room), 0, room)
    return shares


def _solve_stored(
    K: Floats, low: Floats, high: Floats, weights: Floats, gradient: Floats, tolerance: float
) -> None:
    """Let the two methods take turns with growing budgets, as neither is always the faster."""
    n = len(weights)
    # Newton steps read much of the matrix, so SMO gets longer turns once that outgrows the cache.
    # Both pairs of budgets were the fastest of those timed on grids of biased SVMs.
    steps, newton_work = (n // 4 + 10, 16.0) if n <= CACHED_ROWS else (n, 4.0)
    while not pair_steps(K, low, high, weights, gradient, tolerance, steps):
        if steps * (n + 100) > MOST_WORK:
            raise _not_converged()
        newton_steps(K, low, high, weights, gradient, tolerance, newton_work * steps * (n + 100))
        steps *= 2


def _solve_in_chunks(
    gram: Gram, low: Floats, high: Floats, weights: Floats, gradient: Floats, tolerance: float
) -> None:
    """Optimise the most promising rows with the others held fixed, until none is left."""
    for _ in range(MOST_ROUNDS + len(weights) // 20):
        rising = np.where(weights < high, gradient, np.inf)
        falling = np.where(weights > low, gradient, -np.inf)
        if not np.isfinite(gradient).all():
            break
        violation = falling.max() - rising.min()
        if violation <= tolerance:
            return
        chunk = _chunk(rising, falling)
        moved = weights[chunk]
        K = gram.block(chunk, chunk)
        # Solving a large chunk precisely is wasted while the other rows are far from optimal.
        enough = max(tolerance / 2, violation / 20 if len(chunk) > 2 * SMALLEST_CHUNK else 0.0)
        _solve_stored(K, low[chunk], high[chunk], moved, gradient[chunk], enough)
        change = np.zeros(len(weights))
        change[chunk] = moved - weights[chunk]
        weights[chunk] = moved
        gradient += gram.times(change)
    raise _not_converged()


def _chunk(rising: Floats, falling: Floats) -> Ints:
    """The rows whose weights lie between their bounds, and about as many each of those whose
    weights most need to rise and to fall."""
    free = np.flatnonzero(rising == falling)
    side = int(np.clip(len(free), SMALLEST_CHUNK // 2, LARGEST_CHUNK // 4))
    if 2 * side + len(free) >= len(rising) and len(rising) <= LARGEST_CHUNK:
        return np.arange(len(rising))
    keenest = [np.argpartition(keys, side)[:side] for keys in (rising, -falling)]
    return np.unique(np.concatenate([*keenest, free[:: 1 + 2 * len(free) // LARGEST_CHUNK]]))


def _not_converged() -> NotConvergedError:
    return NotConvergedError(
        "The support vector solver did not converge. Scale the columns, or use lower costs."
    )


@compiled
def level_of(low: Floats, high: Floats, weights: Floats, gradient: Floats) -> float:
    """The free weights' mean gradient or, with none, the middle of what optimality allows."""
    total, free, floor, ceiling = 0.0, 0, -np.inf, np.inf
    for k in range(len(weights)):
        # A weight that only rounding keeps off its bound would pull the level to one end.
        margin = 1e-10 * min(high[k] - low[k], 1.0)
        can_rise, can_fall = weights[k] < high[k] - margin, weights[k] > low[k] + margin
        if can_rise and can_fall:
            total, free = total + gradient[k], free + 1
        elif can_rise:
            ceiling = min(ceiling, gradient[k])
        elif can_fall:
            floor = max(floor, gradient[k])
    if free:
        return total / free
    return floor if ceiling == np.inf else ceiling if floor == -np.inf else (floor + ceiling) / 2
