"""How much of a result is luck, from resampling the score matrix. Nothing is refitted."""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import ndtri

from occ_core.arrays import Floats, Ints
from occ_core.numerics.cuts import reaches
from occ_core.selection.curves import Curves
from occ_core.selection.design import Design, few_groups_factor
from occ_core.selection.estimate import CONFIDENCE

RESAMPLES = 60
BAND_LEVELS = 50
LUCK_LEVELS = np.array([0.6, 0.8, 0.95])  # the TPRs at which people usually cut

# Chooses from one resample's rows and curves, at each of some ranks among its positives.
# Returns the chosen scores of all rows (the same for each rank, or a row each), and the thresholds.
Pick = Callable[[Ints, Curves, Ints], tuple[Floats, Floats]]


def refit_errors(positives: Design, unlabeled: Floats, threshold: float) -> list[float]:
    """How far TPR and PPP may move when the model is refitted on all rows.

    The level of its scores is learned from the positives, so it is about as sure as their mean.
    """
    low, high = np.quantile(positives.scores, [0.16, 0.84])
    shift = (high - low) / 2 / np.sqrt(len(positives.scores) / positives.effect)
    both = positives.scores, unlabeled
    return [float(np.mean(np.abs(scores - threshold) < shift)) / 2 for scores in both]


def _resampler(rows: Ints, groups: Ints | None) -> Callable[[np.random.Generator], Ints]:
    """Draws as many of these rows as there are, or else whole groups of them."""
    if groups is None:
        return lambda rng: rng.choice(rows, len(rows))
    numbers, names = pd.factorize(groups[rows])
    # Resamples of a few groups vary too little, unless fewer are drawn (Rao and Wu, 1988).
    count = max(round((len(names) - 1) / few_groups_factor(groups[rows]) ** 2), 1)

    def draw(rng: np.random.Generator) -> Ints:
        times = np.bincount(rng.integers(len(names), size=count), minlength=len(names))
        return np.repeat(rows, times[numbers])

    return draw


class Resamples:
    """Bootstrap draws of the columns of a small score matrix, the two labels apart."""

    def __init__(self, scores: Floats, y: Ints, groups: Ints | None = None) -> None:
        self.scores, self.y = scores, y
        rng = np.random.default_rng(0)
        parts = [_resampler(np.flatnonzero(label), groups) for label in (y > 0, y == 0)]
        self.draws = [np.concatenate([draw(rng) for draw in parts]) for _ in range(RESAMPLES)]

    @cached_property
    def curves(self) -> list[Curves]:
        return [Curves.of(self.scores.take(rows, axis=1), self.y[rows]) for rows in self.draws]

    def luck(self, pick: Pick) -> Floats:
        """By how much TPR looks higher on the rows that `pick` chose from than on the rows left
        out (Tsamardinos et al., 2018), as a shift on the normal quantile scale at `LUCK_LEVELS`."""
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
            return np.zeros(len(LUCK_LEVELS))
        rates = np.clip(np.mean([seen, left_out], axis=1), 0.01, 0.99)
        return np.asarray(np.maximum(ndtri(rates[0]) - ndtri(rates[1]), 0.0))

    def band(self) -> pd.DataFrame:
        """The PPP to expect at each TPR of the front: `tpr`, `low`, `high`."""
        positives = int((self.y > 0).sum())
        found = np.unique(np.linspace(1, positives, BAND_LEVELS).round().astype(int))

        def flagged(curves: Curves) -> Floats:
            ranks = np.ceil(found * curves.positives / positives).astype(int) - 1
            return curves.flagged[:, ranks] / curves.unlabeled

        # Models are picked on one resample and measured on the next, so luck does not count.
        ppp = [
            measured[picked.argmin(axis=0), np.arange(len(found))]
            for picked, measured in pairwise(map(flagged, self.curves))
        ]
        low, high = np.quantile(ppp, [0.5 - CONFIDENCE / 2, 0.5 + CONFIDENCE / 2], axis=0)
        return pd.DataFrame({"tpr": found / positives, "low": low, "high": high})
