"""Whether the answers show that the labeled positives are no fair sample, and how they differ."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, hypergeom, mannwhitneyu

from occ_core.checking.outlook import MeasuredOutlook
from occ_core.data.frames import with_blank_gaps
from occ_core.selection.estimate import Estimate, proportion

# A loose cut finds nearly all positives, biased or not. So cuts that keep these shares of the
# labeled positives are looked at too.
MOST, HALF = 0.8, 0.5
FEWEST_MISSED = 3
MOST_COLUMNS = 5
FALSE_DISCOVERIES = 0.05


@dataclass(frozen=True)
class Difference:
    """Of a number or date, the two medians. Of a category, the two shares that have `level`."""

    column: str
    labeled: Any
    missed: Any
    level: str | None = None


@dataclass(frozen=True)
class Contradiction:
    """At `threshold`, the model finds clearly fewer of all positives than of the labeled ones."""

    threshold: float
    labeled_recall: Estimate
    recall: Estimate
    # The checked positives that score below the threshold, or below most of the labeled ones.
    missed: int
    differences: list[Difference]  # of those; the clearest first, and none if no column stands out


def contradicting_cut(
    outlook: MeasuredOutlook, threshold: float
) -> tuple[float, Estimate, Estimate] | None:
    """`threshold` or a stricter one at which the two recalls' intervals lie apart, with both."""
    cuts = outlook.cuts
    for cut in threshold, *(outlook.keeping_held_out(share).threshold for share in (MOST, HALF)):
        labeled = proportion(float(cuts.tpr[cuts.place(cut)]), cuts.positives)
        recall = outlook.measure(cut).recall
        if outlook.measured and recall.high < labeled.low:
            return cut, labeled, recall
    return None


def differences(labeled: pd.DataFrame, missed: pd.DataFrame) -> list[Difference]:
    """The columns in which the two groups of rows differ by more than luck."""
    both = with_blank_gaps(pd.concat([labeled, missed], ignore_index=True))
    labeled, missed = both.iloc[: len(labeled)], both.iloc[len(labeled) :]
    tested = [
        test(str(name), labeled[name].dropna(), missed[name].dropna())
        for name, column in labeled.items()
        if min(column.count(), missed[name].count()) >= FEWEST_MISSED
        for test in [_by_level if isinstance(column.dtype, pd.CategoricalDtype) else _by_rank]
    ]
    if not tested:
        return []
    luck = np.array([p_value for p_value, _ in tested])
    clear = false_discovery_control(luck) <= FALSE_DISCOVERIES
    return [tested[place][1] for place in np.argsort(luck) if clear[place]][:MOST_COLUMNS]


def _by_rank(name: str, labeled: pd.Series, missed: pd.Series) -> tuple[float, Difference]:
    ranks = pd.concat([labeled, missed]).rank().to_numpy()
    if np.ptp(ranks) == 0:
        return 1.0, Difference(name, None, None)
    test = mannwhitneyu(ranks[: len(labeled)], ranks[len(labeled) :], method="asymptotic")
    medians = labeled.median(), missed.median()
    if medians[0] == medians[1]:  # as in a column that is mostly 0
        medians = labeled.mean(), missed.mean()
    return float(test.pvalue), Difference(name, *medians)


def _by_level(name: str, labeled: pd.Series, missed: pd.Series) -> tuple[float, Difference]:
    """The level that is most clearly commoner among the missed rows, by Fisher's exact test."""
    ours, theirs = labeled.value_counts(sort=False), missed.value_counts(sort=False)
    both = (ours + theirs).to_numpy()
    luck = hypergeom.sf(theirs.to_numpy() - 1, both.sum(), both, len(missed))
    place = int(luck.argmin())
    shares = float(ours.iloc[place] / len(labeled)), float(theirs.iloc[place] / len(missed))
    p_value = min(float(luck[place]) * np.count_nonzero(both), 1.0)
    return p_value, Difference(name, *shares, level=str(ours.index[place]))
