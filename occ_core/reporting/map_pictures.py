"""The report's map, and the pictures of a pixel that is to be checked. Loading this loads GDAL."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rasterio.windows import Window

from occ_core.applying.maps import Mapper
from occ_core.applying.model import Model
from occ_core.applying.preview import FlaggedSizes, Patch, Points, ScoredPlaces, positive_places
from occ_core.applying.verdicts import OUTSIDE
from occ_core.arrays import Floats, State
from occ_core.data.dataset import Dataset
from occ_core.data.source import Source
from occ_core.errors import OccError
from occ_core.figures.map import points_image, scene_image, surroundings_image
from occ_core.geo.building import scene_of
from occ_core.geo.colours import colour_limits, composites, picture
from occ_core.geo.scene import Scene
from occ_core.geo.source import MapSource
from occ_core.geo.wording import area_text
from occ_core.numerics.cuts import reaches
from occ_core.reporting.maps import Measure, area_measures, habitat_measures
from occ_core.searching.result import SearchResult
from occ_core.selection.choice import Choice, percent

REACH = 20  # pixels to each side of one that is checked
REPORT_POINTS = 20_000


@dataclass(frozen=True)
class MapSection:
    image: str | None
    lines: list[str]
    measures: list[Measure]


def map_section(
    source: Source | None, result: SearchResult, choice: Choice, model: Model
) -> MapSection:
    """Of a scene, or of a table with coordinates."""
    habitat = habitat_measures(result, choice)
    if not isinstance(source, MapSource):
        line = "Flagged rows are orange, the other rows grey, and the labeled positives blue."
        return MapSection(_points(result, choice), [line], habitat)
    area, remark = area_measures(source, result, choice)
    try:
        image, lines = _scene(Mapper.of(model, source), result.dataset)
    except OccError as error:
        image, lines = None, [f"The map cannot be drawn. {error}"]
    return MapSection(image, [*lines, remark], area + habitat)


def _points(result: SearchResult, choice: Choice) -> str:
    points = Points.of(result.dataset)
    some = slice(None, None, 1 + len(points.rows) // REPORT_POINTS)
    rows, flagged = points.rows[some], result.scored(choice)["accepted"].to_numpy(bool)
    return points_image(points.places[some], flagged[rows], result.dataset.y[rows] > 0)


def _scene(mapper: Mapper, dataset: Dataset) -> tuple[str, list[str]]:
    scene, threshold = mapper.backdrop, mapper.model.threshold
    scored = ScoredPlaces.of(mapper, patch := Patch.of(scene))
    title, bands = next(iter(composites(scene).items()))
    values = patch.values[[scene.names.index(name) for name in bands]]
    image = scene_image(
        picture(values, colour_limits(values), faded=np.isnan(scored.score)),
        scored.judged & reaches(scored.score, threshold),
        scored.status == OUTSIDE,
        positive_places(dataset, scene.grid) / patch.step,
    )
    flagged, about = (
        float(FlaggedSizes.of(scored).flagged(threshold)),
        "about " if patch.step > 1 else "",
    )
    written = area_text if scene.grid.crs else "{:,.0f} pixels".format
    return image, [
        f"The map flags {about}{written(flagged)} of {written(scored.total)} "
        f"({percent(flagged / (scored.total or 1))}), on {scene.grid.describe()}.",
        f"{title}. Flagged pixels are orange, those outside what the model has seen are purple, "
        "and the labeled positives are blue dots.",
    ]


def surroundings(source: MapSource, dataset: Dataset, rows: Sequence[int]) -> list[State]:
    """For each row, `pictures` of its pixel's surroundings and a `caption`. They show nothing of
    the model's verdict, which would sway the answer."""
    assert dataset.coordinates is not None
    try:
        scene = scene_of(source.given)
    except OccError as error:
        return [{"caption": f"The pixel cannot be shown. {error}"}] * len(rows)
    shown, sampled = composites(scene), source.file.table().frame
    limits = {title: colour_limits(sampled[b].to_numpy(float).T) for title, b in shown.items()}
    places = scene.grid.places(dataset.coordinates[list(rows)])
    found = []
    for place, (longitude, latitude) in zip(places, scene.grid.degrees(places), strict=True):
        values = dict(zip(scene.names, _around(scene, *place.astype(int).tolist()), strict=True))
        pictures = {
            title: surroundings_image(picture(np.array([values[b] for b in bands]), limits[title]))
            for title, bands in shown.items()
        }
        where = (
            f" Latitude and longitude: {latitude:.6f}, {longitude:.6f}" if scene.grid.crs else ""
        )
        found.append({"pictures": pictures, "caption": f"Judge the framed pixel.{where}"})
    return found


def _around(scene: Scene, column: int, row: int) -> Floats:
    """A square of pixels with this one in the middle, and NaN beyond the scene's edge."""
    side = 2 * REACH + 1
    square = Window(column - REACH, row - REACH, side, side)
    inside = square.intersection(scene.grid.whole)
    values = np.full((len(scene.bands), side, side), np.nan)
    top, left = inside.row_off - square.row_off, inside.col_off - square.col_off
    values[:, top : top + inside.height, left : left + inside.width] = scene.read(inside)
    return values
