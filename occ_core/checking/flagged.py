"""How many of the hidden positives a cut flags, whichever model it belongs to.

The strata follow the best model's scores, so another model's cut runs through many of them. Within
a stratum, its flagged rows have some odds ratio of being positive over its other rows. The answers
tell what that ratio is. So all models share one count of positives, and differ in what they find.
"""

import numpy as np
from scipy.special import softmax

from occ_core.arrays import Bools, Floats
from occ_core.checking.posterior import Posterior
from occ_core.checking.prior import evenly_drawn
from occ_core.selection.metrics import ratio

LOG_RATIOS = np.linspace(-3, 5, 33)
# A second opinion mostly adds a little. Mean and deviation of the logarithm of its odds ratio:
EXPECTED, DOUBT = 0.7, 1.0
BETWEEN_STRATA = 0.7  # the deviation from one stratum to the next


class Flagged:
    """`flagged` marks the searched unlabeled rows that a cut accepts."""

    def __init__(self, posterior: Posterior, flagged: Bools) -> None:
        self._posterior, checks = posterior, posterior.checks
        self._checked = flagged[checks.places]
        in_strata = posterior.strata.count(flagged)
        self._share = in_strata / posterior.strata.sizes
        checked = posterior.strata.count(checks.places, self._checked)
        self._open = posterior.scale * in_strata - checked
        self.rows = posterior.scale * float(in_strata.sum())
        self.open_rows = float(self._open.sum())
        self.known_positives = int(checks.positive[self._checked].sum())

    def typical(self) -> float:
        """The positives among the flagged rows that have no answer."""
        posterior, log_ratio = self._posterior, softmax(self._log_weights()) @ LOG_RATIOS
        return float(overlap(posterior.typical, self._open, posterior.open_rows, log_ratio).sum())

    def simulated(self) -> Floats:
        """The same in each of the posterior's simulations."""
        hidden, rows = self._posterior.hidden, self._posterior.open_rows
        split = (self._share > 0) & (self._share < 1)
        whole = hidden[:, self._share == 1].sum(axis=1)
        hidden, rows, flagged = hidden[:, split], rows[split], self._open[split]
        rng = np.random.default_rng(1)
        common = rng.permutation(LOG_RATIOS[evenly_drawn(self._log_weights(), len(hidden))])
        both = overlap(
            hidden, flagged, rows, rng.normal(common[:, None], BETWEEN_STRATA, hidden.shape)
        )
        # Which rows are the positive ones is luck too, with the variance of a 2 × 2 table.
        cells = np.array([both, hidden - both, flagged - both, rows - flagged - hidden + both])
        variance = (1 / (1 / np.maximum(cells, 1e-9)).sum(axis=0)).sum(axis=1)
        found = np.round(rng.normal(both.sum(axis=1), np.sqrt(variance)))
        least = np.maximum(hidden + flagged - rows, 0).sum(axis=1)
        return np.asarray(whole + np.clip(found, least, np.minimum(hidden, flagged).sum(axis=1)))

    def _log_weights(self) -> Floats:
        """How well each of `LOG_RATIOS` explains the drawn answers."""
        posterior, checks = self._posterior, self._posterior.checks
        rate, share = posterior.curve, self._share
        both = overlap(rate, share, np.ones(len(rate)), LOG_RATIOS[:, None])
        weights = -(((LOG_RATIOS - EXPECTED) / DOUBT) ** 2) / 2
        for side, chance in (True, ratio(both, share)), (False, ratio(rate - both, 1 - share)):
            chance, here = np.clip(chance, 1e-6, 1 - 1e-6), checks.drawn & (self._checked == side)
            for said, likelihood in (checks.positive, chance), (~checks.positive, 1 - chance):
                weights += np.log(likelihood) @ posterior.strata.count(checks.places[here & said])
        return np.asarray(weights)


def overlap(positive: Floats, flagged: Floats, rows: Floats, log_ratio: Floats | float) -> Floats:
    """The rows that are both positive and flagged, given the odds ratio (Plackett, 1965)."""
    odds = np.exp(log_ratio)
    middle = rows + (odds - 1) * (positive + flagged)
    root = np.sqrt(np.maximum(middle**2 - 4 * odds * (odds - 1) * positive * flagged, 0))
    return np.minimum(ratio(2 * odds * positive * flagged, middle + root), flagged)
