"""The figures that are reported with a map."""

from dataclasses import dataclass

import numpy as np

from occ_core.searching.result import SearchResult
from occ_core.selection.choice import Choice, percent
from occ_core.selection.habitat import boyce_index, true_skill

BOYCE_HELP = (
    "The continuous Boyce index: whether positives grow steadily denser as the score rises. "
    "1 is the best, and 0 is no better than chance. It does not depend on the threshold."
)
OMISSION_HELP = "The share of the positives that are not flagged: 1 − recall."
TSS_HELP = (
    "The true skill statistic: sensitivity + specificity − 1. Without absences the unlabeled rows "
    "stand in for them, so even a perfect map stays below 1."
)


@dataclass(frozen=True)
class Measure:
    name: str  # in JSON
    title: str
    value: float
    text: str
    detail: str
    help: str


def habitat_measures(result: SearchResult, choice: Choice) -> list[Measure]:
    """From held-out scores. None if there is nothing to set the positives against."""
    scores, y = result.scores[choice.model], result.dataset.y[result.rows]
    if not (y == 0).any() or not choice.has_figures:
        return []
    boyce, recall = boyce_index(scores[y > 0], scores[y == 0]), choice.expected_tpr
    omission, skill = 1 - recall.value, true_skill(recall.value, choice.expected_ppp.value)
    interval = f"estimate, {percent(1 - recall.high)} to {percent(1 - recall.low)}"
    measures = [
        Measure("boyce", "Boyce index", boyce, f"{boyce:.2f}", "of held-out scores", BOYCE_HELP),
        Measure("omission", "Omission rate", omission, percent(omission), interval, OMISSION_HELP),
        Measure("tss", "TSS", skill, f"{skill:.2f}", "estimate, against the background", TSS_HELP),
    ]
    return [measure for measure in measures if np.isfinite(measure.value)]
