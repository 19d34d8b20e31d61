"""Square blocks on a map, so that neighbouring rows share a fold."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from occ_core.arrays import Bools, Floats, Ints
from occ_core.data.dependence.likeness import has_faded, rows_by_label, some_of, standard_ranks
from occ_core.errors import OccError

# Blocks along the map's longer side. Those past `FINEST` are for positives that crowd in a corner.
DIVISIONS = (6, 8, 12, 16, 24, 32, 64, 128, 256, 1024)
FINEST = 32
BLOCK_IN_REACHES = 3  # so that most rows lie further than the reach from most of the next block
ENOUGH_BLOCKS = 10  # with positives, so that each of ten folds has one
FEWEST_PATCHES = 3  # with fewer, patches are cut up, or a model would train on too few
PATCH_CELLS = 64  # positives in touching cells of a grid this fine form one patch
ROWS_COMPARED = 1_000
FEWEST_PAIRS = 30


def map_blocks(
    points: Floats, features: pd.DataFrame, y: Ints, side: float | None
) -> tuple[Ints, float]:
    """Each row's block, or -1 without coordinates; and the side of a block."""
    if side is not None and not side > 0:
        raise OccError("The size of a map block must be above 0.", "block_size")
    placed = np.flatnonzero(~np.isnan(points[:, 0]))
    if not len(placed):
        raise OccError("The coordinates are blank in every row.", "coordinates")
    points, blocks = points[placed] - points[placed].min(axis=0), np.full(len(y), -1)
    if side is None:
        sides = [_extent(points) / count for count in DIVISIONS]
        wanted = sides[DIVISIONS.index(FINEST)]
        for rows in rows_by_label(y[placed]):
            rows = some_of(rows, ROWS_COMPARED)
            values = standard_ranks(features, placed[rows])
            wanted = max(wanted, _side_beyond_reach(points[rows], values, sides))
        points, side = _spread_positives(points, y[placed] > 0, sides[sides.index(wanted) :])
    blocks[placed] = _cells(points, side)
    return blocks, side


def _extent(points: Floats) -> float:
    """The map's longer side. A few stray points, such as (0, 0) for unknown, do not stretch it."""
    inner = np.ptp(np.quantile(points, [0.02, 0.98], axis=0), axis=0).max()
    whole = np.ptp(points, axis=0).max()
    return float(inner if whole > 2 * inner > 0 else whole) * (1 + 1e-9) or 1.0


def _side_beyond_reach(points: Floats, values: Floats, sides: list[float]) -> float:
    """The smallest side that is well beyond the distance at which rows are still alike."""
    distances, alike = cdist(points, points), sides[-1]
    for larger, side in reversed(list(pairwise(sides))):
        reach = side / BLOCK_IN_REACHES
        first, second = np.nonzero((reach / 2 < distances) & (distances <= 1.5 * reach))
        if len(first) >= 2 * FEWEST_PAIRS and values.shape[1]:
            step = 1 + len(first) // 5_000
            correlations = (values[first[::step]] * values[second[::step]]).mean(axis=0)
            if not has_faded(correlations[correlations >= np.quantile(correlations, 0.75)]):
                alike = larger
    return alike


def _spread_positives(points: Floats, positive: Bools, sides: list[float]) -> tuple[Floats, float]:
    """The points with each patch drawn together, and the first side that gives enough blocks."""
    if not positive.any():
        return points, sides[0]
    gathered = _gather_patches(points, positive)
    patches = len(np.unique(gathered[positive], axis=0))
    if patches >= FEWEST_PATCHES:
        points = gathered
    enough = min(ENOUGH_BLOCKS, max(0.75 * len(np.unique(points[positive], axis=0)), 2))
    spread = (side for side in sides if _cells(points[positive], side).max() + 1 >= enough)
    return points, next(spread, sides[-1])


def _gather_patches(points: Floats, positive: Bools) -> Floats:
    """Move the rows of a patch of positives, such as a polygon, to its centre: no edge cuts it."""
    extent = _extent(points[positive])
    cells = _cells(points, extent / PATCH_CELLS)
    occupied, first = np.unique(cells[positive], return_index=True)
    corners = np.floor(points[positive][first] * (PATCH_CELLS / extent))
    links = KDTree(corners).query_pairs(1.5, output_type="ndarray").T
    touching = sparse.coo_array((np.ones(links.shape[1]), tuple(links)), (len(corners),) * 2)
    patches = pd.DataFrame(corners).groupby(connected_components(touching, directed=False)[1])
    # Positives that run on across the map are no patch.
    is_small = (patches.transform("max") - patches.transform("min")).max(axis=1) < PATCH_CELLS / 3
    centres = np.full((cells.max() + 1, 2), np.nan)
    centres[occupied[is_small]] = (patches.transform("mean")[is_small] + 0.5) * extent / PATCH_CELLS
    return np.where(np.isnan(centres[cells]), points, centres[cells])


def _cells(points: Floats, side: float) -> Ints:
    column, row = np.floor(points / side).T
    return pd.factorize(column + 1j * row)[0]
