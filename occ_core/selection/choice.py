"""A chosen model and threshold, with what to expect of them."""

from dataclasses import dataclass
from typing import Any

from occ_core.selection.estimate import Estimate
from occ_core.selection.goals import Goal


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
    background: str  # what PPP is a share of: a key of `BACKGROUNDS`
    goal: Goal | None = None  # None for a point picked by hand
    goal_met: bool = True  # if not, this is the nearest that can be had

    @property
    def positive_share(self) -> float | None:
        return self.share.value if self.share else None

    @property
    def sentence(self) -> str:
        """The choice in plain words."""
        text = (
            f"Finds about {percent(self.expected_tpr.value)} of positives and flags "
            f"{percent(self.expected_ppp.value)} of {BACKGROUNDS[self.background].rows}"
        )
        if self.precision and self.ppp:
            text += f", of which {_roughly(self.precision)} should be positive"
        if not self.goal_met:
            return f"The goal cannot be met. The nearest choice f{text[1:]}."
        return f"{text}."


def _roughly(share: Estimate) -> str:
    if share.high - share.low > 0.5:  # one number would claim far more than is known
        return f"anywhere from {percent(share.low)} to {percent(share.high)}"
    return "nearly all" if share.value > 0.97 else f"about {percent(share.value)}"


def unfound_positives(tpr: Estimate, share: Estimate, rows: int) -> Estimate:
    """The positives among `rows` that are not flagged."""
    shares, recalls = (share.value, share.low, share.high), (tpr.value, tpr.high, tpr.low)
    return Estimate(*(rows * s * (1 - r) for s, r in zip(shares, recalls, strict=True)))


@dataclass(frozen=True)
class Background:
    """The rows that the positives are set against."""

    rows: str
    axis: str


BACKGROUNDS = {
    "unlabeled": Background("unlabeled rows", "Unlabeled rows flagged (PPP)"),
    "negatives": Background("known negatives", "Known negatives accepted (false positive rate)"),
    "artificial": Background("artificial outliers", "Volume accepted (artificial outliers)"),
}


def percent(share: float) -> str:
    """A share as people say it, with a decimal only where rounding would hide it."""
    return f"{share:.1%}" if 0 < share < 0.095 or 0.995 <= share < 0.9995 else f"{share:.0%}"
