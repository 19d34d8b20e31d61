"""How a choice really does, on rows whose class is known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import metrics

from occ_core.errors import OccError
from occ_core.numerics.cuts import reaches
from occ_core.selection.choice import Choice


@dataclass(frozen=True)
class Evaluation:
    confusion: pd.DataFrame  # truly positive and negative × accepted and rejected
    precision: float
    recall: float
    f1: float
    kappa: float
    auc: float
    ppp: float
    positive_share: float
    roc: pd.DataFrame  # fpr, tpr
    precision_recall: pd.DataFrame  # recall, precision

    def beside(self, choice: Choice) -> pd.DataFrame:
        """What the search estimated (with its 90% interval) beside what is true here."""
        pairs = {
            "Recall (TPR)": (choice.expected_tpr, self.recall),
            "Rows flagged (PPP)": (choice.expected_ppp if choice.share else None, self.ppp),
            "Precision": (choice.precision, self.precision),
            "Share of positives": (choice.share, self.positive_share),
        }
        rows = {name: [e.value, e.low, e.high, true] for name, (e, true) in pairs.items() if e}
        if choice.f1 is not None:
            rows["F1"] = [choice.f1, np.nan, np.nan, self.f1]
        columns = ["estimated", "low", "high", "true"]
        return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def evaluate(scores: ArrayLike, truth: ArrayLike, threshold: float) -> Evaluation:
    """`truth` is above 0 for the positives; every other row is a negative."""
    scores, positive = np.asarray(scores), np.asarray(truth) > 0
    if positive.shape != scores.shape:
        raise OccError(f"There are {len(scores):,} rows but {positive.size:,} labels.")
    if positive.all() or not positive.any():
        raise OccError("A test file needs both positive and negative rows.")
    accepted = reaches(scores, threshold)
    counts = metrics.confusion_matrix(positive, accepted, labels=[True, False])
    (hits, misses), (false_alarms, _) = counts
    fpr, tpr, _ = metrics.roc_curve(positive, scores)
    precision, recall, _ = metrics.precision_recall_curve(positive, scores, drop_intermediate=True)
    return Evaluation(
        confusion=pd.DataFrame(counts, ["positive", "negative"], ["accepted", "rejected"]),
        precision=float(hits / max(hits + false_alarms, 1)),
        recall=float(hits / (hits + misses)),
        f1=float(2 * hits / (2 * hits + misses + false_alarms)),
        kappa=float(metrics.cohen_kappa_score(positive, accepted)),
        auc=float(metrics.auc(fpr, tpr)),
        ppp=float(accepted.mean()),
        positive_share=float(positive.mean()),
        roc=pd.DataFrame({"fpr": fpr, "tpr": tpr}),
        precision_recall=pd.DataFrame({"recall": recall, "precision": precision}),
    )
