"""Weighted sums of RBF kernels in single precision, for models that need only a few digits.

The distance, the exponential and the sum happen in one pass, on a tile of rows that stays in the
fastest cache. Each row has a lane of its own and meets the same operations in the same order, so
its sum does not depend on the rows beside it.
"""

from collections.abc import Callable
from math import factorial, log
from typing import Any

import numpy as np
from numpy.typing import NDArray

from occ_core.arrays import Floats
from occ_core.numerics.jit import compiled
from occ_core.numerics.lanes import WIDTH, aligned_zeros, at_least, load, store, times_two_to

Singles = NDArray[np.float32]

# On fitted SVMs the largest error was under 1e-6 of the weights' Euclidean norm.
_HEAVIEST = 4000.0
_MOST_COLUMNS = 1000  # a wider tile no longer fits a core's cache, and a matrix product is faster
_CARRY = 64  # centres after which the sums move to double precision, before rounding builds up
_FARTHEST = 1e15  # its square, added up over any table's columns, is still finite
_LOWEST_POWER = np.float32(-100)  # of 2; products of anything smaller would be slow denormals
_ROUNDING = np.float32(1.5 * 2**23)  # so large that adding it drops a number's fraction
# The Taylor series of 2**x, highest term first. For |x| <= 1/2 it is exact to single precision.
_SERIES = tuple(np.float32(log(2) ** power / factorial(power)) for power in range(6, -1, -1))


def suits(rates: Floats, weights: Floats, columns: int) -> bool:
    """Whether single precision is the faster way, and keeps these sums to about three decimals."""
    return bool(
        columns <= _MOST_COLUMNS
        and 0 < np.linalg.norm(weights, axis=0).max() <= _HEAVIEST
        and rates.max() / rates.min() < _FARTHEST
    )


def rbf_sums(centres: Floats, rates: Floats, weights: Floats) -> Callable[[Floats], Floats]:
    """A function of rows: Σ weight * exp(-rate * distance²) over the centres, a column per model.

    `weights` has a row per centre and a column per model, and `rates` a value per model.
    Neighbouring models with the same rate share their exponentials.
    """
    # Measured from the middle and in the kernel's own width, any data fit single precision.
    middle = np.sort(centres[:: 1 + len(centres) // 16], axis=0)
    origin, unit = middle[len(middle) // 2], float(np.sqrt(rates.max()))
    powers = (-rates / rates.max() / log(2)).astype(np.float32)
    # Shuffled, weights of both signs cancel as they come, and the running sums stay small.
    order = np.random.default_rng(0).permutation(len(centres))
    scaled = np.clip((centres[order] - origin) * unit, -_FARTHEST, _FARTHEST).astype(np.float32)
    model = origin, unit, scaled, np.ascontiguousarray(weights[order], np.float32), powers
    return lambda X: _sums(np.require(X, np.float64, ["C", "W"]), *model).T


@compiled
def _sums(
    X: Floats,
    origin: Floats,
    unit: float,
    centres: Singles,
    weights: Singles,
    powers: Singles,
) -> Floats:
    (count, models), columns = weights.shape, X.shape[1]
    totals = np.zeros((models, len(X)))
    tile, sums = (
        aligned_zeros(columns * WIDTH, np.float32),
        aligned_zeros(models * WIDTH, np.float32),
    )
    for first in range(0, len(X), WIDTH):
        rows = X[first : first + WIDTH]
        for column in range(columns):
            for row in range(len(rows)):
                value = (rows[row, column] - origin[column]) * unit
                tile[column * WIDTH + row] = min(max(value, -_FARTHEST), _FARTHEST)
        for start in range(0, count, _CARRY):
            part = slice(start, start + _CARRY)
            _add_centres(tile, centres[part], weights[part], powers, sums)
            for model in range(models):
                total, recent = totals[model, first:], sums[model * WIDTH :]
                for row in range(len(rows)):
                    total[row] += recent[row]
                store(sums, model * WIDTH, 0)
    return totals


@compiled
def _add_centres(
    tile: Singles, centres: Singles, weights: Singles, powers: Singles, sums: Singles
) -> None:
    for centre in range(len(centres)):
        gap = load(tile, 0) - centres[centre, 0]
        distances = gap * gap
        for column in range(1, centres.shape[1]):
            gap = load(tile, column * WIDTH) - centres[centre, column]
            distances = distances + gap * gap
        values, known = distances, np.float32(np.nan)
        for model in range(len(powers)):
            weight = weights[centre, model]
            if weight != 0:
                if powers[model] != known:
                    known = powers[model]
                    values = _two_to(distances * known)
                store(sums, model * WIDTH, load(sums, model * WIDTH) + values * weight)


@compiled
def _two_to(powers: Any) -> Any:
    """2**power for lanes of 0 or less."""
    powers = at_least(powers, _LOWEST_POWER)
    whole = (powers + _ROUNDING) - _ROUNDING
    rest = powers - whole
    values = rest * _SERIES[0] + _SERIES[1]
    for term in _SERIES[2:]:
        values = values * rest + term
    return times_two_to(values, whole)
