"""The largest scene and the most shapes that are read. Each is checked before any decoding."""

from occ_core.data.wording import quoted
from occ_core.errors import OccError

MAX_PIXELS = 1_000_000_000  # of one band; a world map at 30 arc seconds has 933 million
MAX_BANDS = 500
MAX_VALUES = 20_000_000_000  # pixels × bands
MAX_BLOCK_BYTES = 2**29  # GDAL decodes a whole tile or strip to read one pixel of it
MAX_SHAPES = 1_000_000
MAX_SHAPE_BYTES = 2**29  # after unpacking


def check_raster(name: str, width: int, height: int, bands: int) -> None:
    if bands > MAX_BANDS:
        raise OccError(f"{name} has {bands:,} bands; the limit is {MAX_BANDS}.")
    if width * height > MAX_PIXELS or width * height * bands > MAX_VALUES:
        raise OccError(
            f"{name} has {width:,} × {height:,} pixels in {bands:,} bands. The limit is "
            f"{MAX_PIXELS:,} pixels, and {MAX_VALUES:,} values in all. Crop it to your study area."
        )


def check_block(name: str, size: int) -> None:
    if size > MAX_BLOCK_BYTES:
        raise OccError(
            f"{name} is stored in pieces over the limit of {MAX_BLOCK_BYTES // 2**20} MB. "
            "Save it as a tiled GeoTIFF."
        )


def check_shapes(name: str, count: int = 0, size: int = 0) -> None:
    if count > MAX_SHAPES or size > MAX_SHAPE_BYTES:
        raise OccError(
            f"{quoted(name)} is over the limit of {MAX_SHAPES:,} shapes or "
            f"{MAX_SHAPE_BYTES // 2**20} MB."
        )
