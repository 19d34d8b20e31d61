"""Where each goal cuts one model's curve of TPR against PPP."""

from dataclasses import dataclass, replace

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.selection.curves import Curves
from occ_core.selection.goals import GOALS, Goal
from occ_core.selection.metrics import cut_metrics, estimated_f1, estimated_precision

NO_OPTIMISM = np.zeros(2)
NEAR = 0.005  # a precision this close to the highest is as good, if it finds more


@dataclass(frozen=True)
class Cutter:
    """For goals that need no estimate of the share of positives."""

    goal: Goal

    def cut(self, curves: Curves, model: int, optimism: Floats = NO_OPTIMISM) -> tuple[float, bool]:
        """The threshold, and whether it meets the goal; if not, it is the nearest.

        A promise of recall or precision must hold after `optimism` is taken off TPR and PPP.
        """
        goal, share, met = self.goal, 0.0, True
        if goal.name == "balance" or GOALS[goal.name].needs_share:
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
                rank, met = loosest_with(precision, curves.flagged[model], goal.target)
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


def loosest_with(precision: Floats, flagged: Ints, target: float) -> tuple[int, bool]:
    """The last of these cuts to reach the precision, and whether one does; if not, the nearest."""
    precision = np.where(flagged > 0, precision, precision.max())  # no row, so no mistake
    met = bool(precision.max() >= target)
    return int(np.flatnonzero(precision >= (target if met else precision.max() - NEAR))[-1]), met


def cut_within(positives: Floats, others: Floats, most_flagged: float) -> tuple[float, bool]:
    """The cut that flags as many rows as it may, but none below the last positive.

    If ties leave it no row at all, it flags the best tied ones and fails.
    """
    scores = np.unique(np.r_[positives, others])
    flagged = len(others) - np.sort(others).searchsorted(scores)
    allowed = np.flatnonzero(flagged <= most_flagged * len(others) + 1e-9)
    place = max(
        allowed[0] if len(allowed) else len(scores) - 1, scores.searchsorted(positives.min())
    )
    score = float(scores[place])
    # Inside the gap below the score, so that rounding cannot decide a row.
    lower = scores[place - 1] if place else score - 2e-6 * (1 + abs(score))
    cut = float(score + lower) / 2
    return cut if cut > lower else score, bool(len(allowed))


def _last_best(values: Floats) -> int:
    return len(values) - 1 - int(np.argmax(values[::-1]))
