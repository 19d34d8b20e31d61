"""The share of positives among the unlabeled rows."""

import numpy as np

from occ_core.arrays import Floats
from occ_core.selection.estimate import Estimate


def positive_share(tpr: Floats, ppp: Floats, positives: int, unlabeled: int) -> Estimate:
    """Best-bin estimation (Garg et al., 2021) along one model's cuts."""
    slack = np.sqrt(np.log(40) / (2 * unlabeled)) + np.sqrt(np.log(40) / (2 * positives))
    best = np.argmin((ppp + slack) / tpr)
    value = float(np.clip(ppp[best] / tpr[best], 1 / unlabeled, 1))
    return Estimate(value, value * 0.6, min(1.0, value * 1.2))
