"""Which tiles of a web map cover a window, and where each lies on the grid."""

import numpy as np
from rasterio.crs import CRS
from rasterio.windows import Window

from occ_core.arrays import State
from occ_core.geo.grid import Grid
from occ_core.geo.projection import LONGITUDE_LATITUDE, project

WEB_MERCATOR = CRS.from_epsg(3857)
WORLD = 40_075_016.686  # its side, in metres
NORTHERNMOST, DEEPEST_ZOOM = 85.05, 19
TILES_ACROSS = 4  # about as many as fill a page
PIECES = 4  # a tile is drawn in this many pieces each way, so that it can bend with the grid


def tiles_for(grid: Grid, window: Window) -> list[State]:
    """Each tile's `z`, `x` and `y`, and as `corners` the places of its pieces, row by row."""
    shares = _lattice(8) * (window.width, window.height) + (window.col_off, window.row_off)
    degrees = grid.degrees(shares).clip((-180, -NORTHERNMOST), (180, NORTHERNMOST))
    seen = project(degrees, LONGITUDE_LATITUDE, WEB_MERCATOR) / (WORLD, -WORLD) + 0.5
    seen = seen[np.isfinite(seen).all(axis=1)]
    if not len(seen):
        return []
    extent = max(float(np.ptp(seen, axis=0).max()), 1e-9)
    zoom = int(np.clip(np.log2(TILES_ACROSS / extent).round(), 0, DEEPEST_ZOOM))
    numbers = (seen * 2**zoom).astype(int).clip(0, 2**zoom - 1)
    (left, top), (right, bottom) = numbers.min(axis=0).tolist(), numbers.max(axis=0).tolist()
    tiles = []
    for x in range(left, right + 1):
        for y in range(top, bottom + 1):
            metres = ((_lattice(PIECES) + np.array([x, y])) / 2**zoom - 0.5) * (WORLD, -WORLD)
            places = grid.places(metres, WEB_MERCATOR)
            if np.isfinite(places).all():
                tiles.append({"z": zoom, "x": x, "y": y, "corners": places.tolist()})
    return tiles


def _lattice(pieces: int) -> np.ndarray:
    across, down = np.meshgrid(*[np.linspace(0, 1, pieces + 1)] * 2)
    return np.column_stack([across.ravel(), down.ravel()])
