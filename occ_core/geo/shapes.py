"""Reading points and polygons: GeoPackage, shapefile, GeoJSON, or a table with coordinates.

GDAL picks a driver by a file's contents, and some drivers open paths and URLs that the file names.
So it sees only files that begin as a GeoPackage or a shapefile does, alone in a new folder.
"""

import io
import json
import re
import sqlite3
import warnings
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyogrio
import shapely
from pyogrio.errors import DataLayerError, DataSourceError
from rasterio.crs import CRS
from shapely.errors import ShapelyError

from occ_core.data.source import File
from occ_core.data.wording import listed, quoted
from occ_core.errors import OccError
from occ_core.geo import limits
from occ_core.geo.point_tables import points_of
from occ_core.geo.projection import LONGITUDE_LATITUDE, crs_from_code, crs_from_file
from occ_core.geo.source import MapOptions

SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
GEOJSON = (".geojson", ".json")
TABLES = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".parquet")
OTHER_MAP_FORMATS = (".kml", ".kmz", ".gpx", ".gml", ".vrt", ".xml", ".tif", ".tiff", ".fgb")
_SHAPEFILE_START, _SQLITE_START = b"\0\0\x27\x0a", b"SQLite format 3\0"
# Views and virtual tables run when they are read, and some can open files. These cannot, or are
# old parts of the standard that GDAL does not read.
_PLAIN_SQL = re.compile(
    r"CREATE (TABLE|INDEX|UNIQUE INDEX|TRIGGER)\s"
    r"""|CREATE VIRTUAL TABLE ("[^"]+"|'[^']+'|\w+) USING rtree\s*\("""
    r"|CREATE VIEW (st_)?(spatial_ref_sys|geometry_columns)\s",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Shapes:
    name: str
    geometries: np.ndarray  # None for a record without coordinates
    attributes: pd.DataFrame
    crs: CRS | None
    notes: list[str] = field(default_factory=list)


class SeveralLayersError(OccError):
    def __init__(self, layers: list[str]) -> None:
        super().__init__(f"Say which layer holds your shapes: {listed(layers, 20)}.", "layer")
        self.layers = layers


def read_shapes(files: Sequence[File], options: MapOptions) -> Shapes:
    files = [part for file in files for part in _unzipped(file)]
    file = _main_file(files, options.layer)
    try:
        if _suffix(file) == ".shp":
            shapes = _read_shapefile(file, files)
        elif _suffix(file) == ".gpkg":
            shapes = _read_geopackage(file, options.layer)
        elif _suffix(file) in GEOJSON:
            shapes = _read_geojson(file)
        else:
            shapes = Shapes(file.name, *points_of(file.table(), options.coordinates))
    except (DataSourceError, DataLayerError, ShapelyError, sqlite3.Error, UnicodeError) as error:
        raise _damaged(file) from error
    limits.check_shapes(file.name, count=len(shapes.geometries))
    if not len(shapes.geometries):
        raise OccError(f"{quoted(file.name)} holds no shapes.")
    return replace(shapes, crs=crs_from_code(options.crs), notes=[]) if options.crs else shapes


def table_among(files: Sequence[File]) -> File | None:
    """The file that would be read as a table of points, if that is what these are."""
    parts = [part for file in files for part in _unzipped(file)]
    others = (*SHAPEFILE_PARTS, *GEOJSON, *OTHER_MAP_FORMATS, ".gpkg")
    return parts[0] if len(parts) == 1 and _suffix(parts[0]) not in others else None


def files_at(path: str | Path) -> list[Path]:
    """The file, followed by its other parts if it is a shapefile."""
    path = Path(path)
    if path.suffix.lower() != ".shp":
        return [path]
    spellings = [(suffix, suffix.upper()) for suffix in SHAPEFILE_PARTS[1:]]
    found = [[p for p in map(path.with_suffix, pair) if p.is_file()] for pair in spellings]
    return [path, *(paths[0] for paths in found if paths)]


def _suffix(file: File) -> str:
    return PurePosixPath(file.name).suffix.lower()


def _stem(file: File) -> str:
    return file.name.removesuffix(PurePosixPath(file.name).suffix)


def _damaged(file: File) -> OccError:
    return OccError(f"{quoted(file.name)} is damaged, or is not what its name says.")


def _unzipped(file: File) -> list[File]:
    if _suffix(file) != ".zip":
        return [file]
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            members = [
                member
                for member in archive.infolist()
                if member.filename.lower().endswith((*SHAPEFILE_PARTS, *GEOJSON, *TABLES, ".gpkg"))
                and not PurePosixPath(member.filename).name.startswith(".")  # left by macOS
            ]
            # A Darwin Core archive from GBIF holds its records beside other tables.
            members = [m for m in members if m.filename == "occurrence.txt"] or members
            limits.check_shapes(file.name, size=sum(member.file_size for member in members))
            if any(
                m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members
            ):
                raise _damaged(file)  # only deflate can be unpacked in bounded steps
            return [
                File(m.filename, archive.open(m).read(m.file_size), file.options) for m in members
            ]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise _damaged(file) from error


def _main_file(files: list[File], layer: str | None) -> File:
    whole = [file for file in files if _suffix(file) not in SHAPEFILE_PARTS[1:]]
    found = [file for file in whole if _suffix(file) in (".shp", ".gpkg")]
    found = found or [file for file in whole if _suffix(file) in GEOJSON] or whole
    if not found or _suffix(found[0]) in OTHER_MAP_FORMATS:
        raise OccError(
            "Give the positives as a GeoPackage, GeoJSON, a shapefile with its .shp file, or a "
            "table with coordinates."
        )
    return found[_layer_number([_stem(file) for file in found], layer)]


def _layer_number(layers: list[str], wanted: str | None) -> int:
    if len(layers) > 1 and wanted not in layers:
        raise SeveralLayersError(layers)
    return layers.index(wanted) if wanted in layers else 0


def _read_shapefile(file: File, files: list[File]) -> Shapes:
    parts = {_suffix(f): f.data for f in files if _stem(f).lower() == _stem(file).lower()}
    if missing := [suffix for suffix in (".shx", ".dbf") if suffix not in parts]:
        raise OccError(
            f"A shapefile is several files, and {quoted(file.name)} came without its "
            f"{' and '.join(missing)}. Give all its parts, with the .prj, or a zip of them."
        )
    if not file.data.startswith(_SHAPEFILE_START):
        raise _damaged(file)
    with TemporaryDirectory() as folder:
        for suffix in parts.keys() & SHAPEFILE_PARTS:
            Path(folder, f"shapes{suffix}").write_bytes(parts[suffix])
        return _read_with_gdal(Path(folder, "shapes.shp"), file.name, None)


def _read_geopackage(file: File, layer: str | None) -> Shapes:
    if not file.data.startswith(_SQLITE_START) or file.data[68:70] != b"GP":
        raise _damaged(file)
    with TemporaryDirectory() as folder:
        path = Path(folder, "shapes.gpkg")
        path.write_bytes(file.data)
        with closing(sqlite3.connect(path)) as database:
            schema = database.execute("SELECT sql FROM sqlite_master WHERE sql NOT NULL").fetchall()
        if not all(_PLAIN_SQL.match(str(sql)) for (sql,) in schema):
            raise OccError(
                f"{quoted(file.name)} holds views or virtual tables, which are not read. "
                "Export the layer to a new GeoPackage."
            )
        layers = [str(name) for name, geometry in pyogrio.list_layers(path) if geometry]
        if not layers:
            raise OccError(f"{quoted(file.name)} holds no shapes.")
        return _read_with_gdal(path, file.name, layers[_layer_number(layers, layer)])


def _read_with_gdal(path: Path, name: str, layer: str | None) -> Shapes:
    with warnings.catch_warnings(action="ignore"):  # of heights that are dropped, and the like
        about, _, geometries, columns = pyogrio.raw.read(
            path, layer=layer, force_2d=True, max_features=limits.MAX_SHAPES + 1
        )
    fields = dict(zip(about["fields"], columns, strict=True))
    attributes = pd.DataFrame(fields, index=range(len(geometries)))
    geometries = shapely.from_wkb(geometries, on_invalid="fix")
    return Shapes(name, geometries, attributes, crs_from_file(about["crs"], name))


def _read_geojson(file: File) -> Shapes:
    """Not by GDAL, which would fetch a coordinate system that is given as a link."""
    limits.check_shapes(file.name, size=len(file.data))
    try:
        content = json.loads(file.data)
        features = content.get("features", [content])
        limits.check_shapes(file.name, count=len(features))
        outlines = [feature.get("geometry", feature) for feature in features]
        geometries = shapely.from_geojson(
            np.array([outline and json.dumps(outline) for outline in outlines], object),
            on_invalid="ignore",
        )
        properties = [dict(feature.get("properties") or {}) for feature in features]
        stated = content.get("crs") and str(content["crs"]["properties"].get("name", "a link"))
    except OccError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise _damaged(file) from error
    attributes = pd.DataFrame(properties, index=range(len(features)))
    attributes = attributes.map(lambda v: str(v) if isinstance(v, list | dict) else v)
    crs = crs_from_code(stated) if stated else LONGITUDE_LATITUDE
    return Shapes(file.name, shapely.force_2d(geometries), attributes, crs)
