"""Where each goal cuts one model's scores."""

import numpy as np

from occ_core.arrays import Floats
from occ_core.selection.curves import Curves
from occ_core.selection.goals import Goal
from occ_core.selection.metrics import cut_metrics, estimated_f1, estimated_precision


def cut_for(goal: Goal, curves: Curves, model: int, share: float, rows: int) -> tuple[float, bool]:
    """The threshold, and whether it meets the goal; if not, it is the nearest.

    `rows` is the number of unlabeled rows in the data, of which the curves may hold a sample.
    """
    tpr, ppp = curves.rates(model)
    met = True
    match goal.name:
        case "recall" | "percentile" | "lowest":
            wanted = {"percentile": 0.9, "lowest": 1.0}.get(goal.name, goal.target)
            rank = int(np.searchsorted(tpr, wanted - 1e-12))
        case "precision":
            precision = estimated_precision(tpr, ppp, share)
            met = bool(precision.max() >= goal.target)
            rank = int(np.flatnonzero(precision >= min(goal.target, precision.max()))[-1])
        case "rows" | "flagged":
            limit = goal.target / rows if goal.name == "rows" else goal.target
            met = bool(ppp[0] <= limit)
            rank = int(np.flatnonzero(ppp <= max(limit, ppp[0]))[-1])
        case "cost":
            found = np.minimum(share * tpr, ppp)
            rank = _last_best(goal.target * found - (ppp - found))
        case "youden":
            rank = _last_best(tpr - ppp)
        case "puF" | "puF1":
            counts = curves.hits[model], curves.flagged[model], curves.positives, curves.unlabeled
            rank = _last_best(cut_metrics(*counts)[goal.name])
        case _:
            rank = _last_best(estimated_f1(tpr, ppp, share))
    return float(curves.thresholds[model, rank]), met


def _last_best(values: Floats) -> int:
    return len(values) - 1 - int(np.argmax(values[::-1]))
