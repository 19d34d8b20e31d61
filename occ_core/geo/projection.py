"""Coordinate systems. GDAL would also take a path or a URL for one, so texts are vetted here."""

import re

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.crs import CRS
from rasterio.errors import CRSError
from rasterio.warp import transform

from occ_core.arrays import Floats
from occ_core.data.wording import quoted
from occ_core.errors import OccError

LONGITUDE_LATITUDE = CRS.from_epsg(4326)

_CODE = re.compile(r"(?:(?:urn:ogc:def:crs:)?(EPSG|ESRI):(?:[\d.]*:)?)?(\d{4,6})", re.IGNORECASE)
# A definition may name files of datum shifts. Bare names are looked up among PROJ's own.
_NAMES_A_PATH = re.compile(
    r"""(?:grids|init|file|model)\s*=\s*(?:"[^"]*|[^\s"]*)[/\\]"""
    r"""|(?:PARAMETERFILE|PROJ4_GRIDS|GEOIDMODEL)[^\])]*[/\\]""",
    re.IGNORECASE,
)


def crs_from_code(text: str) -> CRS:
    """From 'EPSG:32633', '32633' or GeoJSON's way to write these."""
    if text.upper().endswith("CRS84"):
        return LONGITUDE_LATITUDE
    unknown = OccError(
        f"{quoted(text)} is not a known coordinate system. Give a code such as EPSG:4326.", "crs"
    )
    if not (code := _CODE.fullmatch(text.strip())):
        raise unknown
    try:
        with rasterio.Env():
            return CRS.from_authority((code[1] or "EPSG").upper(), code[2])
    except CRSError as error:
        raise unknown from error


def crs_from_file(text: str | None, name: str) -> CRS | None:
    """From the code or the WKT that a file states. None if it is tied to no place on earth."""
    if not text:
        return None
    if _NAMES_A_PATH.search(text):
        raise OccError(f"The coordinate system of {quoted(name)} refers to another file.")
    crs = crs_from_code(text) if _CODE.fullmatch(text) else CRS.from_wkt(text)
    return crs if crs.is_geographic or crs.is_projected else None


def crs_name(crs: CRS) -> str:
    code = crs.to_epsg()
    return f"EPSG:{code}" if code else quoted(crs.to_wkt().split('"')[1])


def project(points: Floats, source: CRS | None, target: CRS | None) -> Floats:
    """Rows of x, y (and z) in another system. NaN where the point has no place in it."""
    if source is None or target is None or source == target:
        return points
    usable = np.isfinite(points).all(axis=1)
    if source.is_geographic:
        usable &= (np.abs(points[:, 1]) <= 90) & (np.abs(points[:, 0]) <= 540)
    projected = np.full(points.shape, np.nan)
    with rasterio.Env():
        projected[usable] = _project_or_split(points[usable], source, target)
    return np.where(np.isfinite(projected), projected, np.nan)


def in_degrees(points: Floats, crs: CRS | None) -> Floats:
    """Longitude, from -180 to 180, and latitude."""
    longitude, latitude = project(points, crs, LONGITUDE_LATITUDE).T
    return np.column_stack([np.where(longitude > 180, longitude - 360, longitude), latitude])


def _project_or_split(points: Floats, source: CRS, target: CRS) -> Floats:
    """One impossible point fails the whole call, so it is found by halving."""
    try:
        return np.column_stack(transform(source, target, *points.T))
    except CPLE_BaseError:
        if len(points) == 1:
            return np.full(points.shape, np.nan)
        return np.vstack([_project_or_split(p, source, target) for p in np.array_split(points, 2)])
