"""How many of the rows that a model flags should be positive, at any cut."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from occ_core.arrays import Floats
from occ_core.selection.estimate import Estimate
from occ_core.selection.metrics import ratio


@dataclass(frozen=True)
class PrecisionCurve:
    """All are shares of the unlabeled rows, rising from 0."""

    flagged: Floats
    found: Floats  # flagged and positive: the estimate, and the two ends of its interval

    def values(self, ppp: ArrayLike) -> Floats:
        return self._levels(ppp)[0]

    def at(self, ppp: float) -> Estimate:
        return Estimate(*self._levels(ppp).tolist())

    def _levels(self, ppp: ArrayLike) -> Floats:
        found = np.array([np.interp(ppp, self.flagged, level) for level in self.found])  # type: ignore[arg-type]
        return np.minimum(ratio(found, ppp), 1.0)
