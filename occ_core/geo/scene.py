"""Several rasters as one stack of named bands on one grid."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Self

import numpy as np
from rasterio.windows import Window

from occ_core.arrays import Floats
from occ_core.data.names import match_columns, unique_names
from occ_core.data.wording import counted, listed, quoted
from occ_core.errors import OccError
from occ_core.geo import limits
from occ_core.geo.grid import Grid, rows_and_columns
from occ_core.geo.rasters import Band, Layer
from occ_core.geo.source import LABEL, SHAPE, Raster, X, Y


@dataclass(frozen=True, eq=False)
class Scene:
    grid: Grid
    bands: dict[str, tuple[Layer, Band]]
    notes: list[str]
    nodata: tuple[float, ...] = ()  # besides what the files declare

    @classmethod
    def of(cls, rasters: Sequence[Raster], nodata: Sequence[float] = ()) -> Self:
        """Reads the headers only."""
        if not rasters:
            raise OccError("Give at least one GeoTIFF.", "rasters")
        limits.check_raster("The scene", 1, 1, len(rasters))
        layers = [Layer.of(raster) for raster in rasters]
        grid = _finest(layers)
        bands = [(layer, band) for layer in layers for band in layer.bands]
        limits.check_raster("The scene", grid.width, grid.height, len(bands))
        named = dict(zip(_names(bands), bands, strict=True))
        return cls(grid, named, _notes(layers, grid), tuple(nodata))

    @property
    def names(self) -> list[str]:
        return list(self.bands)

    def find(self, names: Sequence[str], setting: str) -> list[str]:
        """These bands as the scene spells them."""
        found = match_columns(names, self.names)
        if missing := [name for name in names if name not in found]:
            raise OccError(
                f"There is no band {listed(missing)}. The scene has {listed(self.names, 20)}.",
                setting,
            )
        return [found[name] for name in names]

    def renamed(self, bands: dict[str, str]) -> Self:
        """Only the bands that are values of `bands`, each named by its key."""
        return replace(self, bands={new: self.bands[old] for new, old in bands.items()})

    def read(self, window: Window) -> Floats:
        """Bands × rows × columns, with NaN for no data."""
        values = np.empty((len(self.bands), window.height, window.width))
        bands = list(self.bands.values())
        for layer in {id(layer): layer for layer, _ in bands}.values():
            places = [place for place, (owner, _) in enumerate(bands) if owner is layer]
            values[places] = layer.read([bands[p][1].number for p in places], self.grid, window)
        for code in self.nodata:
            values[(values == code) | (values == np.float32(code))] = np.nan
        return values

    def read_every(self, step: int, window: Window) -> Floats:
        """Every `step`-th row and column of a window of any size."""
        rows, columns = rows_and_columns(window, step)
        values = np.empty((len(self.bands), len(rows), len(columns)))
        for block in self.grid.blocks(len(self.bands)):
            down = slice(*rows.searchsorted(block.toranges()[0]))
            across = slice(*columns.searchsorted(block.toranges()[1]))
            if len(rows[down]) and len(columns[across]):
                spans = [
                    (int(part[0]), int(part[-1]) + 1) for part in (rows[down], columns[across])
                ]
                values[:, down, across] = self.read(Window.from_slices(*spans))[:, ::step, ::step]
        return values


def _finest(layers: list[Layer]) -> Grid:
    """Of equally fine grids the smallest, since only pixels that all layers cover are used."""
    placed = [layer.grid for layer in layers if layer.grid.crs]
    grids = list(dict.fromkeys(placed or [layer.grid for layer in layers]))
    if len(grids) > 1:
        sizes = [_pixel_size(grid, grids[0]) for grid in grids]
        grids = [g for g, size in zip(grids, sizes, strict=True) if size <= min(sizes) * 1.001]
    finest = min(grids, key=lambda grid: grid.width * grid.height)
    for layer in layers:
        if placed and not layer.grid.crs and not finest.window_in(layer.grid):
            raise OccError(
                f"{quoted(layer.raster.name)} has no coordinate system and lies on another grid "
                "than the other layers. Assign its coordinate system in a GIS."
            )
    return finest


def _pixel_size(grid: Grid, first: Grid) -> float:
    """Grids of one coordinate system are compared in its units, and others on the ground."""
    if grid.crs == first.crs:
        return float(abs(grid.transform.determinant / first.transform.determinant))
    return grid.typical_area / first.typical_area


def _names(bands: list[tuple[Layer, Band]]) -> list[str]:
    """A band's description if it has one of its own, or else its file's name and its number."""
    uses = Counter(band.description for _, band in bands)
    names = []
    for layer, band in bands:
        stem = PurePath(layer.raster.name).stem
        if band.description and uses[band.description] == 1:
            names.append(band.description)
        else:
            many = len(layer.bands) > 1
            names.append(f"{stem}_{band.description or band.number}" if many else stem)
    taken = [X, Y, LABEL, SHAPE]
    return unique_names([*taken, *names])[len(taken) :]


def _notes(layers: list[Layer], grid: Grid) -> list[str]:
    bands = counted(sum(len(layer.bands) for layer in layers), "band")
    notes = [f"The scene has {bands} on {grid.describe()}."]
    if moved := [layer.raster.name for layer in layers if not grid.window_in(layer.grid)]:
        notes.append(
            f"Aligned to the finest grid: {listed(moved)}. Each pixel takes the value of the cell "
            "that it lies in; nothing is interpolated."
        )
    elif wider := [
        layer.raster.name
        for layer in layers
        if (layer.grid.width, layer.grid.height) != (grid.width, grid.height)
    ]:
        notes.append(f"Aligned by cropping to the smallest layer: {listed(wider)}.")
    if grid.crs and (bare := [layer.raster.name for layer in layers if not layer.grid.crs]):
        notes.append(f"Taken to share the other layers' coordinate system: {listed(bare)}.")
    if scaled := [layer.raster.name for layer in layers if layer.is_scaled]:
        notes.append(f"Applied the scale and offset stored in {listed(scaled)}.")
    return notes
