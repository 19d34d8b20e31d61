"""The figures that are reported with a map."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from occ_core.checking.area import measure_map
from occ_core.errors import OccError
from occ_core.geo.source import MapSource
from occ_core.geo.wording import area_text
from occ_core.searching.result import SearchResult
from occ_core.selection.choice import Choice, percent
from occ_core.selection.estimate import Estimate
from occ_core.selection.habitat import boyce_index, true_skill

AREA_HELP = "The area that truly belongs to the class, whether it is flagged or not."
USERS_HELP = "Of the flagged area, the share that truly is the class. Also called precision."
PRODUCERS_HELP = "Of the class's true area, the share that is flagged. Also called recall."
MEASURED = "Measured on the checked pixels, with 90% intervals."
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


def area_measures(
    source: MapSource, result: SearchResult, choice: Choice
) -> tuple[list[Measure], str]:
    """The figures and a remark on them; or none, and why."""
    try:
        found = measure_map(source, result, choice)
    except OccError as reason:
        return [], str(reason)

    def measure(
        name: str, title: str, figure: Estimate, help: str, text: Callable[[float], str] = percent
    ) -> Measure:
        detail = f"{text(figure.low)} to {text(figure.high)}"
        return Measure(name, title, figure.value, text(figure.value), detail, help)

    return [
        measure("hectares", "The class's area", found.hectares, AREA_HELP, area_text)
        if found.hectares
        else measure("share", "The class's share of the area", found.share, AREA_HELP),
        measure("users_accuracy", "User's accuracy", found.users_accuracy, USERS_HELP),
        measure(
            "producers_accuracy", "Producer's accuracy", found.producers_accuracy, PRODUCERS_HELP
        ),
    ], MEASURED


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
