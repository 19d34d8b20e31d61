"""Small rasters and shapes, written by the libraries that users' programs also use."""

import numpy as np
import pyogrio
import rasterio
import shapely
from rasterio.transform import from_origin
from rasterio.warp import transform

UTM = "EPSG:32633"
WEST, NORTH = 500_000, 5_000_000


def write_raster(path, values, *, pixel=10, west=WEST, north=NORTH, crs=UTM, **more):
    values = np.asarray(values).reshape(-1, *np.shape(values)[-2:])
    afterwards = {
        key: more.pop(key) for key in ("descriptions", "scales", "offsets") if key in more
    }
    count, height, width = values.shape
    place = {"crs": crs, "transform": from_origin(west, north, pixel, pixel)}
    with rasterio.open(
        path, "w", "GTiff", width, height, count, dtype=values.dtype, **place, **more
    ) as file:
        file.write(values)
        for key, value in afterwards.items():
            setattr(file, key, value)
    return path


def write_shapes(path, geometries, crs=UTM, layer=None, **columns):
    values = [np.array(column, object) for column in columns.values()]
    kind = "Unknown" if path.suffix != ".shp" else geometries[0].geom_type
    pyogrio.raw.write(
        path,
        shapely.to_wkb(geometries),
        values,
        [*columns],
        layer=layer,
        crs=crs,
        geometry_type=kind,
    )
    return path


def centre(column, row):
    return shapely.Point(WEST + 10 * column + 5, NORTH - 10 * row - 5)


def square(column, row, side):
    left, top = WEST + 10 * column, NORTH - 10 * row
    return shapely.box(left, top - 10 * side, left + 10 * side, top)


def in_degrees(geometries):
    return shapely.transform(
        geometries, lambda points: np.column_stack(transform(UTM, "EPSG:4326", *points.T))
    )


def numbered(height=40, width=50):
    """Each pixel holds 100 × its row + its column."""
    return np.add.outer(100 * np.arange(height), np.arange(width)).astype(np.float32)
