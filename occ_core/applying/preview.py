"""As much of a map as a screen can show, and how much of it each threshold flags."""

from dataclasses import dataclass
from math import ceil, sqrt
from typing import Self

import numpy as np
from rasterio.windows import Window

from occ_core.applying.maps import Mapper, score_pixels
from occ_core.applying.verdicts import COLUMNS, OUTSIDE, TOO_MANY_GAPS
from occ_core.arrays import Floats
from occ_core.geo.grid import rows_and_columns
from occ_core.geo.scene import Scene

VIEW_PIXELS = 1_000_000  # about those of a browser window
VIEW_VALUES = 12_000_000  # fewer pixels if there are many bands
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
class Scored:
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
class Tally:
    scores: Floats  # rising
    above: Floats  # the size of all that score as high or higher; one more entry, 0, ends it

    @classmethod
    def of(cls, scored: Scored) -> Self:
        scores, sizes = scored.score[scored.judged], scored.size[scored.judged]
        order = np.argsort(scores)
        return cls(scores[order], np.r_[np.cumsum(sizes[order][::-1])[::-1], 0.0])

    def flagged(self, thresholds: Floats | float) -> Floats:
        return self.above[np.searchsorted(self.scores, thresholds)]

    def stops(self, threshold: float) -> tuple[Floats, int]:
        """Thresholds for a slider, and the place of this one. They lie closer where little is
        flagged, so that a rare class can be adjusted too."""
        if not len(self.scores):
            return np.array([threshold]), 0
        shares = np.linspace(1, 0, STOPS) ** 2
        kept = self.scores[((1 - shares) * (len(self.scores) - 1)).astype(int)]
        lower = self.scores[np.maximum(np.searchsorted(self.scores, kept) - 1, 0)]
        stops = np.unique(np.r_[(kept + lower) / 2, threshold])
        return stops, int(np.searchsorted(stops, threshold))

    @property
    def colour_range(self) -> tuple[float, float]:
        """Without the lowest scores, which can lie very far out."""
        low, high = np.quantile(self.scores, [0.02, 0.999]) if len(self.scores) else (0, 1)
        return float(low), float(high)
