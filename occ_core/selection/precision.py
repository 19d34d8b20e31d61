"""How many of the rows that a model flags should be positive, at any cut."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from occ_core.arrays import Floats
from occ_core.selection.estimate import Estimate, proportion
from occ_core.selection.metrics import ratio


@dataclass(frozen=True)
class PrecisionCurve:
    """`flagged` and `found` are shares of the unlabeled rows, rising from 0."""

    flagged: Floats
    found: Floats  # flagged and positive: the estimate, and the two ends of its interval
    unlabeled: int

    def values(self, ppp: ArrayLike) -> Floats:
        return self._levels(ppp)[0]

    def at(self, ppp: float) -> Estimate:
        found = Estimate(*self._levels(ppp).tolist())
        # Even labels for every flagged row would leave some doubt.
        return found.spanning(proportion(found.value, max(round(ppp * self.unlabeled), 1)))

    def _levels(self, ppp: ArrayLike) -> Floats:
        ppp = np.asarray(ppp, dtype=float)
        found = np.array([np.interp(ppp, self.flagged, level) for level in self.found])
        return np.minimum(ratio(found, ppp), 1.0)
