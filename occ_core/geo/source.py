"""What the user gave for a map: rasters, shapes, and what the shapes mean."""

import hashlib
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Literal, Self

from occ_core.arrays import State
from occ_core.data.dataset import Dataset
from occ_core.data.options import ReadOptions, with_tuples
from occ_core.data.source import File, Source
from occ_core.data.wording import quoted
from occ_core.errors import OccError

RASTER_SUFFIXES = (".tif", ".tiff", ".gtif", ".geotiff")
POINT_FORMATS = {".gpkg": "GPKG", ".geojson": "GeoJSON", ".gpx": "GPX"}  # with their drivers
COPIED_BYTES = 20 * 2**20  # a scene up to this size is kept with its analysis
# The columns of the pixel table, beside one for each band.
X, Y, LABEL, SHAPE = "x", "y", "label", "shape"


@dataclass(frozen=True)
class Raster:
    """A GeoTIFF: its bytes, or its place on this computer. With neither, only its name is known."""

    name: str
    data: bytes | None = field(default=None, repr=False)
    path: str | None = None
    fingerprint: str = ""  # of the file at `path`, to notice that it was replaced

    def __post_init__(self) -> None:
        if not isinstance(self.data, bytes | None):
            raise OccError("A file's contents must be bytes.")

    @classmethod
    def from_path(cls, path: str | Path) -> Self:
        return cls(Path(path).name, None, str(Path(path).resolve()), _fingerprint(Path(path)))

    def check_present(self) -> None:
        if self.data is not None:
            return
        if self.path is None:
            raise OccError(f"{quoted(self.name)} was not exported with this analysis.")
        if _fingerprint(Path(self.path)) != self.fingerprint:
            raise OccError(f"{quoted(self.name)} has changed since its pixels were sampled.")


def _fingerprint(path: Path) -> str:
    """A hash of the size and of 64 evenly spaced pieces, which is quick for any file."""
    try:
        if not path.is_file():
            raise OccError(f"There is no file '{path}'.")
        size = path.stat().st_size
        digest = hashlib.sha256(str(size).encode())
        with path.open("rb") as file:
            for piece in range(64):
                file.seek(size * piece // 64)
                digest.update(file.read(4096))
    except (OSError, UnicodeError) as error:
        raise OccError(f"{quoted(path.name)} cannot be opened: {error}.") from error
    return digest.hexdigest()


@dataclass(frozen=True)
class MapOptions:
    """What the user says about the shapes and the bands. The rest is inferred where obvious."""

    label: str | None = None  # the shapes' column that holds the next three kinds of value
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    area: tuple[str, ...] = ()  # polygons that bound the area of interest
    positives_only: bool = False  # every shape is a positive
    background: Literal["area", "records"] = "area"  # where the unlabeled pixels come from
    layer: str | None = None  # of a file that holds several
    coordinates: tuple[str, str] | None = None  # of a table: the columns of x and y
    crs: str | None = None  # of the shapes, as an EPSG code
    categorical: tuple[str, ...] | None = None  # bands that hold codes; None: detected
    ignore: tuple[str, ...] = ()  # bands to leave out
    nodata: float | None = None  # one more value that means no data, in any band
    block_size: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.background not in ("area", "records"):
            raise OccError("The background must be 'area' or 'records'.", "background")
        if self.positives_only and (self.label or self.positive):
            raise OccError("If every shape is a positive, there is no label or positive value.")


@dataclass(frozen=True)
class MapInput:
    rasters: tuple[Raster, ...]
    shapes: tuple[File, ...]  # one file, or the parts of a shapefile
    options: MapOptions = field(default_factory=MapOptions)


@dataclass(frozen=True, kw_only=True)
class MapSource(Source):
    """Pixels sampled from a scene. `file` is their table, so the analysis needs no raster."""

    given: MapInput
    notes: tuple[str, ...]
    pixels: int  # with data, inside the area of interest
    hectares: float | None  # of those pixels; None without a coordinate system
    crs: str | None  # of the columns x and y, as WKT

    @property
    def name(self) -> str:
        chosen = ", ".join(self.given.options.positive)
        return f"{chosen} in {self.given.rasters[0].name}" if chosen else self.given.shapes[0].name

    @property
    def samples_area(self) -> bool:
        """Whether the unlabeled rows are a fair sample of the area, and so can measure it."""
        return self.given.options.background == "area"

    def dataset(self) -> Dataset:
        dataset = super().dataset()
        # The user never gave the columns that we added, so notes on those would only puzzle.
        notes = [n for n in dataset.notes if quoted(LABEL) not in n and quoted(X) not in n]
        if self.roles.group and dataset.groups is not None:
            groups = len(set(dataset.groups[dataset.y > 0].tolist()))
            kept = f"Folds keep each polygon's pixels together: {groups:,} groups of positives."
            dataset = replace(dataset, fold_note=kept)
        return replace(dataset, notes=[*self.notes, *notes])

    def with_small_scene(self) -> Self:
        """With a copy of the scene if it is small, so that the analysis is whole without it."""
        paths = [Path(raster.path) for raster in self.given.rasters if raster.path]
        beside = [p.with_suffix(end) for p in paths for end in (".tfw", ".wld", ".tif.aux.xml")]
        if any(map(Path.exists, beside)) or sum(p.stat().st_size for p in paths) > COPIED_BYTES:
            return self  # GDAL finds side files only on a disk
        rasters = tuple(
            Raster(raster.name, Path(raster.path).read_bytes()) if raster.path else raster
            for raster in self.given.rasters
        )
        return replace(self, given=replace(self.given, rasters=rasters))

    def without_paths(self) -> Self:
        """For leaving or entering this computer: a path means nothing elsewhere, and one that
        comes from elsewhere must never be opened."""
        rasters = tuple(Raster(raster.name, raster.data) for raster in self.given.rasters)
        return replace(self, given=replace(self.given, rasters=rasters))

    def state(self) -> State:
        return asdict(self)

    @classmethod
    def from_state(cls, state: State) -> Self:
        table, given = Source.from_state(state), state["given"]
        shapes = [
            File(str(part["name"]), part["data"], ReadOptions.from_dict(part["options"]))
            for part in given["shapes"]
        ]
        rasters = [Raster(**raster) for raster in given["rasters"]]
        if not (rasters and shapes):
            raise OccError("This analysis has lost its rasters or its shapes.")
        options = MapOptions(**with_tuples(given["options"]))
        return cls(
            table.file,
            roles=table.roles,
            given=MapInput(tuple(rasters), tuple(shapes), options),
            notes=tuple(map(str, state["notes"])),
            crs=state["crs"] and str(state["crs"]),
            pixels=int(state["pixels"]),
            hectares=None if state["hectares"] is None else float(state["hectares"]),
        )


def source_from(state: State) -> Source:
    """A stored source of either kind."""
    return (MapSource if "given" in state else Source).from_state(state)


def portable(source: Source) -> Source:
    return source.without_paths() if isinstance(source, MapSource) else source


def is_raster_name(name: str) -> bool:
    return name.lower().endswith(RASTER_SUFFIXES)


def is_points_name(name: str) -> bool:
    return Path(name).suffix.lower() in POINT_FORMATS
