"""What a user can ask of a threshold. Nothing here imports a numeric library."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING

from occ_core.errors import OccError

if TYPE_CHECKING:
    from occ_core.selection.outlook import Cut, Outlook


@dataclass(frozen=True)
class GoalKind:
    title: str
    help: str
    cut: "Callable[[Outlook, float], Cut]"  # of a model's outlook, given the goal's number
    value: str | None = None  # what the goal's number is: "share", "count" or "ratio"
    default: float | None = None
    needs_real_rows: bool = False  # means nothing against artificial outliers
    customary: bool = False  # a rule of thumb from the literature, not a goal in plain terms
    by_own_puf: bool = False  # picks the model by puF at its own threshold, not by rank


GOALS: dict[str, GoalKind] = {
    "balance": GoalKind(
        "Best balance",
        "Weigh missed positives and false alarms alike (F1).",
        lambda outlook, _: outlook.balanced(),
    ),
    "recall": GoalKind(
        "Keep at least a share of positives",
        "The strictest cut that keeps them.",
        lambda outlook, share: outlook.keeping(share),
        "share",
        0.9,
    ),
    "precision": GoalKind(
        "Precision of at least",
        "Find the most positives while this share of flagged rows should be right.",
        lambda outlook, share: outlook.as_precise_as(share),
        "share",
        0.8,
        needs_real_rows=True,
    ),
    "rows": GoalKind(
        "Flag at most a number of rows",
        "For when you can check only so many.",
        lambda outlook, count: outlook.flagging_at_most(count),
        "count",
        100,
        needs_real_rows=True,
    ),
    "flagged": GoalKind(
        "Flag at most a share of rows",
        "For when you can check only so many.",
        lambda outlook, share: outlook.flagging_at_most(share * outlook.matrix.background_rows),
        "share",
        0.1,
    ),
    "cost": GoalKind(
        "Lowest cost",
        "The number is the cost of a miss divided by the cost of a false alarm.",
        lambda outlook, ratio: outlook.cheapest(ratio),
        "ratio",
        1.0,
        needs_real_rows=True,
    ),
    "own": GoalKind(
        "The model's own threshold",
        "The conventional choice: the best puF among models cut where they cut by themselves.",
        lambda outlook, _: outlook.own(),
        customary=True,
        by_own_puf=True,
    ),
    "lowest": GoalKind(
        "Lowest positive",
        "Keep every held-out positive.",
        lambda outlook, _: outlook.keeping_held_out(1.0),
        customary=True,
    ),
    "percentile": GoalKind(
        "10th percentile",
        "Reject the lowest tenth of the positives.",
        lambda outlook, _: outlook.keeping_held_out(0.9),
        customary=True,
    ),
    "youden": GoalKind(
        "Largest TPR − PPP",
        "Maximum sensitivity plus specificity.",
        lambda outlook, _: outlook.largest("youden"),
        customary=True,
    ),
    "puF": GoalKind(
        "Largest puF",
        "TPR² / PPP. It favours strict cuts.",
        lambda outlook, _: outlook.largest("puF"),
        customary=True,
    ),
    "puF1": GoalKind(
        "Largest puF1",
        "F1 with every unlabeled row counted as negative.",
        lambda outlook, _: outlook.largest("puF1"),
        customary=True,
    ),
}


@dataclass(frozen=True)
class Goal:
    """A key of `GOALS`, and its number if it takes one."""

    name: str = "balance"
    value: float | None = None

    def __post_init__(self) -> None:
        if self.name not in GOALS:
            raise OccError(f"There is no goal {self.name!r}. The goals are: {', '.join(GOALS)}.")
        kind = self.kind.value
        if self.value is None:
            return
        if kind is None:
            raise OccError(f"The goal {self.name!r} takes no number.")
        if kind == "share" and not 0 < self.value <= 1:
            raise OccError(f"The goal {self.name!r} takes a share above 0 and up to 1, like 0.9.")
        if not 0 < self.value < inf:
            raise OccError(f"The goal {self.name!r} takes a number above 0.")

    @property
    def kind(self) -> GoalKind:
        return GOALS[self.name]

    @property
    def is_balance(self) -> bool:
        return self.name == "balance"

    @property
    def target(self) -> float:
        return self.value or self.kind.default or 0.0
