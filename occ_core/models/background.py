"""A guard for scores that level off far from the data."""

import numpy as np

from occ_core.arrays import Floats
from occ_core.errors import OccError
from occ_core.models.thresholds import held_out_threshold


def threshold_above(background: float, held_out: Floats, fracrej: float, remedy: str) -> float:
    """The held-out threshold, kept above `background`, the score of rows far from everything.

    A threshold at or below it would accept every such row.
    """
    floor = background + 1e-9 * max(abs(background), np.abs(held_out).max())
    lost = np.mean(held_out <= floor)
    if lost > max(0.5, fracrej) and len(held_out) > 3:
        raise OccError(
            f"{lost:.0%} of held-out positives score no better than rows far from all data, "
            f"so the model cannot tell them apart. Use {remedy}."
        )
    return max(held_out_threshold(held_out, fracrej), floor)
