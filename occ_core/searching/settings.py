"""What the user asks of a search."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from occ_core.errors import OccError
from occ_core.models.catalogue import method_named
from occ_core.models.catalogue.entry import Grid
from occ_core.searching.presets import PRESETS

MAX_FOLDS = 100


def plain_grid(grid: Grid) -> Grid:
    """The same in plain Python lists, which files can hold. One value stands for itself."""
    if not isinstance(grid, Mapping):
        return [_plain_axes(part) for part in grid]
    return _plain_axes(grid)


def _plain_axes(axes: Mapping[str, Any]) -> dict[str, list[Any]]:
    def plain(values: Any) -> list[Any]:
        if isinstance(values, str) or not np.iterable(values):
            values = [values]
        return [v.tolist() if isinstance(v, np.generic | np.ndarray) else v for v in values]

    return {name: plain(values) for name, values in axes.items()}


@dataclass(frozen=True)
class Settings:
    """`grid` and `methods` replace the preset's methods; a method with no grid gets its default."""

    preset: str = "standard"
    methods: Sequence[str] | None = None
    grid: Mapping[str, Grid] | None = None
    folds: int | None = None  # None: the preset's
    seed: int = 0
    reserve: int = 0  # positives kept out of the search, for a recall guarantee
    ensembles: bool | None = None  # None: only when the preset chooses the methods

    def __post_init__(self) -> None:
        if self.preset not in PRESETS:
            raise OccError(f"There is no preset {self.preset!r}. Use {', '.join(PRESETS)}.")
        for name in self.named_methods:
            method_named(name)
        if not self.named_methods and (self.methods is not None or self.grid is not None):
            raise OccError("Choose at least one method.")
        if self.folds is not None and not 2 <= self.folds <= MAX_FOLDS:
            raise OccError(f"The number of folds must be from 2 to {MAX_FOLDS}, not {self.folds}.")
        if not 0 <= self.seed < 2**32:
            raise OccError("The seed must be a whole number from 0 to 4,294,967,295.")
        if self.reserve < 0:
            raise OccError("The number of reserved positives cannot be negative.")

        if self.grid is not None:
            plain = {name: plain_grid(grid) for name, grid in self.grid.items()}
            object.__setattr__(self, "grid", plain)

    @property
    def named_methods(self) -> list[str]:
        return list(dict.fromkeys([*(self.methods or ()), *(self.grid or ())]))

    @property
    def builds_ensembles(self) -> bool:
        if self.ensembles is None:
            return not self.named_methods and self.preset != "oneclass"
        return self.ensembles

    def state(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(**state)
