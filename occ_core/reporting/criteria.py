"""How a user arrives at a choice: a goal among some models, or a point picked by hand."""

import sys
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from occ_core.arrays import Ints
from occ_core.errors import OccError
from occ_core.figures.parameters import parameter_values
from occ_core.searching.result import SearchResult
from occ_core.selection.choice import Choice
from occ_core.selection.goals import GOALS, Goal
from occ_core.store.records import View


@dataclass(frozen=True)
class Criteria:
    goal: Goal = field(default_factory=Goal)
    share: float | None = None  # of positives among the unlabeled rows, if the user knows it
    model: int | None = None  # None leaves it to the goal, and so for the threshold
    threshold: float | None = None
    # The values allowed, by column of `result.parameters`. A method without the parameter passes.
    filters: dict[str, list[str]] = field(default_factory=dict)
    pooled: bool = False

    @classmethod
    def from_view(cls, view: View, result: SearchResult) -> Self:
        """A view comes from a link, so any part that does not fit `result` is ignored."""
        name = view.get("goal")
        goal = Goal(name if name in goals_for(result) else result.conventions.goal)
        with suppress(OccError):
            goal = Goal(goal.name, _number(view.get("target")))
        share, model, pooled = _number(view.get("share")), view.get("model"), view.get("pooled")
        model = model if type(model) is int and 0 <= model < len(result.specs) else None
        return cls(
            goal,
            share if share and 0 < share < 1 and result.background == "unlabeled" else None,
            model,
            None if model is None else _number(view.get("threshold")),
            _filters(view.get("only"), result),
            pooled if isinstance(pooled, bool) else result.conventions.pooled,
        )

    def models(self, result: SearchResult) -> Ints:
        """Those that pass the filters."""
        return _passing(self.filters, result)

    def call(self, result: SearchResult) -> tuple[str, dict[str, Any]]:
        """The method of `result` that makes the choice, and its arguments."""
        arguments: dict[str, Any] = {"goal": self.goal.name, "value": self.goal.value}
        if self.threshold is not None:
            arguments = {"model": self.model, "threshold": self.threshold}
        elif self.model is not None:
            arguments["models"] = [self.model]
        elif self.filters:
            arguments["models"] = self.models(result).tolist()
        arguments["positive_share"] = self.share
        given = {name: value for name, value in arguments.items() if value is not None}
        return "recommend" if self.threshold is None else "choose", given

    def choice(self, result: SearchResult) -> Choice:
        method, arguments = self.call(result)
        choice: Choice = getattr(result, method)(**arguments)
        return choice


def goals_for(result: SearchResult) -> list[str]:
    """The keys of `GOALS` that this result can serve."""
    real = result.background != "artificial"
    return [
        name for name, kind in GOALS.items() if real or not (kind.needs_share or name == "rows")
    ]


def _number(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) and abs(value) < sys.float_info.max else None


def _filters(given: Any, result: SearchResult) -> dict[str, list[str]]:
    filters = {}
    for name, values in given.items() if isinstance(given, dict) else ():
        if name in result.parameters and isinstance(values, list):
            known = parameter_values(result, name).cat.categories
            filters[name] = [value for value in known if value in values]
    filters = {name: values for name, values in filters.items() if values}
    return filters if len(_passing(filters, result)) else {}


def _passing(filters: dict[str, list[str]], result: SearchResult) -> Ints:
    passes = np.ones(len(result.specs), bool)
    for name, values in filters.items():
        names = parameter_values(result, name)
        refused = names.index[~names.isin(values)]
        passes[refused] = False
        if name != "method":  # an ensemble would bring refused values back in
            for model in result.blends:
                passes[model] &= not refused.isin(result.members(model)).any()
    return np.flatnonzero(passes)
