"""The fitted estimators inside a model: one, or the members of an ensemble."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from occ_core.arrays import Floats, State
from occ_core.data.scaling import Scaler
from occ_core.errors import OccError
from occ_core.models.base import Scorer
from occ_core.models.catalogue import make, method_of
from occ_core.models.grids import grouped
from occ_core.numerics.threads import map_blocks
from occ_core.numerics.trees.sweep import TILE
from occ_core.selection.ensembles import Blend

# A thread scores a block of rows at a time: enough to make Python's share of the time small, and
# few enough for the scaled copies to stay in cache.
BLOCK_CELLS, FEWEST_ROWS, MOST_ROWS = 500_000, 500, 8 * TILE


@dataclass(frozen=True)
class Member:
    scaler: Scaler
    estimator: Scorer

    @cached_property
    def scaling(self) -> tuple[bytes, ...]:
        """The same for members that see the same scaled rows."""
        return tuple(array.tobytes() for array in self.scaler.state().values() if array is not None)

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
    """The score of each encoded row. Members share the scaling, and what their method can share."""
    by_scaling = grouped(range(len(members)), lambda place: members[place].scaling).values()
    methods = [type(member.estimator).__name__ for member in members]

    def score(block: Floats) -> Floats:
        scores = np.empty((len(members), len(block)))
        for alike in by_scaling:
            scaled = members[alike[0]].scaler.transform(block)
            for places in grouped(alike, methods.__getitem__).values():
                estimators = [members[place].estimator for place in places]
                scores[places] = estimators[0].score_fitted(estimators, scaled)
        return blend.combine(scores) if blend else scores[0]

    if not len(encoded):
        return np.empty(0)
    rows = int(np.clip(BLOCK_CELLS // encoded.shape[1], FEWEST_ROWS, MOST_ROWS))
    return map_blocks(score, encoded, rows // TILE * TILE or rows)  # trees take whole tiles
