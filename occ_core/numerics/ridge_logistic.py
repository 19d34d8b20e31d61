"""Weighted logistic regression with an L2 penalty.

A Hessian costs far more than a gradient on a wide table, so each one serves several steps, with
L-BFGS corrections in between. On a narrow table this is Newton's method.
"""

import numpy as np
from scipy.linalg.blas import dtrsv
from scipy.special import expit

from occ_core.arrays import Floats
from occ_core.numerics.exponential import exp_negative
from occ_core.numerics.jit import vectorised

_TOLERANCE = 1e-10  # of the predicted decrease of the loss, whose weights sum to 1
_STEPS = 1_000
_COLUMNS_PER_REUSE = 15  # a Hessian serves one more step for every so many columns
_SINGLE_PRECISION_FROM = 200  # columns; the corrections then make up for a rougher Hessian


@vectorised
def logistic_loss(margins: Floats, target: Floats, weight: Floats) -> float:
    total = 0.0
    for i, margin in enumerate(margins):
        softplus = max(margin, 0.0) + np.log1p(exp_negative(-abs(margin)))
        total += weight[i] * (softplus - target[i] * margin)
    return total


def minimise_ridge(Z: Floats, target: Floats, weight: Floats, ridge: Floats, coef: Floats) -> bool:
    """Minimise the loss plus sum(ridge * coef^2) / 2, starting from and writing to `coef`.

    The columns of `Z` should be of about unit size.
    """
    margins = Z @ coef
    loss = logistic_loss(margins, target, weight) + (ridge * coef) @ coef / 2
    chance = expit(margins)
    gradient = (weight * (chance - target)) @ Z + ridge * coef
    for count in range(_STEPS):
        if count % (1 + len(coef) // _COLUMNS_PER_REUSE) == 0:
            factor = _hessian_factor(Z, weight * chance * (1 - chance), ridge)
            history: list[tuple[Floats, Floats]] = []
        step = _corrected_step(factor, history, gradient)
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
        coef[:], margins, loss, chance = trial, moved, trial_loss, expit(moved)
        before, gradient = gradient, (weight * (chance - target)) @ Z + ridge * coef
        history.append((length * step, before - gradient))
    return False


def _hessian_factor(Z: Floats, curvature: Floats, ridge: Floats) -> Floats:
    """The upper Cholesky factor, in Fortran order."""
    kind = np.float32 if Z.shape[1] >= _SINGLE_PRECISION_FROM else np.float64
    scaled = np.multiply(Z, np.sqrt(curvature + 1e-16)[:, None], dtype=kind)
    hessian = (scaled.T @ scaled).astype(np.float64)
    # Enough to outweigh rounding where columns are collinear; the optimum stays where it is.
    rounding = 2 * len(ridge) * np.finfo(kind).eps
    hessian.flat[:: len(ridge) + 1] += ridge + rounding * hessian.diagonal()
    return np.asarray(np.linalg.cholesky(hessian).T)


def _corrected_step(
    factor: Floats, history: list[tuple[Floats, Floats]], gradient: Floats
) -> Floats:
    """The two loops of L-BFGS, over past steps and the changes of gradient that they caused."""
    step, shares = gradient.copy(), []
    for move, change in reversed(history):
        shares.append((move @ step) / (move @ change))
        step -= shares[-1] * change
    step = dtrsv(factor, dtrsv(factor, step, trans=1))
    for move, change in history:
        step += (shares.pop() - (change @ step) / (move @ change)) * move
    return step
