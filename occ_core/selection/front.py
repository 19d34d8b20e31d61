"""Candidates (a model and a threshold), and the Pareto front of high TPR and low PPP."""

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Floats, Ints
from occ_core.selection.curves import Curves
from occ_core.selection.metrics import cut_metrics


def non_dominated(tpr: Floats, ppp: Floats) -> Bools:
    """Which candidates no other beats on one axis while matching it on the other."""
    levels, level = np.unique(-tpr, return_inverse=True)
    lowest = np.full(len(levels), np.inf)
    np.minimum.at(lowest, level, ppp)
    lowest_above = np.minimum.accumulate(np.r_[np.inf, lowest[:-1]])
    return np.asarray((ppp == lowest[level]) & (ppp < lowest_above[level]))


def front_of(candidates: pd.DataFrame, duplicates: bool = False) -> pd.DataFrame:
    """The front by falling TPR. Of candidates at the same point, the first stands for all."""
    front = candidates[non_dominated(candidates["tpr"].to_numpy(), candidates["ppp"].to_numpy())]
    if not duplicates:
        front = front.drop_duplicates(["tpr", "ppp"])
    return front.sort_values("tpr", ascending=False, kind="stable").reset_index(drop=True)


def exact_candidates(curves: Curves, models: Ints, pooled: bool = False) -> pd.DataFrame:
    """Every distinct cut of the given models."""
    position, rank = np.nonzero(curves.hits[models] == np.arange(1, curves.positives + 1))
    return _cuts(curves, models[position], rank, pooled)


def exact_front(curves: Curves, models: Ints, pooled: bool = False) -> pd.DataFrame:
    """The front over every threshold. Where models tie, the one with the best AUC stands."""
    models = models[np.argsort(-curves.auc[models], kind="stable")]
    accepted = curves.flagged[models] + curves.hits[models] if pooled else curves.flagged[models]
    best = models[accepted.argmin(axis=0)]
    return front_of(_cuts(curves, best, np.arange(curves.positives), pooled))


def spaced_candidates(
    scores: Floats, y: Ints, models: Ints, count: int, pooled: bool = False
) -> pd.DataFrame:
    """`count` evenly spaced thresholds per model, over the range that oneClass uses."""
    positives, unlabeled = (np.sort(scores[np.ix_(models, rows)]) for rows in (y > 0, y == 0))
    thresholds = np.linspace(
        np.quantile(unlabeled, 0.2, axis=1), np.quantile(positives, 0.8, axis=1), count, axis=1
    )
    hits, flagged = (
        group.shape[1] - np.concatenate(list(map(np.searchsorted, group, thresholds)))
        for group in (positives, unlabeled)
    )
    metrics = cut_metrics(hits, flagged, positives.shape[1], unlabeled.shape[1], pooled)
    return pd.DataFrame({"model": models.repeat(count), "threshold": thresholds.ravel(), **metrics})


def _cuts(curves: Curves, model: Ints, rank: Ints, pooled: bool) -> pd.DataFrame:
    hits, flagged = curves.hits[model, rank], curves.flagged[model, rank]
    metrics = cut_metrics(hits, flagged, curves.positives, curves.unlabeled, pooled)
    return pd.DataFrame({"model": model, "threshold": curves.thresholds[model, rank], **metrics})
