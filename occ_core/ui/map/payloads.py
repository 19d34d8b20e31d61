"""What the browser fetches for a map. `web/map_layers.js` reads these formats."""

import gzip
import json

import numpy as np
from rasterio.windows import Window

from occ_core.applying.preview import Patch, ScoredPlaces
from occ_core.errors import OccError
from occ_core.geo.colours import colour_limits, picture
from occ_core.geo.grid import Grid
from occ_core.geo.web_tiles import tiles_for
from occ_core.ui.downloads import Download, downloadable
from occ_core.ui.map.subject import PointMap, SceneMap, subject_of

NO_DATA = 255  # as a status


@downloadable
def map_content(download: Download, colours: list[str]) -> None:
    """A table's points; or a scene, whole or in the window that the address asks for."""
    subject = _subject(download)
    if isinstance(subject, PointMap):
        rows, places = subject.points.rows, subject.points.places
        head = [np.array([len(rows), *rows], "<i4"), places.astype("<f4")]
        return _write(download, [*head, *_verdicts(subject.scored.take(rows))])
    mapper, patch, scored = subject.mapper, subject.overview, subject.scored
    shown = [mapper.backdrop.names.index(name) for name in colours]
    limits = colour_limits(patch.values[shown])
    if download.query.get("window"):
        patch = Patch.of(mapper.backdrop, _window(download, subject.grid))
        scored = ScoredPlaces.of(mapper, patch)
    height, width = scored.score.shape
    place = np.array([patch.window.col_off, patch.window.row_off, patch.step, width, height], "<i4")
    # Faded where there is no score, which must not look like a pixel that was not flagged.
    colour = picture(patch.values[shown], limits, faded=np.isnan(scored.score))
    _write(download, [place, colour, *_verdicts(scored)])


@downloadable
def web_tiles(download: Download) -> None:
    grid = _subject(download).grid
    download.path.write_bytes(
        gzip.compress(json.dumps(tiles_for(grid, _window(download, grid))).encode())
    )


@downloadable
def geotiff(download: Download, scheduler: str | None) -> None:
    subject = _subject(download)
    assert isinstance(subject, SceneMap)
    subject.open_mapper().write(download.path, download.progress, scheduler)


def _subject(download: Download) -> SceneMap | PointMap:
    subject = subject_of(download.current, download.held)
    if subject is None:
        raise OccError("This analysis has no map.")
    return subject


def _window(download: Download, grid: Grid) -> Window:
    """The part of the grid that is on screen, given as left, top, right and bottom."""
    try:
        left, top, right, bottom = map(int, download.query.get("window", "").split(","))
    except ValueError:
        raise OccError("That is no part of the map.") from None
    left, top = min(max(left, 0), grid.width - 1), min(max(top, 0), grid.height - 1)
    right, bottom = min(max(right, left + 1), grid.width), min(max(bottom, top + 1), grid.height)
    return Window(left, top, right - left, bottom - top)


def _verdicts(scored: ScoredPlaces) -> list[np.ndarray]:
    percent = np.nan_to_num(100 * scored.probability).round().astype(np.uint8)
    status = np.nan_to_num(scored.status, nan=NO_DATA).astype(np.uint8)
    return [scored.score.astype("<f4"), percent, status]


def _write(download: Download, parts: list[np.ndarray]) -> None:
    download.path.write_bytes(gzip.compress(b"".join(part.tobytes() for part in parts), 1))
