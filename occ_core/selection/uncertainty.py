"""How much of a result is luck, from resampling the score matrix. Nothing is refitted."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy.special import ndtri

from occ_core.arrays import Bools, Floats, Ints
from occ_core.selection.curves import Curves
from occ_core.selection.estimate import CONFIDENCE
from occ_core.selection.metrics import counts_at

RESAMPLES = 60
BAND_LEVELS = 50

# Picks a model and a threshold from the curves of one resample.
Rule = Callable[[Curves], tuple[int, float]]


class Resamples:
    """Bootstrap draws of the columns of a small score matrix, each group at its own size."""

    def __init__(self, scores: Floats, y: Ints) -> None:
        self.scores, self.y = scores, y
        self.draws = list(self._draw())
        self.curves = [Curves.of(scores.take(rows, axis=1), y[rows]) for rows in self.draws]

    def _draw(self) -> Iterator[Ints]:
        rng = np.random.default_rng(0)
        groups = np.flatnonzero(self.y > 0), np.flatnonzero(self.y == 0)
        for _ in range(RESAMPLES):
            yield np.concatenate([rng.choice(group, len(group)) for group in groups])

    def optimism(self, rule: Rule) -> tuple[float, float]:
        """By how much TPR and PPP look higher on the rows that `rule` chose from."""
        gaps = []
        for rows, curves in zip(self.draws, self.curves, strict=True):
            model, threshold = rule(curves)
            seen = counts_at(self.scores[model, rows], self.y[rows], threshold)
            whole = counts_at(self.scores[model], self.y, threshold)
            gaps.append(np.subtract(seen, whole) / (curves.positives, curves.unlabeled))
        tpr, ppp = np.mean(gaps, axis=0)
        return float(tpr), float(ppp)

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


def tied_with(scores: Floats, y: Ints, best: int) -> Bools:
    """Which models' AUC is not shown to be below that of `best` (DeLong's paired test, 5%)."""
    reference = _placements(scores[best], y)

    def tied(row: Floats) -> bool:
        gaps = [a - b for a, b in zip(reference, _placements(row, y), strict=True)]
        error = np.sqrt(sum(gap.var() / len(gap) for gap in gaps))
        return bool(gaps[0].mean() <= ndtri(0.95) * error)

    return np.array([tied(row) for row in scores])


def _placements(scores: Floats, y: Ints) -> tuple[Floats, Floats]:
    """For each row of either group, the share of the other group that scores below it."""

    def below(values: Floats, others: Floats) -> Floats:
        others = np.sort(others)
        twice = others.searchsorted(values, "left") + others.searchsorted(values, "right")
        return twice / (2 * len(others))

    positives, unlabeled = scores[y > 0], scores[y == 0]
    return below(positives, unlabeled), below(unlabeled, positives)
