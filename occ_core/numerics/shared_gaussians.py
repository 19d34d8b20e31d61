"""EM for Gaussians that two classes share, each class with weights of its own.

A Gaussian's log density is linear in a row's quadratic terms. With few columns, either step of EM
is thus one matrix product for all groups and restarts. Arrays are groups × restarts × more.
"""

import numpy as np

from occ_core.arrays import Bools, Floats
from occ_core.numerics.mixture import normalise

STEPS = 12  # averaging over restarts gains more than further steps do
RIDGE = 0.01  # added to every variance, of rows whose mean square is 1
PRIOR_ROWS = 0.1  # of either class in every group, so that no ratio is 0 or infinite


def quadratic_terms(Z: Floats) -> Floats:
    """Terms × rows: the product of each pair among 1 and the columns."""
    lifted = np.vstack([np.ones(len(Z)), Z.T.copy()])
    return np.vstack([column * lifted[place:] for place, column in enumerate(lifted)])


def shares_of(coefficients: Floats, terms: Floats) -> Floats:
    """How each row divides among the groups."""
    log_parts = coefficients.reshape(-1, len(terms)) @ terms
    return normalise(log_parts.reshape(*coefficients.shape[:2], -1))[1]


def fit_groups(Z: Floats, positive: Bools, shares: Floats) -> tuple[Floats, Floats]:
    """From the rows' first `shares`: the coefficients of each group's log density among the
    other rows, and how many times more of the positives it holds."""
    # As a last term, the label lets the same products count the positives and weigh them.
    terms, positives = np.vstack([quadratic_terms(Z), positive]), positive.sum()
    for _ in range(STEPS):
        sums = (shares.reshape(-1, len(Z)) @ terms.T).reshape(*shares.shape[:2], -1)
        weights = (sums[..., 0] - sums[..., -1] + PRIOR_ROWS) / (len(Z) - positives)
        ratios = (sums[..., -1] + PRIOR_ROWS) / positives / weights
        coefficients = _log_densities(sums[..., :-1], Z.shape[1])
        coefficients[..., 0] += np.log(weights)
        shares = shares_of(np.dstack([coefficients, np.log(ratios)]), terms)
    return coefficients, ratios


def _log_densities(sums: Floats, d: int) -> Floats:
    """The coefficients of the Gaussians that fit these sums of terms, up to a common constant."""
    first, second = np.triu_indices(d + 1)
    moments = np.empty((*sums.shape[:2], d + 1, d + 1))
    moments[..., first, second] = moments[..., second, first] = sums
    counts = moments[..., :1, :1] + 1e-10
    means = moments[..., 1:, :1] / counts
    scatter = moments[..., 1:, 1:] - counts * means * means.mT
    # The pooled covariance counts as one row per column, which keeps a small group in shape.
    pooled = scatter.sum(axis=0) / counts.sum(axis=0)
    covariances = (scatter + d * pooled) / (counts + d) + RIDGE * np.eye(d)

    # The inverse of this matrix is the quadratic form of 1 + the squared Mahalanobis distance.
    moments[..., 0, 0], moments[..., 1:, :1], moments[..., :1, 1:] = 1.0, means, means.mT
    moments[..., 1:, 1:] = covariances + means * means.mT
    forms = np.linalg.inv(moments)[..., first, second] * np.where(first == second, -0.5, -1.0)
    forms[..., 0] -= np.linalg.slogdet(covariances)[1] / 2
    return np.asarray(forms)
