"""Dropping the members of an ensemble that slow it down and add little.

The members are much alike, so a few of them with new weights can imitate all. The imitation is
judged against the whole ensemble's scores and not against the labels, so it cannot fit their
noise. It then replaces the ensemble: every figure is that of the model that scores new rows.
"""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from scipy.special import expit

from occ_core.arrays import Bools, Floats, Ints
from occ_core.selection.ensembles import LEAST_WEIGHT, Blend

# The pieces of work in scoring a row with one model, each as a share of an ensemble's budget.
# Members that list the same piece do it only once.
Bill = Mapping[Hashable, float]

# Going over the budget by a factor of e is as bad as missing this share of the ensemble's variance.
# So a slow member stays if no others can stand in for it. On 22 tasks, this value lowered the
# mean F1 by 0.001, and three times as much lowered it by 0.004.
COST_OF_DELAY = 0.05


def pruned(blend: Blend, scores: Floats, y: Ints, bills: Sequence[Bill]) -> Blend:
    """The best trade of likeness for time. `scores` and `bills` are those of the members."""
    count = len(blend.members)
    # Every subset of two members or more, as a row of flags. The last one holds all members.
    subsets = (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(bool)
    subsets = subsets[subsets.sum(axis=1) >= 2]
    times = _times(subsets, bills)
    if times[-1] <= 1:
        return blend
    weights, errors = _imitations(subsets, _covariance(blend, scores, y), blend.weights)
    penalty = errors + COST_OF_DELAY * np.log(np.maximum(times, 1))
    penalty[(subsets & (weights < LEAST_WEIGHT / 2)).any(axis=1)] = np.inf
    best = penalty.argmin()
    kept, weights = subsets[best], weights[best, subsets[best]]
    return Blend(
        blend.members[kept], weights / weights.sum(), blend.slopes[kept], blend.intercepts[kept]
    )


def _times(subsets: Bools, bills: Sequence[Bill]) -> Floats:
    pieces = {piece: time for bill in bills for piece, time in bill.items()}
    needs = np.array([[piece in bill for piece in pieces] for bill in bills])
    return np.asarray((subsets @ needs) @ np.array(list(pieces.values())))


def _covariance(blend: Blend, scores: Floats, y: Ints) -> Floats:
    """Of the members' log-odds. Both classes weigh the same, and doubtful rows count most."""
    chance = expit(blend.combine(scores))
    class_rows = np.where(y > 0, (y > 0).sum(), (y <= 0).sum())
    return np.cov(blend.log_odds(scores), aweights=chance * (1 - chance) / class_rows, ddof=0)


def _imitations(subsets: Bools, covariance: Floats, whole: Floats) -> tuple[Floats, Floats]:
    """Each subset's least-squares weights, and the share of the whole's variance they miss."""
    target = covariance @ whole
    ridge = 1e-6 * np.trace(covariance) + 1e-12
    systems = covariance * (subsets[:, :, None] & subsets[:, None, :]) + ridge * np.eye(len(whole))
    weights = np.linalg.solve(systems, (subsets * (target + ridge * whole))[..., None])[..., 0]
    return weights, 1 - weights @ target / (whole @ target + ridge)
