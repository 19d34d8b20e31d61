"""How a user arrives at a choice: a goal among some models, or a point picked by hand."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from occ_core.arrays import Ints
from occ_core.errors import OccError
from occ_core.selection.advisor import Advisor
from occ_core.selection.choice import Choice
from occ_core.selection.goals import Goal
from occ_core.selection.matrix import ScoreMatrix
from occ_core.selection.parameters import parameter_values


@dataclass(frozen=True)
class Criteria:
    goal: Goal = field(default_factory=Goal)
    share: float | None = None  # of positives among the unlabeled rows, if the user knows it
    model: int | None = None  # None leaves it to the goal, and so for the threshold
    threshold: float | None = None
    # The values allowed, by column of `matrix.parameters`. A method without the parameter passes.
    filters: dict[str, list[str]] = field(default_factory=dict)
    pooled: bool = False

    @classmethod
    def from_view(cls, view: Mapping[str, Any], advisor: Advisor) -> Self:
        """A view comes from a link, so any part that does not fit these models is ignored."""
        matrix, name = advisor.matrix, view.get("goal")
        goal = Goal(name if name in advisor.goals else matrix.conventions.goal)
        with suppress(OccError):
            goal = Goal(goal.name, _number(view.get("target")))
        share, model, pooled = _number(view.get("share")), view.get("model"), view.get("pooled")
        model = model if type(model) is int and 0 <= model < len(matrix.specs) else None
        criteria = cls(
            goal,
            share if share and 0 < share < 1 and matrix.background.hides_positives else None,
            model,
            None if model is None else _number(view.get("threshold")),
            _filters(view.get("only"), matrix),
            pooled if isinstance(pooled, bool) else matrix.conventions.pooled,
        )
        return criteria._without_needless_pick(advisor)

    def models(self, matrix: ScoreMatrix) -> Ints:
        """Those that pass the filters."""
        return _passing(self.filters, matrix)

    def picking(self, chosen: Choice, model: int, threshold: float | None = None) -> Self:
        """The same with another pick. The `chosen` model keeps its threshold unless given one."""
        if model == chosen.model and threshold is None:
            return self
        return replace(self, model=model, threshold=threshold)

    def call(self, matrix: ScoreMatrix) -> tuple[str, dict[str, Any]]:
        """The method of a result or an advisor that makes the choice, and its arguments."""
        arguments: dict[str, Any] = {"goal": self.goal.name, "value": self.goal.value}
        if self.threshold is not None:
            arguments = {"model": self.model, "threshold": self.threshold}
        elif self.model is not None:
            arguments["models"] = [self.model]
        elif self.filters:
            arguments["models"] = self.models(matrix).tolist()
        arguments["positive_share"] = self.share
        given = {name: value for name, value in arguments.items() if value is not None}
        return "recommend" if self.threshold is None else "choose", given

    def choice(self, advisor: Advisor) -> Choice:
        method, arguments = self.call(advisor.matrix)
        choice: Choice = getattr(advisor, method)(**arguments)
        return choice

    def _without_needless_pick(self, advisor: Advisor) -> Self:
        """A named recommendation is stored as its model and threshold, but is no pick by hand."""
        if self.threshold is None:
            return self
        advised = replace(self, model=None, threshold=None)
        choice = advised.choice(advisor)
        return advised if (choice.model, choice.threshold) == (self.model, self.threshold) else self


def _number(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) and abs(value) < sys.float_info.max else None


def _filters(given: Any, matrix: ScoreMatrix) -> dict[str, list[str]]:
    filters = {}
    for name, values in given.items() if isinstance(given, dict) else ():
        if name in matrix.parameters and isinstance(values, list):
            known = parameter_values(matrix, name).cat.categories
            filters[name] = [value for value in known if value in values]
    filters = {name: values for name, values in filters.items() if values}
    return filters if len(_passing(filters, matrix)) else {}


def _passing(filters: dict[str, list[str]], matrix: ScoreMatrix) -> Ints:
    passes = np.ones(len(matrix.specs), bool)
    for name, values in filters.items():
        names = parameter_values(matrix, name)
        refused = names.index[~names.isin(values)]
        passes[refused] = False
        if name != "method":  # an ensemble would bring refused values back in
            for model in matrix.blends:
                passes[model] &= not refused.isin(matrix.members(model)).any()
    return np.flatnonzero(passes)
