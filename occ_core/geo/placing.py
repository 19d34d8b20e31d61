"""Putting shapes on a grid, and saying why they miss it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from rasterio.crs import CRS
from rasterio.features import rasterize
from rasterio.transform import Affine
from rasterio.windows import Window

from occ_core.arrays import Bools, Floats, Ints
from occ_core.data.wording import quoted
from occ_core.errors import OccError
from occ_core.geo.grid import Grid
from occ_core.geo.projection import LONGITUDE_LATITUDE, crs_name
from occ_core.geo.shapes import Shapes

# A straight edge bends in another projection, so it is cut into about this many pieces first.
EDGE_PIECES = 32


@dataclass(frozen=True, eq=False)
class Outlines:
    """Polygons and lines, in columns and rows of a grid."""

    geometries: np.ndarray
    numbers: Ints  # of their records, from 0

    @cached_property
    def _bounds(self) -> Floats:
        return np.asarray(shapely.bounds(self.geometries)).reshape(-1, 4)

    def burn(self, window: Window, step: int = 1) -> Ints:
        """For every `step`-th pixel, the number of the record that holds its centre, or -1."""
        (top, bottom), (left, right) = window.toranges()
        shape = len(range(top, bottom, step)), len(range(left, right, step))
        low, high = self._bounds[:, :2], self._bounds[:, 2:]
        near = ((low <= (right, bottom)) & (high >= (left, top))).all(axis=1)
        if not near.any():
            return np.full(shape, -1, np.int32)
        shift = (1 - step) / 2
        return np.asarray(
            rasterize(
                zip(self.geometries[near], self.numbers[near].tolist(), strict=True),
                shape,
                fill=-1,
                transform=Affine(step, 0, left + shift, 0, step, top + shift),
                dtype="int32",
            )
        )


@dataclass(frozen=True, eq=False)
class Placed:
    """Some of the records on a grid. A multi-point counts as its points."""

    outlines: Outlines
    pixels: Ints  # column and row of each point, and of a spot inside each outline
    numbers: Ints  # the record of each of `pixels`
    is_point: Bools  # for each of `pixels`
    missed: dict[str, int]  # how many were left out, by the reason

    @classmethod
    def of(cls, shapes: Shapes, chosen: Bools, grid: Grid) -> Self:
        geometries = shapes.geometries[chosen]
        blank = shapely.is_missing(geometries) | shapely.is_empty(geometries)
        parts, owners = shapely.get_parts(geometries[~blank], return_index=True)
        filled = ~shapely.is_empty(parts)
        parts, numbers = parts[filled], np.flatnonzero(chosen)[~blank][owners[filled]]
        is_point = shapely.get_dimensions(parts) == 0
        # Databases write 0, 0 for an unknown position.
        at_zero = is_point & (np.asarray(shapely.bounds(parts)) == 0).all(axis=1)

        placed = _on_grid(parts, shapes.crs, grid)
        frame = shapely.box(0, 0, grid.width, grid.height)
        placed[~is_point] = shapely.intersection(shapely.make_valid(placed[~is_point]), frame)
        spots = np.asarray(shapely.bounds(shapely.point_on_surface(placed)))[:, :2]
        used = grid.holds(spots) & ~at_zero
        outside = (is_point & ~used & ~at_zero).sum()
        outside += len(np.setdiff1d(numbers[~is_point], numbers[used]))
        missed = {
            "without coordinates": int(blank.sum()),
            "at 0, 0": int(at_zero.sum()),
            "outside the scene": int(outside),
        }
        outlines = Outlines(placed[used & ~is_point], numbers[used & ~is_point])
        return cls(outlines, spots[used].astype(np.int64), numbers[used], is_point[used], missed)


def _on_grid(parts: np.ndarray, crs: CRS | None, grid: Grid) -> np.ndarray:
    """None for a part with a corner that has no place in the grid's coordinate system."""
    bounds = np.asarray(shapely.bounds(parts))
    size = (bounds[:, 2:] - bounds[:, :2]).max(axis=1, initial=0)
    parts = parts.copy()
    if crs and grid.crs and crs != grid.crs:
        long = np.isfinite(size) & (size > 0)
        parts[long] = shapely.segmentize(parts[long], size[long] / EDGE_PIECES)
    corners, owners = shapely.get_coordinates(parts, return_index=True)
    places = grid.places(corners, crs)
    impossible = np.asarray(~np.isfinite(places).all(axis=1))
    parts = shapely.set_coordinates(parts, np.where(impossible[:, None], 0, places))
    parts[owners[impossible]] = None
    return parts


def why_all_miss(shapes: Shapes, chosen: Bools, grid: Grid) -> OccError:
    """The likely cause, found by trying the usual mistakes in reverse."""
    points = shapely.get_coordinates(shapes.geometries[chosen])
    points = points[points.any(axis=1)]
    start = f"None of the positives in {quoted(shapes.name)} lies on the scene."
    if not len(points):
        return OccError(f"{start} Their coordinates are all missing, or 0, 0.")
    points = points[:: 1 + len(points) // 500]

    def fit(tried: Floats, crs: CRS | None) -> bool:
        return bool(grid.holds(grid.places(tried, crs)).mean() > 0.25)

    if fit(points[:, ::-1], shapes.crs):
        cause = "Their axes seem to be swapped: x (longitude) must come before y (latitude)."
        return OccError(f"{start} {cause}", "coordinates")
    if grid.crs is None:
        return OccError(f"{start} The rasters have no coordinate system (CRS): assign it in a GIS.")
    stated = (
        f"They are read as {crs_name(shapes.crs)}"
        if shapes.crs
        else "Their coordinate system (CRS) is missing"
    )
    for crs in (LONGITUDE_LATITUDE, grid.crs):
        for tried, swapped in [(points, ""), (points[:, ::-1], ", with x and y swapped")]:
            if fit(tried, crs):
                cause = f"{stated}, but they would fit as {crs_name(crs)}{swapped}."
                return OccError(f"{start} {cause}", "crs")
    if any(fit(points * signs, shapes.crs) for signs in [(-1, 1), (1, -1), (-1, -1)]):
        return OccError(f"{start} A minus sign seems to be lost: west and south are negative.")
    (x, y), middle = np.median(points, axis=0), np.array([[grid.width / 2, grid.height / 2]])
    scene_x, scene_y = grid.coordinates(middle)[0]
    return OccError(
        f"{start} {stated}, and they lie around {x:.7g}, {y:.7g}. The scene lies around "
        f"{scene_x:.7g}, {scene_y:.7g} in {crs_name(grid.crs)}. Either they are of another place, "
        "or they need another coordinate system.",
        "crs",
    )
