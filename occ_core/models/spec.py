"""One model of a search: a method and the values of its parameters."""

import json
from dataclasses import dataclass, field
from typing import Any, Self

from occ_core.models.catalogue import method_named
from occ_core.models.catalogue.entry import SCALING, SEED, Params

ENSEMBLE = "ensemble"


@dataclass(frozen=True)
class Spec:
    method: str  # a catalogue name, or `ENSEMBLE`
    params: Params = field(default_factory=dict)

    @classmethod
    def learned(cls, base: int, answers: int) -> Self:
        """The ensemble of the model `base` and what was learned from checked rows."""
        return cls(ENSEMBLE, {"base": base, "answers": answers})

    @property
    def base(self) -> int | None:
        """Of a model that learned from checked rows, the number of the model it started from."""
        return self.params.get("base") if self.method == ENSEMBLE else None

    @property
    def scaling(self) -> str:
        default = "positives" if method_named(self.method).kind == "one-class" else "all"
        return str(self.params.get(SCALING.name, default))

    @property
    def family(self) -> tuple[str, str]:
        """Models of one family learn from the same prepared rows, and can share work."""
        return self.method, "" if self.method == ENSEMBLE else self.scaling

    def arguments(self, seed: int) -> Params:
        """What the estimator's constructor takes."""
        seeded = any(p.name == SEED.name for p in method_named(self.method).parameters)
        arguments = {name: value for name, value in self.params.items() if name != SCALING.name}
        return {SEED.name: seed, **arguments} if seeded else arguments

    @property
    def key(self) -> str:
        return json.dumps([self.method, self.params], sort_keys=True, default=repr)

    @property
    def params_text(self) -> str:
        return ", ".join(f"{name}={_short(value)}" for name, value in self.params.items())

    @property
    def label(self) -> str:
        name = self.method if self.base is None else "learned"
        return f"{name} ({self.params_text})" if self.params else name


def _short(value: Any) -> str:
    return f"{value:.4g}" if isinstance(value, float) else str(value)
