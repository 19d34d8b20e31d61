"""How many independent rows a sample is worth when its rows come in groups."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

from occ_core.arrays import Floats, Ints
from occ_core.numerics.cuts import reaches


def error_of_mean(values: Floats, groups: Ints | None) -> Floats:
    """The standard error of the mean along the last axis, and never less than without groups."""
    rows = values.shape[-1]
    independent = np.asarray(values.std(axis=-1) / np.sqrt(rows))
    if groups is None:
        return independent
    numbers = pd.factorize(groups)[0]
    sizes = np.bincount(numbers)
    if len(sizes) < 2:
        return np.asarray(values.std(axis=-1))
    centred = values - values.mean(axis=-1, keepdims=True)
    sums = np.apply_along_axis(lambda row: np.bincount(numbers, row), -1, centred)
    # A large group pulls the mean towards itself, which Bell and McCaffrey (2002) allow for.
    grouped = np.sqrt((sums**2 / (1 - sizes / rows)).sum(axis=-1)) / rows
    return np.maximum(grouped, independent)


def few_groups_factor(groups: Ints | None) -> float:
    """How much wider a 90% interval must be when its width is judged from few groups.

    This is Student's t over the normal quantile. Uneven groups count as fewer (Kish, 1965).
    """
    if groups is None:
        return 1.0
    sizes = np.unique(groups, return_counts=True)[1]
    freedom = max(sizes.sum() ** 2 / (sizes**2).sum() - 1, 2)
    return float(stdtrit(freedom, 0.95) / ndtri(0.95))


@dataclass(frozen=True, eq=False)
class Design:
    """One model's scores of the rows of one label, and the groups of those rows."""

    scores: Floats
    groups: Ints | None = None

    @cached_property
    def effect(self) -> float:
        """How many of these rows are worth one independent row, judged by their ranks."""
        return 1.0 if self.groups is None else self._effect_on(pd.Series(self.scores).rank())

    @property
    def unseen_tail(self) -> float:
        """The share of new rows that is lost beyond what these rows show. 0 without groups.

        Low scores come in runs, so a few groups show too little of the tail. In simulated sites
        and series, a cut that kept 99% lost about this much more, and more still if the memory
        was very long.
        """
        return float(np.sqrt(self.effect) - 1) / len(self.scores)

    def effective_rows(self, threshold: float | None = None) -> float:
        """The number of rows to put in a 90% interval's formula (Korn and Graubard, 1998).

        With a threshold, it allows for groups that fall on one side of it as a whole.
        """
        effect = self.effect
        if threshold is not None and self.groups is not None:
            effect = max(effect, self._effect_on(reaches(self.scores, threshold)))
        return max(len(self.scores) / effect / self._few_groups_factor**2, 1.0)

    @cached_property
    def _few_groups_factor(self) -> float:
        return few_groups_factor(self.groups)

    def _effect_on(self, values: ArrayLike) -> float:
        values = np.asarray(values, dtype=float)
        if not np.ptp(values):
            return 1.0
        return float((error_of_mean(values, self.groups) / error_of_mean(values, None)) ** 2)
