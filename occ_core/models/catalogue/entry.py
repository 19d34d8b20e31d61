"""What the catalogue says about a method. Nothing here imports a numeric library."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from math import inf, isfinite
from numbers import Integral, Real
from threading import RLock
from typing import TYPE_CHECKING, Any, Literal

from occ_core.errors import OccError

if TYPE_CHECKING:
    from occ_core.models.base import Scorer

_importing = RLock()

Params = dict[str, Any]
# Every combination of a mapping's values; several mappings stand for their union.
Grid = Mapping[str, Sequence[Any]] | Sequence[Mapping[str, Sequence[Any]]]


@dataclass(frozen=True)
class Scale:
    """The size and spread of the prepared rows that a method will train on."""

    positives: int
    unlabeled: int
    negatives: int
    features: int
    squared_distance: float  # the median between two rows

    @property
    def distance(self) -> float:
        return float(self.squared_distance**0.5)


@dataclass(frozen=True)
class Parameter:
    """One constructor argument. Its default is the constructor's."""

    name: str
    kind: type  # int, float, bool, str, or tuple for a pair of counts
    help: str
    low: float = -inf
    high: float = inf
    above_low: bool = False  # `low` itself is not allowed
    log: bool = False  # values are best spaced by ratios
    choices: tuple[str, ...] = ()  # words allowed, beside numbers if `kind` is numeric
    optional: bool = False  # None is allowed, and `help` says what it means
    callable: bool = False  # the library also takes a function

    def check(self, value: Any) -> None:
        if not self.allows(value):
            raise OccError(f"{self.name} must be {self.allowed()}, not {value!r}.")

    def allows(self, value: Any) -> bool:
        if value is None:
            return self.optional
        if isinstance(value, str):
            return value in self.choices
        if callable(value):
            return self.callable
        if self.kind is tuple:
            counts = value if isinstance(value, list | tuple) else [value]
            return len(counts) in (1, 2) and all(self._in_range(n, Integral) for n in counts)
        if self.kind is bool:
            return value in (True, False)
        return self.kind is not str and self._in_range(
            value, Integral if self.kind is int else Real
        )

    def _in_range(self, value: Any, kind: Any) -> bool:
        if not isinstance(value, kind) or not isfinite(value):
            return False
        return bool(self.low <= value <= self.high) and not (self.above_low and value == self.low)

    def allowed(self) -> str:
        """The numbers and words that it takes, as a phrase."""
        nouns = {int: "a whole number", float: "a number", tuple: "one or two whole numbers"}
        forms = [repr(choice) for choice in self.choices]
        if self.kind is bool:
            forms = ["True", "False"]
        elif self.kind in nouns:
            phrase = nouns[self.kind]
            if self.low > -inf:
                phrase += f" {'above' if self.above_low else 'from'} {self.low:g}"
            if self.high < inf:
                phrase += f" up to {self.high:g}"
            forms.insert(0, phrase)
        return " or ".join(forms)


@dataclass(frozen=True)
class Method:
    """One catalogue entry."""

    name: str
    title: str
    description: str  # one sentence, for someone who is not a statistician
    path: str  # "module:Class" under occ_core.models, imported on first use
    parameters: tuple[Parameter, ...]
    grid: Callable[[Scale], Grid]
    kind: Literal["one-class", "pu"] = "one-class"
    uses_negatives: bool = False
    max_rows: int = 100_000  # a search trains on a sample of this many rows at most
    max_features: int = 100_000  # with more prepared columns, presets leave the method out
    max_others: int = 100_000  # of `max_rows`, at most this many are not positives

    def most_rows(self, positives: int) -> int:
        """The size of the sample that it trains on in a search with this many positives."""
        return min(self.max_rows, positives + self.max_others)

    @property
    def estimator(self) -> "type[Scorer]":
        module, name = self.path.split(":")
        with _importing:  # imports that race in a search's threads can deadlock
            found: type[Scorer] = getattr(import_module(f"occ_core.models.{module}"), name)
        return found

    def parameter(self, name: str) -> Parameter:
        for parameter in (*self.parameters, SCALING):
            if parameter.name == name:
                return parameter
        known = ", ".join(parameter.name for parameter in self.parameters)
        raise OccError(f"{self.name} has no parameter {name!r}. It has: {known}.")

    def check(self, params: Params) -> None:
        for name, value in params.items():
            self.parameter(name).check(value)


def count(name: str, help: str, *, high: float = 10_000, optional: bool = False) -> Parameter:
    return Parameter(name, int, help, low=1, high=high, log=True, optional=optional)


def positive(name: str, help: str, *, high: float = inf, optional: bool = False) -> Parameter:
    return Parameter(
        name, float, help, low=0, high=high, above_low=True, log=True, optional=optional
    )


def multiples(unit: float, factors: Sequence[float], digits: int = 3) -> list[float]:
    """Grid values that scale with the data, rounded so that they read well."""
    return [float(f"{unit * factor:.{digits}g}") for factor in factors]


def up_to(limit: float, *counts: int) -> list[int]:
    """The counts that do not exceed `limit`, or the first count if all do."""
    return [each for each in counts if each <= limit] or [counts[0]]


FRACREJ = Parameter("fracrej", float, "Share of fresh positives to reject.", low=0, high=0.99)
THRESHOLD_RULE = Parameter(
    "threshold_rule",
    str,
    "Set the threshold from held-out scores, or from training scores as dd_tools does.",
    choices=("held_out", "training"),
)
THRESHOLD = (FRACREJ, THRESHOLD_RULE)
SEED = Parameter(
    "random_state",
    int,
    "Seed of the random choices. Unset: other choices every time.",
    low=0,
    optional=True,
)
# Not a constructor argument: any grid may vary how the search scales columns for a method.
SCALING = Parameter(
    "scaling",
    str,
    "Standardise columns over all rows or over the positives, replace values by their ranks, "
    "or leave them as they are.",
    choices=("all", "positives", "rank", "none"),
)
