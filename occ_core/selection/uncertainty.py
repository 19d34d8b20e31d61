"""How much of a result is luck, from resampling the score matrix. Nothing is refitted."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints
from occ_core.selection.curves import Curves
from occ_core.selection.estimate import CONFIDENCE
from occ_core.selection.metrics import counts_at

RESAMPLES = 60
BAND_LEVELS = 50

# Chooses from one resample's rows and curves. Returns the scores of all rows, and the threshold.
Rule = Callable[[Ints, Curves], tuple[Floats, float]]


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

    def optimism(self, rule: Rule) -> Floats:
        """By how much TPR and PPP look higher on the rows that `rule` chose from."""
        gaps = []
        for rows, curves in zip(self.draws, self.curves, strict=True):
            scores, threshold = rule(rows, curves)
            seen = counts_at(scores[rows], self.y[rows], threshold)
            whole = counts_at(scores, self.y, threshold)
            gaps.append(np.subtract(seen, whole) / (curves.positives, curves.unlabeled))
        return np.asarray(np.mean(gaps, axis=0))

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
