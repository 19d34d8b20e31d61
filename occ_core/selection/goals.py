"""What a user can ask of a threshold. Nothing here imports a numeric library."""

from dataclasses import dataclass
from math import inf

from occ_core.errors import OccError


@dataclass(frozen=True)
class GoalKind:
    title: str
    help: str
    value: str | None = None  # what the goal's number is: "share", "count" or "ratio"
    default: float | None = None
    needs_share: bool = False  # rests on the share of positives among the unlabeled rows
    customary: bool = False  # a rule of thumb from the literature, not a goal in plain terms


GOALS: dict[str, GoalKind] = {
    "balance": GoalKind("Best balance", "Weigh missed positives and false alarms alike (F1)."),
    "recall": GoalKind(
        "Keep at least a share of positives", "The strictest cut that keeps them.", "share", 0.9
    ),
    "precision": GoalKind(
        "Precision of at least",
        "Find the most positives while this share of flagged rows should be right.",
        "share",
        0.8,
        needs_share=True,
    ),
    "rows": GoalKind(
        "Flag at most a number of rows", "For when you can check only so many.", "count", 100
    ),
    "flagged": GoalKind(
        "Flag at most a share of rows", "For when you can check only so many.", "share", 0.1
    ),
    "cost": GoalKind(
        "Lowest cost",
        "The number is the cost of a miss divided by the cost of a false alarm.",
        "ratio",
        1.0,
        needs_share=True,
    ),
    "own": GoalKind(
        "The model's own threshold",
        "The conventional choice: the best puF among models cut where they cut by themselves.",
        customary=True,
    ),
    "lowest": GoalKind("Lowest positive", "Keep every held-out positive.", customary=True),
    "percentile": GoalKind(
        "10th percentile", "Reject the lowest tenth of the positives.", customary=True
    ),
    "youden": GoalKind(
        "Largest TPR − PPP", "Maximum sensitivity plus specificity.", customary=True
    ),
    "puF": GoalKind("Largest puF", "TPR² / PPP. It favours strict cuts.", customary=True),
    "puF1": GoalKind(
        "Largest puF1", "F1 with every unlabeled row counted as negative.", customary=True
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
        kind = GOALS[self.name].value
        if self.value is None:
            return
        if kind is None:
            raise OccError(f"The goal {self.name!r} takes no number.")
        if kind == "share" and not 0 < self.value <= 1:
            raise OccError(f"The goal {self.name!r} takes a share above 0 and up to 1, like 0.9.")
        if not 0 < self.value < inf:
            raise OccError(f"The goal {self.name!r} takes a number above 0.")

    @property
    def target(self) -> float:
        return self.value or GOALS[self.name].default or 0.0
