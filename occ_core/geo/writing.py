"""Writing a map as a GeoTIFF, block by block."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.errors import RasterioError
from rasterio.windows import Window

from occ_core.atomic import check_writable, user_output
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
    check_writable(Path(path))
    with TemporaryDirectory(prefix="occ-map-") as folder:
        draft = Path(folder, "map.tif")
        try:
            with rasterio.Env(GDAL_CACHEMAX=GDAL_CACHE_BYTES):
                with rasterio.open(draft, "w", **profile) as file:
                    file.descriptions = tuple(bands)
                    file.update_tags(**tags)
                    yield lambda window, values: file.write(values, window=window)
                _check_complete(draft)
        except (RasterioError, CPLE_BaseError) as error:
            raise OccError("The map could not be written. The disk may be full.") from error
        with user_output(path) as target, draft.open("rb") as written:
            shutil.copyfileobj(written, target)


def _check_complete(path: Path) -> None:
    """GDAL writes the last tiles on closing, and rasterio does not report a failure there."""
    size = path.stat().st_size
    with rasterio.open(path, driver="GTiff") as file:
        for band in file.indexes:
            for (row, column), _ in file.block_windows(band):
                start = file.get_tag_item(f"BLOCK_OFFSET_{column}_{row}", "TIFF", bidx=band)
                if not start or int(start) + file.block_size(band, row, column) > size:
                    raise RasterioError("a tile is missing")
