"""Square blocks on a map, so that neighbouring rows share a fold."""

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Floats, Ints
from occ_core.data.frames import kinds_of, numbers_of
from occ_core.data.gaps import with_gaps
from occ_core.data.wording import counted, listed
from occ_core.errors import OccError

# Blocks along the map's longer side: the first of these that spreads the positives enough.
DIVISIONS = (6, 8, 12, 16, 24, 32)
ENOUGH_BLOCKS = 15


def spatial_blocks(
    coordinates: pd.DataFrame, positive: Bools, size: float | None
) -> tuple[Ints, str]:
    """Each row's block, and a note that gives their size."""
    names = listed(coordinates.columns)
    if kinds_of(coordinates) != ["number", "number"]:
        raise OccError(f"Coordinates must be two columns of numbers, which {names} are not.")
    points = with_gaps(numbers_of(coordinates))
    if gaps := int(np.isnan(points).any(axis=1).sum()):
        raise OccError(f"The coordinates {names} are missing in {counted(gaps, 'row')}.")
    if size is not None and not size > 0:
        raise OccError("The size of a spatial block must be above 0.")
    points = points - points.min(axis=0)
    extent = float(points.max()) * (1 + 1e-9) or 1.0
    for side in [size] if size else [extent / count for count in DIVISIONS]:
        blocks = _cells(points, side)
        if len(np.unique(blocks[positive])) >= min(ENOUGH_BLOCKS, positive.sum() / 2):
            break
    count = counted(int(blocks.max()) + 1, "square block")
    return blocks, f"Folds keep together each of {count} of side {side:.4g} in {names}."


def _cells(points: Floats, side: float) -> Ints:
    column, row = np.floor(points / side).T
    return pd.factorize(column + 1j * row)[0]
