"""How a choice really does, on rows whose class is known."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import metrics

from occ_core.errors import OccError
from occ_core.numerics.cuts import reaches
from occ_core.selection.choice import Choice, percent
from occ_core.selection.estimate import proportion
from occ_core.selection.habitat import true_skill

RECALL, FLAGGED, PRECISION = "Recall (TPR)", "Rows flagged (PPP)", "Precision"
SHARE, F1 = "Share of positives", "F1"
# A judgement: the odds of being flagged may differ this many times between a fair test file and the
# unlabeled rows, since the file also holds the kind of positives that were labeled.
MOST_ODDS = 2


@dataclass(frozen=True)
class SamplingDesign:
    """One way in which test rows may have been chosen."""

    title: str
    tells: tuple[str, ...]  # the figures that then hold for other rows too
    caveat: str


DESIGNS = {
    "random": SamplingDesign(
        "At random, or they are all the rows",
        (RECALL, FLAGGED, PRECISION, SHARE, F1),
        "Precision and the share flagged carry over only to rows like the unlabeled ones.",
    ),
    "by_class": SamplingDesign(
        "Positives and negatives were collected separately",
        (RECALL,),
        "Recall holds for positives like these. Precision depends on how many of each class were "
        "collected, so these rows cannot tell it.",
    ),
    "flagged": SamplingDesign(
        "At random from the flagged rows, or they are all the flagged rows",
        (PRECISION,),
        "Flagged rows tell the precision at the threshold that flagged them. They cannot tell "
        "recall, since they hold none of the positives that were missed.",
    ),
    "picked": SamplingDesign(
        "From the top of the list, by hand, or I do not know",
        (),
        "Rows that were picked stand only for themselves: they cannot confirm the recall, the "
        "precision or the share. To measure those, check a round of rows.",
    ),
}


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
    chosen: str | None = None  # a key of `DESIGNS`, if the user has said how the rows were chosen

    @property
    def omission(self) -> float:
        return 1 - self.recall

    @property
    def tss(self) -> float:
        """The true skill statistic."""
        negatives = self.confusion.loc["negative"]
        return true_skill(self.recall, float(negatives["accepted"] / max(negatives.sum(), 1)))

    def looks_random(self, choice: Choice) -> bool:
        """Whether about the same share of these rows is flagged as of the unlabeled ones."""
        if not choice.background.hides_positives:
            return True  # there are no such rows to compare with
        here, there = proportion(self.ppp, int(self.confusion.sum().sum())), choice.expected_ppp
        return all(
            first.low * (1 - second.high) <= MOST_ODDS * second.high * (1 - first.low)
            for first, second in [(here, there), (there, here)]
        )

    def design(self, choice: Choice) -> SamplingDesign:
        """Unless the user has said, rows pass for a random sample only if they look like one."""
        return DESIGNS[self.chosen or ("random" if self.looks_random(choice) else "picked")]

    def doubt(self, choice: Choice) -> str | None:
        """Why the rows seem to be no random sample, if they might be taken for one."""
        if self.chosen not in (None, "random") or self.looks_random(choice):
            return None
        return (
            f"The model flags {percent(self.ppp)} of these rows, but {percent(choice.ppp)} of the "
            "unlabeled ones. So they are no random sample of such rows, and confirm nothing there."
        )

    def beside(self, choice: Choice) -> pd.DataFrame:
        """The choice's figures (with 90% intervals) beside what is true here.

        `true` is NaN for a figure that rows chosen in this way cannot tell.
        """
        if self.chosen is None and (doubt := self.doubt(choice)):
            advice = f"Tell `evaluate` how they were chosen: `chosen` is one of {[*DESIGNS]}."
            warnings.warn(f"{doubt} {advice}", stacklevel=2)
        pairs = {
            RECALL: (choice.expected_tpr, self.recall),
            FLAGGED: (choice.expected_ppp if choice.share else None, self.ppp),
            PRECISION: (choice.precision, self.precision),
            SHARE: (choice.share, self.positive_share),
        }
        rows = {name: [e.value, e.low, e.high, true] for name, (e, true) in pairs.items() if e}
        if choice.f1 is not None:
            rows[F1] = [choice.f1, np.nan, np.nan, self.f1]
        columns = ["estimated", "low", "high", "true"]
        table = pd.DataFrame.from_dict(rows, orient="index", columns=columns)
        table.loc[~table.index.isin(self.design(choice).tells), "true"] = np.nan
        return table


def evaluate(
    scores: ArrayLike, truth: ArrayLike, threshold: float, chosen: str | None = None
) -> Evaluation:
    """`truth` is above 0 for the positives; every other row is a negative.

    The figures describe these rows. `chosen` says which of them hold for other rows too:
    "random" (all of them), "by_class" (recall), "flagged" (precision) or "picked" (none).
    """
    scores, positive = np.asarray(scores), np.asarray(truth) > 0
    if chosen is not None and chosen not in DESIGNS:
        raise OccError(f"`chosen` is one of {', '.join(DESIGNS)}, not {chosen!r}.")
    if positive.shape != scores.shape:
        raise OccError(f"There are {len(scores):,} rows but {positive.size:,} labels.")
    has_both = positive.any() and not positive.all()
    if not has_both and (not len(scores) or RECALL in DESIGNS[chosen or "random"].tells):
        raise OccError("A test file needs both positive and negative rows.")
    accepted = reaches(scores, threshold)
    counts = metrics.confusion_matrix(positive, accepted, labels=[True, False])
    (hits, misses), (false_alarms, _) = counts
    fpr = tpr = precision = recall = np.empty(0)
    if has_both:
        fpr, tpr, _ = metrics.roc_curve(positive, scores)
        precision, recall, _ = metrics.precision_recall_curve(
            positive, scores, drop_intermediate=True
        )
    return Evaluation(
        confusion=pd.DataFrame(counts, ["positive", "negative"], ["accepted", "rejected"]),
        precision=float(hits / max(hits + false_alarms, 1)),
        recall=float(hits / max(hits + misses, 1)),
        f1=float(2 * hits / max(2 * hits + misses + false_alarms, 1)),
        kappa=float(metrics.cohen_kappa_score(positive, accepted)) if has_both else np.nan,
        auc=float(metrics.auc(fpr, tpr)) if has_both else np.nan,
        ppp=float(accepted.mean()),
        positive_share=float(positive.mean()),
        roc=pd.DataFrame({"fpr": fpr, "tpr": tpr}),
        precision_recall=pd.DataFrame({"recall": recall, "precision": precision}),
        chosen=chosen,
    )
