"""Where each goal cuts one model's curve of TPR against PPP."""

from dataclasses import dataclass, replace

import numpy as np

from occ_core.arrays import Floats
from occ_core.selection.curves import Curves
from occ_core.selection.goals import GOALS, Goal
from occ_core.selection.metrics import cut_metrics, estimated_f1, estimated_precision

NO_OPTIMISM = np.zeros(2)


@dataclass(frozen=True)
class Cutter:
    goal: Goal
    share: float | None  # None if the rows that PPP counts hold no positives
    rows: int  # how many of those the data has; the curves may hold a sample

    @property
    def most_flagged(self) -> float | None:
        """The PPP that the goal allows, if it sets a limit."""
        return {"rows": self.goal.target / self.rows, "flagged": self.goal.target}.get(
            self.goal.name
        )

    def cut(self, curves: Curves, model: int, optimism: Floats = NO_OPTIMISM) -> tuple[float, bool]:
        """The threshold, and whether it meets the goal; if not, it is the nearest.

        A promise of recall or precision must hold after `optimism` is taken off TPR and PPP.
        """
        goal, share, met = self.goal, self.share or 0.0, True
        if self.share is None and (goal.name == "balance" or GOALS[goal.name].needs_share):
            # Positives and known negatives together are like unlabeled rows of a known share.
            total = curves.positives + curves.unlabeled
            curves = replace(curves, flagged=curves.flagged + curves.hits, unlabeled=total)
            share = curves.positives / total
        tpr, ppp = curves.rates(model)
        match goal.name:
            case "recall":
                rank = int(np.searchsorted(tpr - max(optimism[0], 0), goal.target - 1e-12))
                rank, met = min(rank, len(tpr) - 1), rank < len(tpr)
            case "percentile":
                rank = int(np.searchsorted(tpr, 0.9 - 1e-12))
            case "lowest":
                rank = len(tpr) - 1
            case "precision":
                precision = estimated_precision(tpr - optimism[0], ppp - optimism[1], share)
                met = bool(precision.max() >= goal.target)
                rank = int(np.flatnonzero(precision >= min(goal.target, precision.max()))[-1])
            case "rows" | "flagged":
                limit = self.most_flagged or 0.0
                met = bool(ppp[0] <= limit)
                rank = int(np.flatnonzero(ppp <= max(limit, ppp[0]))[-1])
            case "cost":
                found = np.minimum(share * tpr, ppp)
                rank = _last_best(goal.target * found - (ppp - found))
            case "youden":
                rank = _last_best(tpr - ppp)
            case "puF" | "puF1":
                counts = curves.hits[model], curves.flagged[model]
                metrics = cut_metrics(*counts, curves.positives, curves.unlabeled)
                rank = _last_best(metrics[goal.name])
            case _:
                rank = _last_best(estimated_f1(tpr, ppp, share))
        return float(curves.thresholds[model, rank]), met


def cut_above(unlabeled: Floats, most_flagged: float) -> float | None:
    """For a limit too tight to admit any held-out positive: the cut that fills it with the best
    unlabeled rows. None if ties leave it empty."""
    falling = np.sort(unlabeled)[::-1]
    first_out = falling[int(most_flagged * len(falling) + 1e-9)]
    admitted = falling[falling > first_out]
    return float(admitted[-1] + first_out) / 2 if len(admitted) else None


def _last_best(values: Floats) -> int:
    return len(values) - 1 - int(np.argmax(values[::-1]))
