"""The fitted estimators inside a model: one, or the members of an ensemble."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from occ_core.arrays import Floats, State
from occ_core.data.scaling import Scaler
from occ_core.errors import OccError
from occ_core.models.base import Scorer
from occ_core.models.catalogue import make, method_of
from occ_core.models.grids import grouped
from occ_core.numerics.threads import map_blocks
from occ_core.selection.ensembles import Blend

BLOCK_CELLS = 500_000


@dataclass(frozen=True)
class Member:
    scaler: Scaler
    estimator: Scorer

    @cached_property
    def family(self) -> tuple[Any, ...]:
        """The same for members of one method that see the same scaled rows."""
        arrays = self.scaler.state().values()
        return type(self.estimator), *(None if a is None else a.tobytes() for a in arrays)

    def state(self) -> State:
        params = self.estimator.get_params(deep=False)
        if any(callable(value) for value in params.values()):
            raise OccError(
                "A model that calls a function of yours cannot be saved: files hold no code."
            )
        return {
            "method": method_of(type(self.estimator)).name,
            "params": params,
            "scaler": self.scaler.state(),
            "fitted": self.estimator.state(),
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        estimator = make(state["method"], **state["params"]).restore(state["fitted"])
        return cls(Scaler(**state["scaler"]), estimator)


def score_encoded(members: Sequence[Member], blend: Blend | None, encoded: Floats) -> Floats:
    families = grouped(range(len(members)), lambda place: members[place].family).values()

    def score(block: Floats) -> Floats:
        scores = np.empty((len(members), len(block)))
        for places in families:
            first, estimators = members[places[0]], [members[p].estimator for p in places]
            scores[places] = first.estimator.score_fitted(estimators, first.scaler.transform(block))
        return blend.combine(scores) if blend else scores[0]

    if not len(encoded):
        return np.empty(0)
    return map_blocks(score, encoded, max(500, min(20_000, BLOCK_CELLS // encoded.shape[1])))
