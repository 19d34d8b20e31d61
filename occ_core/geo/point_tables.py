"""A table's rows as points."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import shapely
from rasterio.crs import CRS

from occ_core.data.dataset import Dataset
from occ_core.data.frames import kind_of, numbers_of
from occ_core.data.gaps import with_gaps
from occ_core.data.names import find_columns, words_of
from occ_core.data.table import Table
from occ_core.data.wording import listed, quoted
from occ_core.errors import OccError
from occ_core.geo.projection import LONGITUDE_LATITUDE

# The words that name a coordinate, likeliest first.
LONGITUDES = ("longitude", "lon", "long", "lng", "decimallongitude", "ddlon", "ddlong")
LATITUDES = ("latitude", "lat", "decimallatitude", "ddlat")
EASTINGS = ("x", "easting", "east", "xcoord", "utme", "utmx")
NORTHINGS = ("y", "northing", "north", "ycoord", "utmn", "utmy")


class NoCoordinatesError(OccError):
    def __init__(self, table: Table) -> None:
        self.columns = table.frame.columns.tolist()
        super().__init__(
            f"Say which columns of {quoted(table.name)} hold x and y, or longitude and latitude. "
            f"It has {listed(self.columns, 20)}.",
            "coordinates",
        )


def points_of(
    table: Table, coordinates: tuple[str, str] | None
) -> tuple[np.ndarray, pd.DataFrame, CRS | None, list[str]]:
    """The points, the other columns, the coordinate system if the names tell it, and notes."""
    frame = table.frame
    names = find_columns(coordinates or _coordinate_columns(table), frame.columns.tolist())
    for name in names:
        if kind_of(frame[name].dtype) != "number" and frame[name].notna().any():
            cause = table.doubts.get(name, f"Column {quoted(name)} holds text.")
            raise OccError(f"{cause} Coordinates must be plain numbers, such as -65.38.")
    if names[0] == names[1]:
        raise OccError("x and y must be two different columns.", "coordinates")
    values = with_gaps(numbers_of(frame[names]))
    points = shapely.points(values)
    points[np.isnan(values).any(axis=1)] = None
    if not are_degrees(names):
        return points, frame.drop(columns=names), None, []
    note = f"Read {listed(names)} as longitude and latitude (WGS 84)."
    return points, frame.drop(columns=names), LONGITUDE_LATITUDE, [note]


def are_degrees(names: Sequence[str]) -> bool:
    """Whether both columns are named as longitude and latitude are."""
    return bool(names) and all(_named([name], LONGITUDES + LATITUDES) for name in names)


def crs_of_rows(dataset: Dataset) -> CRS | None:
    """Longitude and latitude, if a table's coordinates are named so and could be degrees."""
    assert dataset.coordinates is not None
    could_be = not (np.abs(dataset.coordinates[:, 1]) > 90).any()
    is_named = are_degrees(dataset.roles.coordinates or ())
    return LONGITUDE_LATITUDE if is_named and could_be else None


def _coordinate_columns(table: Table) -> tuple[str, str]:
    columns = table.frame.columns.tolist()
    for across, up in [(LONGITUDES, LATITUDES), (EASTINGS, NORTHINGS)]:
        x, y = _named(columns, across), _named(columns, up)
        if len(x) == len(y) == 1:
            return x[0], y[0]
    raise NoCoordinatesError(table)


def _named(columns: list[str], words: tuple[str, ...]) -> list[str]:
    """The columns that have one of the words as their name, or failing that within it."""
    exact = [name for name in columns if "".join(words_of(name)) in words]
    return exact or [name for name in columns if set(words_of(name)) & set(words)]
