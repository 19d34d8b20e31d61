"""As much of a map as a screen can show, and how much of it each threshold flags."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from typing import Self

import numpy as np
import pandas as pd
from rasterio.transform import from_origin
from rasterio.windows import Window

from occ_core.applying.maps import Mapper, score_pixels
from occ_core.applying.verdicts import COLUMNS, FINE, OUTSIDE, TOO_MANY_GAPS
from occ_core.arrays import Floats, Ints
from occ_core.data.dataset import Dataset
from occ_core.errors import OccError
from occ_core.geo.grid import Grid, rows_and_columns
from occ_core.geo.point_tables import crs_of_rows
from occ_core.geo.scene import Scene

VIEW_PIXELS = 1_000_000  # about those of a browser window
VIEW_VALUES = 12_000_000  # fewer pixels if there are many bands
POINTS_SHOWN, POSITIVES_SHOWN = 100_000, 3_000
POINT_GRID = 2_000  # cells along the longer side of a table's extent; it sets the deepest zoom
STOPS = 400  # of the threshold's slider


@dataclass(frozen=True, eq=False)
class Patch:
    """Every `step`-th pixel of a window: all of them, if the window is small enough."""

    window: Window
    step: int
    values: Floats  # bands × rows × columns

    @classmethod
    def of(cls, scene: Scene, window: Window | None = None) -> Self:
        window = window or scene.grid.whole
        most = min(VIEW_PIXELS, VIEW_VALUES // len(scene.bands))
        step = ceil(sqrt(window.width * window.height / most))
        return cls(window, step, scene.read_every(step, window))


@dataclass(frozen=True, eq=False)
class ScoredPlaces:
    """Pixels or points with what `Model.apply` says of them. NaN where there is no data."""

    score: Floats
    probability: Floats
    status: Floats
    size: Floats  # the hectares, or else the pixels or rows, that each stands for

    @classmethod
    def of(cls, mapper: Mapper, patch: Patch) -> Self:
        """`patch` is of the mapper's backdrop."""
        values = patch.values[[mapper.backdrop.names.index(b) for b in mapper.matched.values()]]
        covered = mapper.covered(values, patch.window, patch.step)
        bands = np.full((len(COLUMNS), *covered.shape), np.nan)
        if covered.any():
            bands[:, covered] = score_pixels(mapper.model, values[:, covered].T, np.float64)
        areas = mapper.scene.grid.areas(*rows_and_columns(patch.window, patch.step))
        stands_for = patch.window.width * patch.window.height / covered.size
        return cls(bands[0], bands[1], bands[3], areas * stands_for)

    @classmethod
    def of_rows(cls, verdicts: pd.DataFrame, checked: Sequence[int] = ()) -> Self:
        """The `checked` rows get an infinite score, which keeps their answer at any threshold."""
        figures = verdicts["score"], verdicts["probability"], verdicts["status"].cat.codes
        score, probability, status = (column.to_numpy(np.float64, copy=True) for column in figures)
        rows = np.array(checked, int)
        score[rows] = np.where(verdicts["accepted"].to_numpy()[rows], np.inf, -np.inf)
        status[rows] = FINE
        return cls(score, probability, status, np.ones(len(verdicts)))

    def take(self, chosen: np.ndarray) -> "ScoredPlaces":
        return ScoredPlaces(*(part[chosen] for part in vars(self).values()))

    @property
    def total(self) -> float:
        return float(self.size[~np.isnan(self.score)].sum())

    @property
    def outside(self) -> float:
        return float(self.size[self.status == OUTSIDE].sum())

    @property
    def judged(self) -> np.ndarray:
        return np.asarray(~np.isnan(self.score) & (self.status != TOO_MANY_GAPS))


@dataclass(frozen=True, eq=False)
class FlaggedSizes:
    """How much of a map each threshold flags."""

    scores: Floats  # rising
    above: Floats  # the size of all that score as high or higher; one more entry, 0, ends it
    total: float  # with those that cannot be judged

    @classmethod
    def of(cls, scored: ScoredPlaces) -> Self:
        scores, sizes = scored.score[scored.judged], scored.size[scored.judged]
        order = np.argsort(scores)
        return cls(scores[order], np.r_[np.cumsum(sizes[order][::-1])[::-1], 0.0], scored.total)

    def flagged(self, thresholds: Floats | float) -> Floats:
        return self.above[np.searchsorted(self.scores, thresholds)]

    def stops(self, threshold: float) -> tuple[Floats, int]:
        """Thresholds for a slider, and the place of this one. They lie closer where little is
        flagged, so that a rare class can be adjusted too."""
        scores = self.scores[np.isfinite(self.scores)]
        if not len(scores):
            return np.array([threshold]), 0
        shares = np.linspace(1, 0, STOPS) ** 2
        kept = scores[((1 - shares) * (len(scores) - 1)).astype(int)]
        lower = scores[np.maximum(np.searchsorted(scores, kept) - 1, 0)]
        stops = np.unique(np.r_[(kept + lower) / 2, threshold])
        return stops, int(np.searchsorted(stops, threshold))

    @property
    def colour_range(self) -> tuple[float, float]:
        """Without the lowest scores, which can lie very far out."""
        scores = self.scores[np.isfinite(self.scores)]
        low, high = np.quantile(scores, [0.02, 0.999]) if len(scores) else (0, 1)
        return float(low), float(high)


@dataclass(frozen=True, eq=False)
class Points:
    """A table's rows on a grid that is made to hold them."""

    grid: Grid
    rows: Ints  # those that are shown
    places: Floats

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        assert dataset.coordinates is not None
        rows = np.flatnonzero(np.isfinite(dataset.coordinates).all(axis=1))
        if not len(rows):
            raise OccError("No row has coordinates.")
        points = dataset.coordinates[rows]
        low, high = points.min(axis=0), points.max(axis=0)
        crs = crs_of_rows(dataset)
        # A degree of longitude is shorter than one of latitude.
        squeeze = max(np.cos(np.radians((low[1] + high[1]) / 2)), 0.1) if crs else 1.0
        extent = (high - low) * (squeeze, 1)
        side = float(extent.max() or 1) / POINT_GRID
        transform = from_origin(low[0], high[1], side / squeeze, side)
        width, height = (extent / side + 1).astype(int).tolist()
        grid = Grid(crs, transform, width, height)
        rows = _thinned(rows, POINTS_SHOWN)
        return cls(grid, rows, grid.places(dataset.coordinates[rows]))


def positive_places(dataset: Dataset, grid: Grid) -> Floats:
    assert dataset.coordinates is not None
    places = grid.places(_thinned(dataset.coordinates[dataset.y > 0], POSITIVES_SHOWN))
    return places[np.isfinite(places).all(axis=1)].round(3)


def pixel_row(mapper: Mapper, column: int, row: int) -> tuple[Floats, pd.DataFrame] | None:
    """A pixel's coordinates, and its values as the model takes them. None if it gets no score."""
    place, window = np.array([[column, row]]) + 0.5, Window(column, row, 1, 1)
    if not mapper.scene.grid.holds(place)[0]:
        return None
    values = mapper.scene.read(window)
    if not mapper.covered(values, window).all():
        return None
    table = pd.DataFrame(values.reshape(1, -1), columns=mapper.scene.names)
    return mapper.scene.grid.coordinates(place)[0], table


def _thinned(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[:: ceil(len(rows) / most) or 1]
