"""Rows as points for a GIS or a GPS, and back from the GIS as a table."""

import io
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyogrio
import shapely
from rasterio.crs import CRS

from occ_core.arrays import Floats
from occ_core.atomic import user_output
from occ_core.data.source import File
from occ_core.errors import OccError
from occ_core.geo.projection import LONGITUDE_LATITUDE, in_degrees
from occ_core.geo.shapes import read_shapes
from occ_core.geo.source import POINT_FORMATS, MapOptions


def write_points(path: Path, table: pd.DataFrame, points: Floats, crs: CRS | None) -> None:
    """In the format of the path's ending. A GPS gets only the first column, as a name."""
    driver = POINT_FORMATS[path.suffix.lower()]
    if driver != "GPKG":  # the other two formats hold only longitude and latitude
        if crs is None:
            raise OccError(f"{driver} needs to know the coordinate system. Save as GeoPackage.")
        points, crs = in_degrees(points, crs), LONGITUDE_LATITUDE
    known = np.asarray(np.isfinite(points).all(axis=1))
    geometries = shapely.to_wkb(shapely.points(points))
    geometries[~known] = None
    if driver == "GPX":
        table, geometries = (
            pd.DataFrame({"name": table.iloc[known, 0].astype(str)}),
            geometries[known],
        )
    columns = [
        c.to_numpy() if c.dtype.kind in "iuf" else c.to_numpy(object) for _, c in table.items()
    ]
    with warnings.catch_warnings(action="ignore"):  # of a missing coordinate system
        pyogrio.raw.write(
            written := io.BytesIO(),
            geometries,
            columns,
            table.columns,
            layer="checks",
            driver=driver,
            geometry_type="Point",
            crs=crs and crs.to_wkt(),
        )
    with user_output(path) as file:
        file.write(written.getvalue())


def attributes_as_table(file: File) -> File:
    if file.name.lower().endswith(".gpx"):
        raise OccError("A GPX file holds no answers. Write them in the round's spreadsheet.")
    attributes = read_shapes([file], MapOptions()).attributes
    return File(file.name + ".csv", attributes.to_csv(index=False).encode())
