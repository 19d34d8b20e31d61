"""What a model has learned from checked rows, on top of the score that the search gave it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import expit, logit

from occ_core.applying.members import Member, score_encoded
from occ_core.arrays import Floats, State
from occ_core.data.scaling import Scaler
from occ_core.models.base import require_state
from occ_core.numerics.kernels import Radial, kernel_sum
from occ_core.numerics.trees.layout import Layout, lay_out
from occ_core.numerics.trees.nodes import Trees, are_sound
from occ_core.numerics.trees.sweep import sum_leaves
from occ_core.selection.calibration import Calibration
from occ_core.selection.ensembles import Blend

LEAST_CHANCE = 1e-9  # keeps the score finite


@dataclass(frozen=True, eq=False)
class Correction:
    """The new score is the log-odds of a weighted mean of two chances of being positive.

    One starts from the old score and shifts it near the rows that it got wrong. The other comes
    from trees, which start afresh and so can find a kind of positive that the old score ignores.
    """

    log_odds: Calibration  # of being positive, by the old score
    scaler: Scaler
    centers: Floats  # the scaled rows that it learned from
    shifts: Floats  # of the log-odds, at each of them
    rate: float  # at which a shift fades with the distance
    shifted_part: float  # of that mean
    trees: Trees
    leaves: Floats  # what each node adds to that mean

    def applied(self, encoded: Floats, scores: Floats) -> Floats:
        kernel = Radial(self.rate, squared=False)
        shift = kernel_sum(self.scaler.transform(encoded), self.centers, kernel, self.shifts)
        shifted = expit(self.log_odds(scores) + np.nan_to_num(shift))
        leaves = self.leaves[None, self._layout.leaves]
        by_trees = sum_leaves(self._layout, leaves, np.ascontiguousarray(encoded))[0]
        chance = self.shifted_part * shifted + by_trees
        return np.asarray(logit(np.clip(chance, LEAST_CHANCE, 1 - LEAST_CHANCE)))

    @cached_property
    def _layout(self) -> Layout:
        return lay_out(self.trees)

    def state(self) -> State:
        return {field.name: getattr(self, field.name) for field in fields(self)} | {
            "log_odds": dict(vars(self.log_odds)),
            "scaler": self.scaler.state(),
            "trees": self.trees._asdict(),
        }

    @classmethod
    def from_state(cls, state: State, width: int) -> Self:
        """`width` is the number of encoded columns."""
        parts: State = {
            "log_odds": Calibration(**state["log_odds"]),
            "scaler": Scaler(**state["scaler"]),
            "trees": Trees(**state["trees"]),
        }
        correction = cls(**(state | parts))
        require_state(correction.centers.shape == (len(correction.shifts), width))
        require_state(are_sound(correction.trees, correction.leaves, width))
        return correction


def score_corrected(
    members: Sequence[Member], blend: Blend | None, correction: Correction | None, encoded: Floats
) -> Floats:
    """The members' score of each encoded row, with the correction if there is one."""
    scores = score_encoded(members, blend, encoded)
    return correction.applied(encoded, scores) if correction else scores
