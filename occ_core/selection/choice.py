"""A chosen model and threshold, with what to expect of them."""

from dataclasses import dataclass
from typing import Any

from occ_core.selection.background import Background
from occ_core.selection.estimate import Estimate
from occ_core.selection.goals import Goal
from occ_core.selection.guarantee import Guarantee

NO_SIGNAL = "No model tells the positives from the other rows better than chance."


@dataclass(frozen=True)
class Choice:
    """The share and what follows from it are None when there are no unlabeled rows."""

    model: int  # a row of `models` and of `scores`
    method: str
    params: dict[str, Any]
    label: str
    threshold: float
    tpr: float  # of the held-out scores, as the front shows it
    ppp: float
    expected_tpr: Estimate  # on new rows: corrected for having been picked among many
    expected_ppp: Estimate
    share: Estimate | None
    precision: Estimate | None
    f1: float | None
    unfound: Estimate | None  # positives left among the unlabeled rows that are not flagged
    background: Background
    goal: Goal | None = None  # None if a guarantee or a pick by hand set the threshold
    goal_met: bool = True  # if not, this is the nearest that can be had
    entered_share: float | None = None  # the share of positives, if the user gave it
    measured: bool = False  # whether the figures come from checked rows
    beats_chance: bool = True  # if not, no figure means anything
    guarantee: Guarantee | None = None  # the promise that the threshold was set to keep

    @property
    def positive_share(self) -> float | None:
        return self.share.value if self.share else None

    @property
    def has_figures(self) -> bool:
        """Estimates mean nothing for a model that is no better than chance."""
        return self.beats_chance or self.measured

    @property
    def counts_all_positives(self) -> bool:
        """If not, recall is of positives like the labeled ones, and `unfound` is a floor."""
        return self.measured or self.entered_share is not None

    @property
    def sentence(self) -> str:
        """The choice in plain words."""
        if not self.has_figures:
            return NO_SIGNAL
        which = "all positives" if self.counts_all_positives else "positives like the labeled ones"
        # To someone who watches for faults, an outlier that is "flagged" would be one caught.
        verb, other_verb = (
            ("finds", "flags") if self.background.is_real else ("keeps", "lets through")
        )
        text = (
            f"about {percent(self.expected_tpr.value)} of {which} and {other_verb} "
            f"{percent(self.expected_ppp.value)} of {self.background.wording.rows}"
        )
        if self.precision and self.ppp:
            text += f", of which {_roughly(self.precision)} should be positive"
        if not self.goal_met:
            return f"The goal cannot be met. The nearest choice {verb} {text}."
        promise = f" {self.guarantee.promise}" if self.guarantee else ""
        return f"{verb.capitalize()} {text}.{promise}"


def _roughly(share: Estimate) -> str:
    if share.high - share.low > 0.5:  # one number would claim far more than is known
        return f"anywhere from {percent(share.low)} to {percent(share.high)}"
    return "nearly all" if share.value > 0.97 else f"about {percent(share.value)}"


def percent(share: float) -> str:
    """A share as people say it, with a decimal only where rounding would hide it."""
    return f"{share:.1%}" if 0 < share < 0.095 or 0.995 <= share < 0.9995 else f"{share:.0%}"
