"""A dense primal simplex method with bounded variables.

The tableau has a row per basic variable and a column per non-basic one: an entry is how fast
the row's variable grows with the column's. The last row is the objective, to be maximised.
`basic` and `nonbasic` name the variables, and index `values` and `upper`. Lower bounds are 0.
"""

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.numerics.jit import vectorised

TOLERANCE = 1e-11
SMALLEST_PIVOT = 1e-9


@vectorised
def pivot(tableau: Floats, basic: Ints, nonbasic: Ints, row: int, column: int) -> Floats:
    """Swap the variables of `row` and `column`. Returns each column's squared length."""
    height, width = tableau.shape
    lengths, solved = np.ones(width), np.empty(width)
    for k in range(width):
        solved[k] = -tableau[row, k] / tableau[row, column]
    solved[column] = 1 / tableau[row, column]
    for i in range(height):
        factor, keep = (1.0, 0.0) if i == row else (tableau[i, column], 1.0)
        tableau[i, column] = 0.0
        for k in range(width):
            entry = keep * tableau[i, k] + factor * solved[k]
            tableau[i, k] = entry
            lengths[k] += entry * entry
    basic[row], nonbasic[column] = nonbasic[column], basic[row]
    return lengths


@vectorised
def maximise(
    tableau: Floats, basic: Ints, nonbasic: Ints, values: Floats, upper: Floats, lengths: Floats
) -> None:
    """Follow the steepest edge from feasible `values`, in place, until none leads up.

    It also stops on an endless edge or after too many steps, so check the result.
    """
    height, width = tableau.shape
    rates = np.empty(height)
    for _ in range(20 * (height + width)):
        column, steepest = -1, 0.0
        for k in range(width):
            gain, variable = tableau[height - 1, k], nonbasic[k]
            movable = values[variable] < upper[variable] if gain > 0 else values[variable] > 0
            if movable and abs(gain) > TOLERANCE and gain * gain > steepest * lengths[k]:
                column, steepest = k, gain * gain / lengths[k]
        if column < 0:
            return
        entering, sign = nonbasic[column], np.sign(tableau[height - 1, column])
        for i in range(height):
            rates[i] = sign * tableau[i, column]
        row, step = _leaving(rates, basic, values, upper, upper[entering])
        if step == np.inf:
            return
        for i in range(height):
            values[basic[i]] += step * rates[i]
        values[entering] += sign * step
        if row >= 0:
            values[basic[row]] = upper[basic[row]] if rates[row] > 0 else 0.0
            lengths = pivot(tableau, basic, nonbasic, row, column)


@vectorised
def _leaving(
    rates: Floats, basic: Ints, values: Floats, upper: Floats, own_room: float
) -> tuple[int, float]:
    """The row that blocks the step, or -1 if the entering variable's own bound does, and the step.

    Of rows that block at nearly the same step, the largest pivot is the safest (Harris, 1973).
    """
    rooms, limit = np.empty(len(rates) - 1), np.inf
    for i in range(len(rooms)):
        variable = basic[i]
        rooms[i] = upper[variable] - values[variable] if rates[i] > 0 else values[variable]
        if abs(rates[i]) > SMALLEST_PIVOT:
            limit = min(limit, (max(rooms[i], 0.0) + TOLERANCE) / abs(rates[i]))
    row, step, largest = -1, own_room, SMALLEST_PIVOT
    if limit < own_room:
        for i in range(len(rooms)):
            if abs(rates[i]) > largest and rooms[i] <= limit * abs(rates[i]):
                row, step, largest = i, max(rooms[i], 0.0) / abs(rates[i]), abs(rates[i])
    return row, step
