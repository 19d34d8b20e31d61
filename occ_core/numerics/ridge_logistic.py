"""Weighted logistic regression with an L2 penalty, by Newton steps with conjugate gradients.

No Hessian is formed, so time and memory stay proportional to the table however wide it is.
"""

import numpy as np

from occ_core.arrays import Floats
from occ_core.numerics.jit import vectorised

_TOLERANCE = 1e-13  # of the predicted decrease of the loss, whose weights sum to 1
_NEWTON_STEPS = 200
_INNER_STEPS = 500


@vectorised
def logistic_loss(margins: Floats, target: Floats, weight: Floats) -> float:
    total = 0.0
    for i, margin in enumerate(margins):
        softplus = max(margin, 0.0) + np.log1p(np.exp(-abs(margin)))
        total += weight[i] * (softplus - target[i] * margin)
    return total


@vectorised
def minimise_ridge(Z: Floats, target: Floats, weight: Floats, ridge: Floats, coef: Floats) -> bool:
    """Minimise the loss plus sum(ridge * coef^2) / 2, starting from and writing to `coef`."""
    margins = Z @ coef
    loss = logistic_loss(margins, target, weight) + (ridge * coef) @ coef / 2
    for _ in range(_NEWTON_STEPS):
        gradient, diagonal, curvature = ridge * coef, ridge + 1e-300, np.empty(len(Z))
        for i, row in enumerate(Z):
            chance = 1 / (1 + np.exp(-margins[i]))
            slope, bend = weight[i] * (chance - target[i]), weight[i] * chance * (1 - chance)
            curvature[i] = bend
            for j in range(len(row)):
                gradient[j] += slope * row[j]
                diagonal[j] += bend * row[j] * row[j]
        step = _newton_step(Z, curvature, ridge, diagonal, gradient)
        decrease = gradient @ step
        if decrease < _TOLERANCE:
            coef -= step
            return True
        change, length = Z @ step, 1.0
        while True:
            trial, moved = coef - length * step, margins - length * change
            trial_loss = logistic_loss(moved, target, weight) + (ridge * trial) @ trial / 2
            if trial_loss <= loss - 1e-4 * length * decrease:
                break
            length /= 2
            if length < 1e-12:
                return False
        coef -= length * step
        margins, loss = moved, trial_loss
    return False


@vectorised
def _newton_step(
    Z: Floats, curvature: Floats, ridge: Floats, diagonal: Floats, gradient: Floats
) -> Floats:
    """Solve Hessian x step = gradient: roughly at first, and closely near the optimum."""
    step, residual = np.zeros(len(gradient)), gradient.copy()
    direction = residual / diagonal
    size = residual @ direction
    enough = size * min(1e-2, max(size**0.5, 1e-4))
    for _ in range(_INNER_STEPS):
        if size <= enough:
            break
        product = ridge * direction
        for i, row in enumerate(Z):  # both products while the row is in cache
            along = 0.0
            for j in range(len(row)):
                along += row[j] * direction[j]
            along *= curvature[i]
            for j in range(len(row)):
                product[j] += along * row[j]
        length, previous, size = size / (direction @ product), size, 0.0
        for j in range(len(step)):
            step[j] += length * direction[j]
            residual[j] -= length * product[j]
            size += residual[j] * residual[j] / diagonal[j]
        for j in range(len(step)):
            direction[j] = residual[j] / diagonal[j] + size / previous * direction[j]
    return step
