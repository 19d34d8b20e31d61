"""A small generated scene to try maps on: a lake, its wetlands, forest and fields."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from rasterio.io import MemoryFile
from rasterio.transform import from_origin
from scipy import ndimage

from occ_core.arrays import Floats, Ints
from occ_core.atomic import user_output
from occ_core.data.source import File
from occ_core.geo.source import MapInput, MapOptions, Raster

HEIGHT, WIDTH, PIXEL_METRES = 240, 320, 20
CRS_CODE, TRANSFORM = "EPSG:32633", from_origin(400_000, 5_900_000, PIXEL_METRES, PIXEL_METRES)
BANDS = ("blue", "green", "red", "nir", "swir")
# Made up to resemble each cover's reflectance in summer.
SPECTRA = {
    "water": (0.035, 0.045, 0.030, 0.020, 0.010),
    "wetland": (0.040, 0.068, 0.052, 0.235, 0.115),
    "forest": (0.025, 0.048, 0.030, 0.300, 0.135),
    "field": (0.065, 0.100, 0.095, 0.310, 0.250),
}
POLYGONS_PER_COVER, POLYGON_SIDE = 12, 4


@cache
def example_scene() -> MapInput:
    rng, cover = np.random.default_rng(1), true_cover()
    spectra = np.array(list(SPECTRA.values()))[cover].transpose(2, 0, 1)
    mixed = ndimage.gaussian_filter(spectra, (0, 0.7, 0.7))
    patches = np.array([_smooth_noise(rng, 5) for _ in BANDS])
    reflectance = mixed * (1 + 0.06 * patches + 0.07 * rng.normal(size=mixed.shape))
    stored = (10_000 * reflectance).clip(1).astype(np.uint16)
    stored[:, np.add.outer(np.arange(HEIGHT), np.arange(WIDTH)) < 40] = 0  # the swath's edge
    with MemoryFile() as memory:
        with memory.open(
            driver="GTiff",
            width=WIDTH,
            height=HEIGHT,
            count=len(BANDS),
            dtype="uint16",
            nodata=0,
            crs=CRS_CODE,
            transform=TRANSFORM,
        ) as file:
            file.write(stored)
            file.descriptions, file.scales = BANDS, [1e-4] * len(BANDS)
        raster = Raster("lakeside.tif", memory.read())
    shapes = File("lakeside.geojson", _polygons(np.where(stored[0] > 0, cover, -1), rng))
    return MapInput((raster,), (shapes,), MapOptions(label="cover", positive=("wetland",)))


def write_example_scene(folder: str | Path = ".") -> None:
    """Write `lakeside.tif` and `lakeside.geojson`, whose column `cover` marks the wetland."""
    example = example_scene()
    [raster], [shapes] = example.rasters, example.shapes
    for name, data in [(raster.name, raster.data), (shapes.name, shapes.data)]:
        with user_output(Path(folder, name)) as file:
            file.write(data or b"")


def true_cover() -> Ints:
    """Each pixel's place in `SPECTRA`."""
    rng = np.random.default_rng(0)
    height = _smooth_noise(rng, 16) + 0.25 * _smooth_noise(rng, 4)
    cover = np.digitize(height, np.quantile(height, [0.1, 0.24]))
    return np.where((cover == 2) & (_smooth_noise(rng, 9) > 0.1), 3, cover)


def _smooth_noise(rng: np.random.Generator, pixels: float) -> Floats:
    noise = ndimage.gaussian_filter(rng.normal(size=(HEIGHT, WIDTH)), pixels)
    return np.asarray(noise / noise.std())


def _polygons(cover: Ints, rng: np.random.Generator) -> bytes:
    """Squares that lie wholly in one cover, as someone would draw them."""
    features, half = [], POLYGON_SIDE // 2
    for code, name in enumerate(SPECTRA):
        inside = ndimage.binary_erosion(cover == code, np.ones((POLYGON_SIDE + 1,) * 2))
        for row, column in rng.choice(np.argwhere(inside), POLYGONS_PER_COVER, replace=False):
            x = TRANSFORM.c + PIXEL_METRES * (column + half * np.array([-1, 1, 1, -1, -1]))
            y = TRANSFORM.f - PIXEL_METRES * (row + half * np.array([1, 1, -1, -1, 1]))
            outline = {"type": "Polygon", "coordinates": [np.column_stack([x, y]).tolist()]}
            features.append({"type": "Feature", "properties": {"cover": name}, "geometry": outline})
    crs = {"type": "name", "properties": {"name": CRS_CODE}}
    return json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}).encode()
