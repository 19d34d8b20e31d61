"""Which model is best, and which others cannot be told from it.

A positive costs the logarithm of the PPP at which it is found. No model can find all positives
with a PPP below their share, so any PPP under the share costs the same: the order among rows that
are all positive is noise, and it is what makes puAuc an unsteady guide.
"""

import numpy as np
from scipy.special import ndtri

from occ_core.arrays import Bools, Floats, Ints
from occ_core.selection.design import error_of_mean, few_groups_factor


def cost_of(ppp: Floats, share: float | None) -> Floats:
    """Without a share there are no hidden positives, and the mean cost is 1 − AUC."""
    return ppp if share is None else np.log(np.maximum(ppp, share))


def positive_costs(scores: Floats, y: Ints, share: float | None) -> Floats:
    """Models × positives, in the order of the rows, so that models can be compared in pairs."""
    positive, unlabeled = np.flatnonzero(y > 0), np.flatnonzero(y == 0)
    below = [np.sort(row[unlabeled]).searchsorted(row[positive]) for row in scores]
    return cost_of(1 - np.array(below) / len(unlabeled), share)


def gaps_to(costs: Floats, best: Floats, groups: Ints | None = None) -> tuple[Floats, Floats]:
    """How much more each model costs than the best, and the standard error of that."""
    gaps = costs - best
    return gaps.mean(axis=1), error_of_mean(gaps, groups)


def tied_with(costs: Floats, best: Floats, groups: Ints | None = None) -> Bools:
    """Which models are not shown to be worse, by a paired one-sided test at 5%."""
    gap, error = gaps_to(costs, best, groups)
    return np.asarray(gap <= ndtri(0.95) * few_groups_factor(groups) * error)
