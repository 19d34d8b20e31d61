"""Measures of a cut that need only positives and unlabeled rows."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from occ_core.arrays import Floats, Ints
from occ_core.numerics.cuts import reaches
from occ_core.selection.curves import Curves

METRICS = ("tpr", "ppp", "puP", "puF", "puF1", "puAuc", "pn")


def ratio(top: Any, bottom: Any) -> Floats:
    """`top / bottom`, and 0 where nothing was accepted."""
    top, bottom = np.broadcast_arrays(top, bottom)
    return np.divide(top, bottom, out=np.zeros(top.shape), where=bottom > 0)


def cut_metrics(
    hits: Ints, flagged: Ints, positives: int, unlabeled: int, pooled: bool = False
) -> dict[str, Floats]:
    """The metrics of cuts that accept `hits` positives and `flagged` unlabeled rows.

    A pooled PPP counts both groups together, as the R package oneClass does.
    """
    accepted = hits + flagged
    tpr = hits / positives
    rows = positives + unlabeled if pooled else unlabeled
    ppp = (accepted if pooled else flagged) / rows
    return {
        "tpr": tpr,
        "ppp": ppp,
        "puP": ratio(hits, accepted),
        # A cut that flags no unlabeled row counts as flagging one, which keeps puF finite.
        "puF": tpr**2 / np.maximum(ppp, 1 / rows),
        "puF1": 2 * hits / (accepted + positives),
        "pn": ((flagged > 0) & (flagged < unlabeled)).astype(np.float64),
    }


def f1_of(precision: ArrayLike, recall: ArrayLike) -> Floats:
    return ratio(2 * np.multiply(precision, recall), np.add(precision, recall))


def counts_at(scores: Floats, y: Ints, threshold: float | Floats) -> tuple[Ints, Ints]:
    """Positives and unlabeled rows accepted, along the last axis of `scores`."""
    accepted = reaches(scores, np.asarray(threshold)[..., None])
    return accepted[..., y > 0].sum(axis=-1), accepted[..., y == 0].sum(axis=-1)


def fold_metrics(
    scores: Floats, y: Ints, folds: Ints, thresholds: Floats, pooled: bool = False
) -> pd.DataFrame:
    """Each model's metrics at one threshold: the mean over the folds, and `...SD`."""
    per_fold = []
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds == fold)
        if (y[rows] > 0).any() and (y[rows] == 0).any():
            part = scores.take(rows, axis=1)
            curves = Curves.of(part, y[rows])
            hits, flagged = counts_at(part, y[rows], thresholds)
            found = cut_metrics(hits, flagged, curves.positives, curves.unlabeled, pooled)
            per_fold.append([curves.auc if name == "puAuc" else found[name] for name in METRICS])
    if not per_fold:  # no fold holds both groups, so take all rows as one
        return fold_metrics(scores, y, np.zeros_like(folds), thresholds, pooled)
    values = np.array(per_fold)
    spread = values.std(axis=0, ddof=1) if len(values) > 1 else np.full_like(values[0], np.nan)
    columns = [*METRICS, *(f"{name}SD" for name in METRICS)]
    return pd.DataFrame(np.vstack([values.mean(axis=0), spread]).T, columns=columns)
