"""Weighted logistic regression with an L1 penalty per feature, by proximal Newton steps.

Each step works on the features in use and the few unused ones that promise most, so its cost
hardly depends on how many others there are.
"""

import numpy as np
from scipy.special import expit

from occ_core.arrays import Floats, Ints
from occ_core.numerics.jit import vectorised
from occ_core.numerics.ridge_logistic import logistic_loss

_TOLERANCE = 1e-12  # of the predicted decrease of the loss
_NEWTON_STEPS = 300
# A step that gains less than this barely changes the curvature, so the next one reuses its Hessian.
_SMALL_STEP, _MOST_REUSES = 1e-3, 12
_ENTERING = 40  # unused features that a step may take up; this and the next two only affect speed
_INNER_ROUNDS = 200
_SWEEPS = 4
_DAMPING = 1e-7  # features may be exactly collinear


def minimise_lasso(
    features: Floats, target: Floats, weight: Floats, penalty: Floats, coef: Floats
) -> bool:
    """Minimise the loss plus sum(penalty * |coef|), starting from and writing to `coef`.

    `features` has a row per feature. The intercept is a constant feature with no penalty.
    """
    margins = _combined(features, np.flatnonzero(coef), coef[coef != 0])
    loss = logistic_loss(margins, target, weight) + penalty @ np.abs(coef)
    used, decrease = np.arange(0), np.inf
    for count in range(_NEWTON_STEPS):
        chance = expit(margins)
        gradient = features @ (weight * (chance - target))
        in_use = (coef != 0) | (penalty == 0)
        eager = np.flatnonzero(~in_use & (np.abs(gradient) > penalty))
        if decrease > _SMALL_STEP or count % _MOST_REUSES == 0 or not np.isin(eager, used).all():
            eager = eager[np.argsort(penalty[eager] / np.abs(gradient[eager]), kind="stable")]
            used = np.r_[np.flatnonzero(in_use), eager[: max(_ENTERING, in_use.sum() // 2)]]
            hessian = _hessian(features[used], weight * chance * (1 - chance))

        start, cost = coef[used], penalty[used]
        step = _minimise_quadratic(hessian, gradient[used], cost, start) - start
        decrease = cost @ (np.abs(start) - np.abs(start + step)) - gradient[used] @ step
        if decrease < _TOLERANCE:
            coef[used] += step
            return True

        change = _combined(features, used, step)
        for length in 0.5 ** np.arange(50):
            trial, moved = start + length * step, margins + length * change
            trial_loss = logistic_loss(moved, target, weight) + cost @ np.abs(trial)
            if trial_loss <= loss - 1e-4 * length * decrease:
                break
        else:
            return False
        coef[used], margins, loss = trial, moved, trial_loss
    return False


def _hessian(features: Floats, curvature: Floats) -> Floats:
    """This overwrites `features`."""
    features *= np.sqrt(curvature)
    hessian = features @ features.T
    hessian.flat[:: len(hessian) + 1] = hessian.diagonal() * (1 + _DAMPING) + 1e-300
    return hessian


@vectorised
def _combined(features: Floats, used: Ints, coef: Floats) -> Floats:
    """coef @ features[used], without copying the features."""
    total = np.zeros(features.shape[1])
    for place, feature in enumerate(used):
        factor = coef[place]
        for row in range(len(total)):
            total[row] += factor * features[feature, row]
    return total


@vectorised
def _minimise_quadratic(
    hessian: Floats, gradient: Floats, penalty: Floats, start: Floats
) -> Floats:
    """Minimise the penalty plus the quadratic with this gradient at `start`.

    Coordinate descent finds the features to use but crawls along correlated ones, so it takes
    turns with exact steps on those features.
    """
    coef, gradient = start.copy(), gradient.copy()
    first_gain = 0.0
    for _ in range(_INNER_ROUNDS):
        gain = 0.0
        for _ in range(_SWEEPS):
            for j in range(len(coef)):
                pull = hessian[j, j] * coef[j] - gradient[j]
                value = np.sign(pull) * max(abs(pull) - penalty[j], 0.0) / hessian[j, j]
                gain += hessian[j, j] * (value - coef[j]) ** 2
                _move(hessian, gradient, coef, j, value)
        first_gain = max(first_gain, gain)
        if gain <= max(1e-4 * first_gain, 1e-3 * _TOLERANCE):
            break
        _step_exactly(hessian, gradient, penalty, coef)
    return coef


@vectorised
def _move(hessian: Floats, gradient: Floats, coef: Floats, j: int, value: float) -> None:
    change = value - coef[j]
    if change != 0:
        coef[j] = value
        for k in range(len(gradient)):
            gradient[k] += change * hessian[j, k]


@vectorised
def _step_exactly(hessian: Floats, gradient: Floats, penalty: Floats, coef: Floats) -> None:
    """Go to the minimum for the present signs, dropping each feature that reaches zero."""
    used = np.flatnonzero(coef)
    block, step = np.empty((len(used), len(used))), np.empty(len(used))
    for a, j in enumerate(used):
        step[a] = -gradient[j] - penalty[j] * np.sign(coef[j])
        for b, k in enumerate(used):
            block[a, b] = hessian[j, k]
    inverse = np.ascontiguousarray(np.linalg.inv(block))
    step, values = inverse @ step, coef[used]
    for _ in used:
        length, blocker = 1.0, -1
        for a, j in enumerate(used):
            if penalty[j] > 0 and 0 < -values[a] / step[a] < length:
                length, blocker = -values[a] / step[a], a
        for a in range(len(used)):
            values[a] = values[a] + length * step[a] if values[a] != 0 and a != blocker else 0.0
        if blocker < 0:
            break
        # Holding one more feature at zero changes the inverse and the step by one row's worth.
        row, along = inverse[blocker].copy(), step[blocker]
        for a in range(len(used)):
            share = row[a] / row[blocker]
            step[a] = (1 - length) * (step[a] - share * along)
            for b in range(len(used)):
                inverse[a, b] -= share * row[b]
    for a, j in enumerate(used):
        _move(hessian, gradient, coef, int(j), values[a])
