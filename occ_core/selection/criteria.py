"""How a user arrives at a choice: a goal among some models, a guarantee, or a pick by hand."""

import sys
from collections.abc import Mapping, Sequence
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

# The parts of a view that are about the user's problem, and so hold for any search of it.
PROBLEM = ("goal", "target", "share")
# The parts that overrule the goal. They hold only for the models of one search.
PICK = ("model", "threshold", "guarantee")


@dataclass(frozen=True)
class Criteria:
    goal: Goal = field(default_factory=Goal)
    share: float | None = None  # of positives among the unlabeled rows, if the user knows it
    model: int | None = None  # None leaves it to the goal, and so for the threshold
    threshold: float | None = None
    # The values allowed, by column of `matrix.parameters`. A method without the parameter passes.
    filters: dict[str, list[str]] = field(default_factory=dict)
    pooled: bool = False
    # A recall to promise, and the confidence. It sets the threshold in place of the goal.
    guarantee: tuple[float, float] | None = None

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
        return criteria._promising(view.get("guarantee"), advisor)._without_needless_pick(advisor)

    def view(self) -> dict[str, Any]:
        """What `from_view` takes to give these criteria back."""
        parts = {
            "goal": self.goal.name,
            "target": self.goal.value,
            "share": self.share,
            "model": self.model,
            "threshold": self.threshold,
            "guarantee": self.guarantee and list(self.guarantee),
            "only": self.filters or None,
            "pooled": self.pooled,
        }
        return {name: value for name, value in parts.items() if value is not None}

    @property
    def overrules_goal(self) -> bool:
        return self.model is not None or self.guarantee is not None

    def models(self, matrix: ScoreMatrix) -> Ints:
        """Those that pass the filters."""
        return _passing(self.filters, matrix)

    def picking(self, model: int | None, threshold: float | None = None) -> Self:
        """The same with another pick. What is None is left to the goal."""
        return replace(self, model=model, threshold=threshold, guarantee=None)

    def comparisons(self, advisor: Advisor, models: Sequence[int]) -> list[tuple[str, Self]]:
        """The choice in use, then each of `models` as it would be chosen. Each has its role."""
        recommended, conventional = self.picking(None).choice(advisor), advisor.recommend("own")
        roles = [("In use", self)]
        for model in models:
            if model == recommended.model:
                roles.append(("Recommended", self.picking(None)))
            elif model == conventional.model:
                roles.append(("Conventional choice", self.picking(model, conventional.threshold)))
            else:
                roles.append(("Cut for your goal", self.picking(model)))
        distinct: dict[tuple[int, float], tuple[str, Self]] = {}
        for role, criteria in roles:
            choice = criteria.choice(advisor)
            distinct.setdefault((choice.model, choice.threshold), (role, criteria))
        return list(distinct.values())

    def rivals(self, advisor: Advisor) -> list[int]:
        """The models most worth comparing: the recommended, the conventional, the runner-up."""
        usual = self.picking(None).choice(advisor).model, advisor.recommend("own").model
        best_two = advisor.ranking.ranked(self.models(advisor.matrix))[:2].tolist()
        return list(dict.fromkeys([*usual, *best_two]))[:3]

    def call(self, matrix: ScoreMatrix) -> tuple[str, dict[str, Any]]:
        """The method of a result or an advisor that makes the choice, and its arguments."""
        arguments: dict[str, Any] = {"goal": self.goal.name, "value": self.goal.value}
        if self.threshold is not None:
            arguments = {"model": self.model, "threshold": self.threshold}
        elif self.model is not None:
            arguments["models"] = [self.model]
        elif self.filters:
            arguments["models"] = self.models(matrix).tolist()
        if self.guarantee:
            arguments["guarantee"], arguments["confidence"] = self.guarantee
        arguments["positive_share"] = self.share
        given = {name: value for name, value in arguments.items() if value is not None}
        return "recommend" if self.threshold is None else "choose", given

    def choice(self, advisor: Advisor) -> Choice:
        method, arguments = self.call(advisor.matrix)
        choice: Choice = getattr(advisor, method)(**arguments)
        return choice

    def _promising(self, given: Any, advisor: Advisor) -> Self:
        """With the guarantee of a view, if the reserved positives can back it."""
        match given:
            case [float(recall), float(confidence)]:
                promising = replace(self, threshold=None, guarantee=(recall, confidence))
                with suppress(OccError):
                    promising.choice(advisor)
                    return promising
        return self

    def _without_needless_pick(self, advisor: Advisor) -> Self:
        """A named recommendation is stored as its model and threshold, but is no pick by hand."""
        if self.threshold is None:
            return self
        advised = self.picking(None)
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
