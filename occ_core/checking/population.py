"""The unlabeled rows of a search, as what checked rows are a sample of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.checking.answers import Answer, Checks
from occ_core.checking.outlook import MeasuredOutlook
from occ_core.checking.posterior import Posterior
from occ_core.checking.prior import Prior
from occ_core.selection.advisor import Advisor
from occ_core.selection.choice import Choice
from occ_core.selection.estimate import Estimate
from occ_core.selection.goals import Goal
from occ_core.selection.matrix import ScoreMatrix
from occ_core.selection.outlook import Cut, Outlook
from occ_core.selection.uncertainty import LUCK_LEVELS


@dataclass(frozen=True, eq=False)
class Population:
    """Keeps the prior, which is the slow part and the same whatever the answers."""

    matrix: ScoreMatrix
    searched: Ints  # each column's position in X
    guide: int  # the model whose scores make the strata

    @cached_property
    def rows(self) -> Ints:
        """The positions in X of the searched unlabeled rows."""
        return self.searched[self.matrix.labels == 0]

    @cached_property
    def scores(self) -> Floats:
        return self.matrix.held_out(self.guide)[1]

    @cached_property
    def prior(self) -> Prior:
        return Prior.of(*self.matrix.held_out(self.guide))

    def posterior(self, answers: Sequence[Answer]) -> Posterior:
        return Posterior(self.prior, Checks.among(self.rows, answers), self.matrix.background_rows)

    def outlook(
        self,
        model: int,
        posterior: Posterior,
        listed_scores: Callable[[int], Floats] | None = None,
    ) -> MeasuredOutlook:
        luck = np.zeros_like(LUCK_LEVELS)  # no model was picked for how it does on the answers
        return MeasuredOutlook(self.matrix, model, luck, listed_scores, posterior)


class MeasuredAdvisor(Advisor):
    """Takes every figure from the answers. An entered share counts only until they measure one."""

    def __init__(
        self, estimated: Advisor, population: Population, answers: Sequence[Answer]
    ) -> None:
        super().__init__(estimated.ranking, estimated._listed_scores, estimated._reserved_scores)
        self._estimated = estimated
        self._population, self._posterior = population, population.posterior(answers)

    @cached_property
    def share(self) -> Estimate:
        return self._posterior.share

    def _new_outlook(self, model: int, entered: float | None) -> Outlook:
        if entered and not self._posterior.is_measured:
            return self._estimated.outlook(model, entered)
        return self._population.outlook(model, self._posterior, self._listed_scores)

    def _choice(
        self, outlook: Outlook, cut: Cut, goal: Goal | None, entered: float | None
    ) -> Choice:
        choice = super()._choice(outlook, cut, goal, entered)
        return replace(choice, entered_share=None) if outlook.measured else choice
