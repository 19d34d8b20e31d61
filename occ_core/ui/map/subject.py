"""What the map is of: the analysis's scene, another scene, or a table's rows as points."""

from dataclasses import dataclass, replace
from functools import cached_property

import joblib

from occ_core.applying.maps import Mapper
from occ_core.applying.preview import FlaggedSizes, Patch, Points, ScoredPlaces
from occ_core.geo.grid import Grid
from occ_core.geo.source import MapSource, Raster
from occ_core.ui.current import CurrentResult


@dataclass(frozen=True)
class OtherScene:
    """Rasters that stay with the session, and the band that stands for each of the model's."""

    rasters: tuple[Raster, ...]
    bands: dict[str, str]
    token: str


@dataclass(frozen=True)
class SceneMap:
    current: CurrentResult
    scene: MapSource | OtherScene

    @property
    def key(self) -> object:
        """Tells this scene from the others of this search."""
        return (self.scene.token, self.scene.bands) if isinstance(self.scene, OtherScene) else None

    @cached_property
    def content(self) -> str:
        """Changes when the pixels' scores do, which the threshold does not."""
        calibration = self.current.model().calibration
        chosen = self.current.search.key, self.current.choice.model
        return str(joblib.hash((chosen, calibration, self.key)))

    def open_mapper(self) -> Mapper:
        """From the files as they are now."""
        if isinstance(self.scene, OtherScene):
            return Mapper.of(self.current.model(), self.scene.rasters, self.scene.bands)
        return Mapper.of(self.current.model(), self.scene)

    @cached_property
    def mapper(self) -> Mapper:
        opened = self.current.kept(
            ("mapper", self.content), self.open_mapper, large=True, fixed=True
        )
        return replace(opened, model=self.current.model())

    @property
    def grid(self) -> Grid:
        return self.mapper.scene.grid

    @property
    def overview(self) -> Patch:
        scene = self.mapper.backdrop
        return self.current.kept(
            ("overview", self.key), lambda: Patch.of(scene), large=True, fixed=True
        )

    @property
    def scored(self) -> ScoredPlaces:
        return self._scored[0]

    @property
    def tally(self) -> FlaggedSizes:
        return self._scored[1]

    @cached_property
    def _scored(self) -> tuple[ScoredPlaces, FlaggedSizes]:
        def score() -> tuple[ScoredPlaces, FlaggedSizes]:
            scored = ScoredPlaces.of(self.mapper, self.overview)
            return scored, FlaggedSizes.of(scored)

        return self.current.kept(("scored map", self.content), score, large=True, fixed=True)


@dataclass(frozen=True)
class PointMap:
    current: CurrentResult

    @cached_property
    def points(self) -> Points:
        dataset = self.current.result.dataset
        return self.current.kept("points", lambda: Points.of(dataset), large=True, fixed=True)

    @cached_property
    def content(self) -> str:
        return str(joblib.hash((self.current.search.key, self.scored.probability)))

    @property
    def grid(self) -> Grid:
        return self.points.grid

    @cached_property
    def scored(self) -> ScoredPlaces:
        checked = [answer.row for answer in self.current.result.answers if answer.is_decided]
        return ScoredPlaces.of_rows(self.current.scored, checked)

    @cached_property
    def tally(self) -> FlaggedSizes:
        """Of the unlabeled rows, by their scores alone: answers do not overrule it."""
        y = self.current.result.dataset.y
        return FlaggedSizes.of(self.scored.take(y == 0) if (y == 0).any() else self.scored)


def subject_of(current: CurrentResult, other: OtherScene | None) -> SceneMap | PointMap | None:
    source = current.store.source(current.search.analysis)
    if other:
        return SceneMap(current, other)
    if isinstance(source, MapSource):
        return SceneMap(current, source)
    return None if current.result.dataset.coordinates is None else PointMap(current)
