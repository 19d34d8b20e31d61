"""A guard for scores that level off far from the data."""

import numpy as np

from occ_core.arrays import Floats
from occ_core.errors import OccError
from occ_core.models.description import Description


def threshold_above(background: float, model: Description, held_out: Floats) -> float:
    """The held-out threshold, kept above `background`, the score of rows far from everything.

    A threshold at or below it would accept every such row.
    """
    floor = background + 1e-9 * max(abs(background), np.abs(held_out).max())
    lost = np.mean(held_out <= floor)
    for width in ("gamma", "sigma", "s"):
        if getattr(model, width, None) and lost > max(0.5, model.fracrej):
            raise OccError(
                f"{width}={getattr(model, width):g} makes the kernel too narrow for these "
                f"columns: {lost:.0%} of held-out positives score like rows far from all data. "
                f"Leave {width} unset to take it from the data."
            )
    return max(model.own_threshold(held_out), floor)
