"""The linear programme of the dissimilarity descriptions.

    minimise ρ + cost·Σξ   subject to   signᵢ (Dᵢ·w - ρ) ≤ ξᵢ,   Σw = 1,   w ≥ 0,   ξ ≥ 0

Its matrix is dense, and on that a plain tableau is many times faster than HiGHS. The tableau's
answer stands only if duality proves it optimal; otherwise HiGHS decides.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from occ_core.arrays import Floats
from occ_core.errors import NotConvergedError, OccError
from occ_core.numerics.qp import fill
from occ_core.numerics.simplex import maximise, pivot

GAP = 1e-9  # a solution counts as optimal if it is this close to its dual's bound
FIRST_COLUMNS = 64  # prototypes that a large problem starts with; most weights end up 0


def tightest_weights(D: Floats, signs: Floats, cost: float) -> tuple[Floats, float]:
    """w and ρ, for dissimilarities of about unit size. An infinite `cost` allows no slack."""
    weights, radius, shares = _by_few_columns(D, signs, cost)
    slack = np.maximum(signs * (D @ weights - radius) - GAP / 100, 0.0).sum()
    upper_bound = radius + (cost * slack if slack else 0.0)
    lower_bound = ((shares * signs) @ D).min()
    if upper_bound - lower_bound < GAP and abs(shares @ signs - 1) + abs(weights.sum() - 1) < GAP:
        return weights, radius
    return _by_highs(D, signs, cost)


def _by_few_columns(D: Floats, signs: Floats, cost: float) -> tuple[Floats, float, Floats]:
    """`_by_tableau` on some of the columns, adding those that would lower the objective.

    Most weights end up 0, so this is quicker until it has taken in a good part of the columns.
    """
    r = D.shape[1]
    used = np.arange(0, r, 1 + r // FIRST_COLUMNS)
    while max(len(used), FIRST_COLUMNS) < r / 4:
        some, radius, shares = _by_tableau(D[:, used], signs, cost)
        prices = (shares * signs) @ D
        better = np.flatnonzero(prices < prices[used].min() - GAP / 10)
        if not len(better):
            return np.bincount(used, some, minlength=r).astype(np.float64), radius, shares
        if np.count_nonzero(some) > 0.9 * len(used):
            break  # the weights are not sparse
        used = np.append(
            used, better[np.argsort(prices[better])[: max(len(used) // 2, FIRST_COLUMNS)]]
        )
    return _by_tableau(D, signs, cost)


def _by_tableau(D: Floats, signs: Floats, cost: float) -> tuple[Floats, float, Floats]:
    """w, ρ and the solution u of the dual, whose reduced costs they are.

    The dual maximises v subject to Dᵀ(signs·u) - v = s ≥ 0, Σ signs·u - 1 = e = 0, 0 ≤ u ≤ cost.
    """
    n, r = D.shape
    v, first_s, e = n, n + 1, n + r + 1  # variables: u, v, s, e, and a copy of v to maximise
    nonbasic, basic = np.arange(first_s), np.arange(first_s, e + 2)
    tableau = np.zeros((r + 2, n + 1))
    tableau[:r, :n], tableau[:r, v], tableau[r, :n], tableau[-1, v] = D.T * signs, -1, signs, 1

    order = np.argsort(-D.mean(axis=1))
    shares = fill(np.where(signs > 0, cost, 0.0), 1.0, order)
    sums = shares @ D
    values = np.concatenate([shares, [0.0], sums - sums.min(), [0.0, 0.0]])
    upper = np.concatenate([np.full(n, cost), np.full(r + 1, np.inf), [0.0, np.inf]])
    values[v] = np.inf  # v is free, and this keeps it from ever meeting a bound
    pivot(tableau, basic, nonbasic, int(sums.argmin()), v)
    lengths = pivot(tableau, basic, nonbasic, r, int(order[shares[order] > 0][-1]))
    maximise(tableau, basic, nonbasic, values, upper, lengths)

    gains = np.zeros(len(values))
    gains[nonbasic] = tableau[-1]
    weights = -gains[first_s:e]
    return np.where(weights > 1e-13, weights, 0.0), float(gains[e]), np.clip(values[:n], 0, cost)


def _by_highs(D: Floats, signs: Floats, cost: float) -> tuple[Floats, float]:
    n, r = D.shape
    soft = cost < np.inf
    found = linprog(
        np.concatenate([np.zeros(r), [1.0], np.full(n, cost if soft else 0.0)]),
        A_ub=sparse.hstack([signs[:, None] * D, -signs[:, None], -sparse.eye(n)]),
        b_ub=np.zeros(n),
        A_eq=[np.arange(r + 1 + n) < r],
        b_eq=[1.0],
        bounds=[(0, None)] * r + [(None, None)] + [(0, None if soft else 0)] * n,
    )
    if found.status == 2:
        raise OccError(
            "The problem is infeasible: no boundary accepts every positive and rejects "
            "every known negative. Set fracrej above 0."
        )
    if not found.success:
        raise NotConvergedError(f"The linear programme was not solved: {found.message}")
    return np.maximum(found.x[:r], 0.0), float(found.x[r])
