"""Where a raster's pixels lie, and how large they are on the ground."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rasterio.crs import CRS
from rasterio.transform import Affine
from rasterio.windows import Window
from scipy.interpolate import make_interp_spline

from occ_core.arrays import Floats, Ints
from occ_core.geo.projection import crs_name, in_degrees, project

TILE = 256  # the side of a written map's tiles, and the height of a block
BLOCK_VALUES = 12_000_000  # about 100 MB as floats
SAME_PLACE = 1e-3  # of a pixel; grids that differ by less differ only by rounding
# Below this distortion, as in UTM and national grids, a pixel has the area that any GIS gives it.
SLIGHT_DISTORTION = 0.01
EARTH_CENTRED = CRS.from_epsg(4978)


@dataclass(frozen=True)
class Grid:
    """A *place* is a column and a row with fractions: (0.5, 0.5) is the first pixel's centre."""

    crs: CRS | None
    transform: Affine
    width: int
    height: int

    @property
    def whole(self) -> Window:
        return Window(0, 0, self.width, self.height)

    def coordinates(self, places: Floats) -> Floats:
        return _apply(self.transform, places)

    def places(self, points: Floats, crs: CRS | None = None) -> Floats:
        """Of points in `crs`, by default the grid's own."""
        points = project(points, crs, self.crs)
        if self.crs and self.crs.is_geographic:
            # Some grids run from 0 to 360 degrees, or across the date line.
            middle = self.coordinates(np.array([[self.width / 2, self.height / 2]]))[0, 0]
            turns = np.round((points[:, 0] - middle) / 360) * (np.abs(points[:, 0]) <= 360)
            points = np.column_stack([points[:, 0] - 360 * turns, points[:, 1]])
        return _apply(~self.transform, points)

    def degrees(self, places: Floats) -> Floats:
        """Longitude and latitude."""
        return in_degrees(self.coordinates(places), self.crs)

    def holds(self, places: Floats) -> np.ndarray:
        return np.asarray(((places >= 0) & (places < (self.width, self.height))).all(axis=1))

    def window_in(self, other: "Grid") -> Window | None:
        """This grid as a part of another that has the same pixels, if it is one."""
        if self.crs and other.crs and self.crs != other.crs:
            return None
        corners = np.array([[0, 0], [self.width, 0], [0, self.height]], float)
        there = _apply(~other.transform, self.coordinates(corners))
        offset = np.round(there[0])
        if np.abs(there - corners - offset).max() > SAME_PLACE:
            return None
        if (offset < 0).any() or (offset + corners.max(axis=0) > (other.width, other.height)).any():
            return None
        return Window(int(offset[0]), int(offset[1]), self.width, self.height)

    def blocks(self, bands: int, side: int | None = None) -> list[Window]:
        """Windows that cover the grid. They are wide, since many files are stored row by row."""
        height = side or TILE
        width = side or TILE * max(1, BLOCK_VALUES // (TILE * TILE * max(bands, 4)))
        return [
            Window(left, top, min(width, self.width - left), min(height, self.height - top))
            for top in range(0, self.height, height)
            for left in range(0, self.width, width)
        ]

    def areas(self, rows: Ints, columns: Ints) -> Floats:
        """Hectares of each pixel in these rows × columns. Without a coordinate system, 1."""
        lattice = self._area_lattice
        if np.ptp(lattice) == 0:
            return np.broadcast_to(lattice[0, 0], (len(rows), len(columns)))
        for axis, wanted, size in [(0, rows, self.height), (1, columns, self.width)]:
            nodes = np.linspace(0, max(size - 1, 1), lattice.shape[axis])
            lattice = make_interp_spline(nodes, lattice, k=1, axis=axis)(wanted)
        return lattice

    @property
    def largest_area(self) -> float:
        return float(self._area_lattice.max())

    @property
    def typical_area(self) -> float:
        return float(np.median(self._area_lattice))

    @cached_property
    def _area_lattice(self) -> Floats:
        """The true area of evenly spaced pixels, from their corners' positions in space."""
        if self.crs is None:
            return np.ones((2, 2))
        # With 257 rows, interpolating errs by 0.002% on a grid from pole to pole.
        columns, rows = np.meshgrid(
            np.linspace(0, max(self.width - 1, 1), 9), np.linspace(0, max(self.height - 1, 1), 257)
        )
        first = np.column_stack([columns.ravel(), rows.ravel()])
        a, b, c, d = (self._in_space(first + step) for step in [(0, 0), (1, 0), (1, 1), (0, 1)])
        areas = np.linalg.norm(np.cross(c - a, d - b), axis=1).reshape(rows.shape) / 2 / 10_000
        known = areas[np.isfinite(areas)]
        if self.crs.is_projected:
            nominal = abs(self.transform.determinant) * self.crs.linear_units_factor[1] ** 2 / 1e4
            if (np.abs(known / nominal - 1) < SLIGHT_DISTORTION).all():
                return np.full((2, 2), nominal)
        return np.nan_to_num(areas, nan=np.median(known) if len(known) else 1.0)

    def _in_space(self, places: Floats) -> Floats:
        points = self.coordinates(places)
        if self.crs and self.crs.is_geographic:
            points[:, 1] = points[:, 1].clip(-90, 90)  # a pixel may be centred on the pole
        return project(np.column_stack([points, np.zeros(len(points))]), self.crs, EARTH_CENTRED)

    def describe(self) -> str:
        size = f"{self.width:,} × {self.height:,} pixels"
        if self.crs is None:
            return f"{size}, with no coordinate system"
        side = np.hypot(self.transform.a, self.transform.d)
        unit = "°" if self.crs.is_geographic else f" {self.crs.linear_units}".replace("metre", "m")
        return f"{size} of {side:.4g}{unit} in {crs_name(self.crs)}"


def _apply(matrix: Affine, points: Floats) -> Floats:
    x, y = points.T
    return np.column_stack(
        [matrix.a * x + matrix.b * y + matrix.c, matrix.d * x + matrix.e * y + matrix.f]
    )


def rows_and_columns(window: Window, step: int = 1) -> tuple[Ints, Ints]:
    return (
        np.arange(window.row_off, window.row_off + window.height, step),
        np.arange(window.col_off, window.col_off + window.width, step),
    )
