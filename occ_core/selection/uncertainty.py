"""How much of a result is luck, from resampling the score matrix. Nothing is refitted."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtri

from occ_core.arrays import Floats, Ints
from occ_core.numerics.cuts import reaches
from occ_core.selection.curves import Curves
from occ_core.selection.estimate import CONFIDENCE

RESAMPLES = 60
BAND_LEVELS = 50
LUCK_LEVELS = np.array([0.6, 0.75, 0.9])  # the TPRs at which people usually cut

# Chooses from one resample's rows and curves, at each of some ranks among its positives.
# Returns the chosen scores of all rows (the same for each rank, or a row each), and the thresholds.
Pick = Callable[[Ints, Curves, Ints], tuple[Floats, Floats]]


def refit_errors(positives: Floats, unlabeled: Floats, threshold: float) -> list[float]:
    """How far TPR and PPP may move when the model is refitted on all rows.

    The level of its scores is learned from the positives, so it is about as sure as their mean.
    """
    low, high = np.quantile(positives, [0.16, 0.84])
    shift = (high - low) / 2 / np.sqrt(len(positives))
    return [float(np.mean(np.abs(s - threshold) < shift)) / 2 for s in (positives, unlabeled)]


class Resamples:
    """Bootstrap draws of the columns of a small score matrix, each group at its own size."""

    def __init__(self, scores: Floats, y: Ints) -> None:
        self.scores, self.y = scores, y
        rng = np.random.default_rng(0)
        groups = np.flatnonzero(y > 0), np.flatnonzero(y == 0)
        self.draws = [
            np.concatenate([rng.choice(group, len(group)) for group in groups])
            for _ in range(RESAMPLES)
        ]

    @cached_property
    def curves(self) -> list[Curves]:
        return [Curves.of(self.scores.take(rows, axis=1), self.y[rows]) for rows in self.draws]

    def luck(self, pick: Pick) -> float:
        """By how much TPR looks higher on the rows that `pick` chose from than on the rows left
        out (Tsamardinos et al., 2018), as a shift on the normal quantile scale."""
        seen, left_out = [], []
        for rows, curves in zip(self.draws, self.curves, strict=True):
            ranks = np.ceil(LUCK_LEVELS * curves.positives).astype(int) - 1
            scores, thresholds = pick(rows, curves, ranks)
            accepted = reaches(scores, thresholds[:, None])
            unseen = (np.bincount(rows, minlength=len(self.y)) == 0) & (self.y > 0)
            if unseen.any():
                seen.append(accepted[:, rows[self.y[rows] > 0]].mean(axis=1))
                left_out.append(accepted[:, unseen].mean(axis=1))
        if not seen:
            return 0.0
        rates = np.clip(np.mean([seen, left_out], axis=1), 0.01, 0.99)
        return max(float(np.mean(ndtri(rates[0]) - ndtri(rates[1]))), 0.0)

    def band(self) -> pd.DataFrame:
        """The PPP to expect at each TPR of the front: `tpr`, `low`, `high`."""
        positives = self.curves[0].positives
        ranks = np.unique(np.linspace(0, positives - 1, BAND_LEVELS).round().astype(int))
        # Models are picked on one resample and measured on the next, so luck does not count.
        ppp = [
            measured.flagged[picked.flagged[:, ranks].argmin(axis=0), ranks] / measured.unlabeled
            for picked, measured in zip(self.curves, self.curves[1:], strict=False)
        ]
        low, high = np.quantile(ppp, [0.5 - CONFIDENCE / 2, 0.5 + CONFIDENCE / 2], axis=0)
        return pd.DataFrame({"tpr": (ranks + 1) / positives, "low": low, "high": high})
