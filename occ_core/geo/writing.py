"""Writing a map as a GeoTIFF, block by block."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.errors import RasterioError
from rasterio.windows import Window

from occ_core.atomic import atomic_path
from occ_core.errors import OccError
from occ_core.geo.grid import TILE, Grid
from occ_core.geo.rasters import GDAL_CACHE_BYTES


@contextmanager
def map_writer(
    path: str | Path, grid: Grid, bands: Sequence[str], tags: Mapping[str, str]
) -> Iterator[Callable[[Window, np.ndarray], None]]:
    """A function that writes one block. The file appears once the last one is written."""
    profile = {
        "driver": "GTiff",
        "width": grid.width,
        "height": grid.height,
        "crs": grid.crs,
        "transform": grid.transform,
        "count": len(bands),
        "dtype": "float32",  # the bands of a GeoTIFF share one type
        "nodata": np.nan,
        "tiled": True,
        "blockxsize": TILE,
        "blockysize": TILE,
        "interleave": "band",
        "compress": "deflate",  # which every GIS reads
        "zlevel": 1,  # scores are noise to a compressor, so more effort gains little
        "bigtiff": "if_safer",
    }
    if Path(path).exists() and not Path(path).is_file():
        raise OccError(f"Cannot write '{path}': a map must be an ordinary file.")
    try:
        with rasterio.Env(GDAL_CACHEMAX=GDAL_CACHE_BYTES), atomic_path(path) as partial:
            with rasterio.open(partial, "w", **profile) as file:
                file.descriptions = tuple(bands)
                file.update_tags(**tags)
                yield lambda window, values: file.write(values, window=window)
            _check_complete(partial)
    except (RasterioError, CPLE_BaseError, OSError) as error:
        cause = getattr(error, "strerror", None) or "the disk may be full"
        raise OccError(f"Cannot write '{path}': {cause}.") from error


def _check_complete(path: Path) -> None:
    """GDAL writes the last tiles on closing, and rasterio does not report a failure there."""
    size = path.stat().st_size
    with rasterio.open(path, driver="GTiff") as file:
        for band in file.indexes:
            for (row, column), _ in file.block_windows(band):
                start = file.get_tag_item(f"BLOCK_OFFSET_{column}_{row}", "TIFF", bidx=band)
                if not start or int(start) + file.block_size(band, row, column) > size:
                    raise OSError("a tile is missing")
