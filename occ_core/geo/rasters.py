"""Opening one GeoTIFF, and nothing else: other formats can point GDAL to any path or URL."""

import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.enums import ColorInterp, Interleaving, MaskFlags, Resampling
from rasterio.errors import CRSError, NotGeoreferencedWarning, RasterioError
from rasterio.io import DatasetReader, MemoryFile
from rasterio.vrt import WarpedVRT
from rasterio.windows import Window

from occ_core.arrays import Floats
from occ_core.data.gaps import HUGE
from occ_core.data.wording import quoted
from occ_core.errors import OccError
from occ_core.geo import limits
from occ_core.geo.grid import Grid
from occ_core.geo.projection import crs_from_file
from occ_core.geo.source import Raster

# GDAL's default cache is 5% of the computer's memory, and we read each block once.
GDAL_CACHE_BYTES = 128 * 2**20
# These mean no data in a file that forgot to say so.
USUAL_NO_DATA = [-9999, -32767, -32768, -99999, -2147483647, -2147483648]
# Descriptions that programs write when a band has no name.
_NO_NAME = re.compile(r"((band|layer|lyr)[ _.]?\d*)?", re.IGNORECASE)

# We say so ourselves, in the notes.
warnings.filterwarnings("ignore", category=NotGeoreferencedWarning)


@dataclass(frozen=True)
class Band:
    number: int  # in its file, from 1
    description: str
    colour: str  # "red", "palette", "undefined", ...
    whole_numbers: bool


@dataclass(frozen=True)
class Layer:
    """A raster whose header has been read."""

    raster: Raster
    grid: Grid
    bands: tuple[Band, ...]
    is_scaled: bool

    @classmethod
    def of(cls, raster: Raster) -> Self:
        raster.check_present()
        with _opened(raster) as file:
            _check(file, quoted(raster.name))
            crs = crs_from_file(file.crs and file.crs.to_wkt(), raster.name)
            bands = [
                Band(number, _description(text), colour.name, np.dtype(dtype).kind in "iu")
                for number, text, colour, dtype in zip(
                    file.indexes, file.descriptions, file.colorinterp, file.dtypes, strict=True
                )
                if colour != ColorInterp.alpha or not _has_alpha(file)
            ]
            is_scaled = set(file.scales) != {1} or set(file.offsets) != {0}
            grid = Grid(crs, file.transform, file.width, file.height)
        return cls(raster, grid, tuple(bands), is_scaled)

    def read(self, numbers: list[int], grid: Grid, window: Window) -> Floats:
        """These bands in a window of `grid`, scaled, with NaN for no data."""
        with _opened(self.raster) as file:
            if part := grid.window_in(self.grid):
                left, top = window.col_off + part.col_off, window.row_off + part.row_off
                values = _read(file, numbers, Window(left, top, window.width, window.height))
            else:
                values = _read_warped(file, numbers, grid, window)
            for band, number in zip(values, numbers, strict=True):
                if not -9999 < np.fmin.reduce(band, None) <= np.fmax.reduce(band, None) < HUGE:
                    codes = USUAL_NO_DATA if file.nodata is None else []
                    band[(np.abs(band) >= HUGE) | np.isin(band, codes)] = np.nan
                if self.is_scaled:
                    # Divided, since 336 × 0.0001 is 0.033600000000000005 and 336 / 10000 is 0.0336.
                    band /= 1 / (file.scales[number - 1] or 1)
                    band += file.offsets[number - 1]
        return values


@contextmanager
def _opened(raster: Raster) -> Iterator[DatasetReader]:
    try:
        with rasterio.Env(GDAL_CACHEMAX=GDAL_CACHE_BYTES), ExitStack() as stack:
            # In memory, a file has no neighbours that GDAL could take for its side files.
            path = Path(raster.path) if raster.path else None
            if raster.data is not None:
                path = stack.enter_context(MemoryFile(raster.data)).name
            yield stack.enter_context(rasterio.open(path, driver="GTiff", sharing=False))
    except (RasterioError, CPLE_BaseError, CRSError, UnicodeError) as error:
        raise OccError(f"{quoted(raster.name)} is not a GeoTIFF, or it is damaged.") from error


def _check(file: DatasetReader, name: str) -> None:
    limits.check_raster(name, file.width, file.height, file.count)
    if any(dtype.startswith("complex") for dtype in file.dtypes):
        raise OccError(f"{name} holds complex numbers. Save their amplitude instead.")
    together = file.count if file.interleaving == Interleaving.pixel else 1
    rows, columns = file.block_shapes[0]
    limits.check_block(name, rows * columns * together * np.dtype(file.dtypes[0]).itemsize)
    if file.tags(ns="OVERVIEWS") or file.tags(ns="GEOLOCATION"):
        raise OccError(f"{name} refers to another file. Save it again as a plain GeoTIFF.")
    if file.transform.is_identity and (file.gcps[0] or file.rpcs):
        raise OccError(f"{name} is placed by control points. Warp it to a map grid first.")
    if file.transform.is_degenerate or not np.isfinite(tuple(file.transform)).all():
        raise OccError(f"{name} does not say how large its pixels are.")


def _description(text: str | None) -> str:
    text = (text or "").strip()
    return "" if _NO_NAME.fullmatch(text) else text


def _has_alpha(file: DatasetReader) -> bool:
    """GDAL marks the fourth of four byte bands as transparency by default, though it is often
    near infrared. True transparency is nearly all on or off."""
    if ColorInterp.alpha not in file.colorinterp:
        return False
    number = file.colorinterp.index(ColorInterp.alpha) + 1
    middle = file.read(number, window=Window(0, file.height // 2, min(file.width, 100_000), 1))
    return bool(np.isin(middle, (0, 255, 65535)).mean() > 0.9)


def _read(file: DatasetReader, numbers: list[int], window: Window) -> Floats:
    stored = file.read(numbers, window=window)
    values = stored.astype(np.float64)
    if file.nodata is not None:
        with np.errstate(over="ignore"):
            values[stored == file.nodata] = np.nan
    flags = file.mask_flag_enums[numbers[0] - 1]
    if MaskFlags.per_dataset in flags and (MaskFlags.alpha not in flags or _has_alpha(file)):
        values[:, file.read_masks(numbers[0], window=window) == 0] = np.nan
    return values


def _read_warped(file: DatasetReader, numbers: list[int], grid: Grid, window: Window) -> Floats:
    """Each pixel takes the value of the cell that its centre lies in. Nothing is interpolated,
    so codes stay codes even in a layer that nobody marked as categorical."""
    crs = grid.crs or "EPSG:3857"  # without one, any will do that is the same on both sides
    with WarpedVRT(
        file,
        src_crs=file.crs if file.crs and grid.crs else crs,
        crs=crs,
        transform=grid.transform,
        width=grid.width,
        height=grid.height,
        resampling=Resampling.nearest,
        tolerance=1e-9,  # GDAL's usual shortcut would make values depend on the window
        dtype="float64",
        nodata=np.nan,
        UNIFIED_SRC_NODATA="NO",
    ) as warped:
        return np.asarray(warped.read(numbers, window=window))
