"""Plain warnings for when the data cannot support a choice."""

from dataclasses import dataclass

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.selection.bias import NOTABLE
from occ_core.selection.choice import NO_SIGNAL, percent
from occ_core.selection.curves import Curves
from occ_core.selection.estimate import Estimate, proportion

FEW_POSITIVES = 30
FEW_GROUPS = 10
GIVEAWAY_AUC = 0.998
MOSTLY_POSITIVE = 0.6
SMALL_SHARE = 0.05  # if it is vague too, there may be no hidden positives at all
NO_SIGNAL_ADVICE = (
    "More positives or more telling columns are needed before any choice can be trusted."
)


@dataclass(frozen=True)
class Finding:
    # "chance", "crowded", "few_positives", "few_groups", "few_hidden", "giveaway" or "overlap"
    kind: str
    text: str  # plain text; it may quote a column's name


def score_findings(
    beats_chance: bool, positives: int, share: Estimate | None, doubt: float
) -> list[Finding]:
    """`doubt` is that the labeled positives are a fair sample."""
    found = []
    if not beats_chance:
        found.append(Finding("chance", f"{NO_SIGNAL} {NO_SIGNAL_ADVICE}"))
    elif share and share.value > MOSTLY_POSITIVE:
        text = (
            "Most unlabeled rows look like the positives. Either most of them are positive, or "
            "these columns barely tell the classes apart and the estimated precision is too high."
        )
        found.append(Finding("overlap", text))
    elif share and share.value < SMALL_SHARE and share.high > 4 * share.low:
        text = (
            "Few unlabeled rows look like the labeled positives. Often the labeled ones are not "
            "typical (the obvious cases, or one region), or a column gives away how they were "
            "collected. Then many more positives are missed than these figures say. "
            "Check a few rows to find out."
        )
        found.append(Finding("few_hidden", text))
    elif share and doubt >= NOTABLE:
        text = (
            "The labeled positives crowd at the very top of the scores. Often they are then not "
            "typical (the obvious cases, or one region), and the true share and precision are "
            "higher than estimated. The best balance flags more rows to allow for this. "
            "Check a few rows to find out."
        )
        found.append(Finding("crowded", text))
    if positives < FEW_POSITIVES:
        example = proportion(0.9, positives)
        text = (
            f"With only {positives} positives the figures are rough: a TPR of 90% could be "
            f"anywhere from {percent(example.low)} to {percent(example.high)}. "
            f"Label at least {FEW_POSITIVES} if you can."
        )
        found.append(Finding("few_positives", text))
    return found


def group_findings(groups: Ints | None) -> list[Finding]:
    """`groups` are those of the positives."""
    if groups is None or (count := len(np.unique(groups))) >= min(FEW_GROUPS, len(groups)):
        return []
    text = (
        f"The {len(groups):,} positives come from only {count} groups or blocks, and the figures "
        "are no surer than that allows. Positives from new places or times help more than "
        "further rows from the same ones."
    )
    return [Finding("few_groups", text)]


def giveaway_findings(columns: Floats, names: list[str], y: Ints) -> list[Finding]:
    """Columns that alone separate the groups, which hidden positives should make impossible."""
    if min((y > 0).sum(), (y == 0).sum()) < 5:  # so few rows can stand apart by chance
        return []
    auc = Curves.of(np.ascontiguousarray(columns.T), y).auc
    giveaways = [name for name, a in zip(names, auc, strict=True) if max(a, 1 - a) >= GIVEAWAY_AUC]
    return [
        Finding(
            "giveaway",
            f"The column “{name}” alone separates the labeled rows from the unlabeled ones. "
            "If it records how rows were collected or labeled, leave it out and search again.",
        )
        for name in list(dict.fromkeys(giveaways))[:5]
    ]
