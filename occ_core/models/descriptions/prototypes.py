"""Descriptions by the distance to the nearest of a few centres."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.errors import OccError
from occ_core.models.base import require_state
from occ_core.models.catalogue.entry import Params
from occ_core.models.grids import GridDescription
from occ_core.numerics import clustering

MAX_NEURONS = 2500  # a sheet of 50 by 50; a limit on time and memory


class PrototypeDescription(GridDescription):
    """Scores by minus the distance to the nearest of `centers_`. Subclasses fill `_place`."""

    restarts: int
    squared: ClassVar[bool] = False

    def _place(self, targets: Floats) -> Floats:
        raise NotImplementedError

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        self.centers_ = self._place(targets)

    def _score(self, X: Floats) -> Floats:
        return self._score_centres([self.centers_], X)[0]

    @classmethod
    def _score_together(
        cls, models: Sequence[Self], targets: Floats, outliers: Floats, X_new: Floats
    ) -> Floats:
        return cls._score_centres([model._place(targets) for model in models], X_new)

    @classmethod
    def _score_centres(cls, centre_sets: list[Floats], X: Floats) -> Floats:
        squares = clustering.squared_distance_to_nearest(centre_sets, X)
        return -(squares if cls.squared else np.sqrt(squares))

    def _refit_params(self) -> Params:
        return {"restarts": 1 + self.restarts // 12}

    def _check_state(self) -> None:
        require_state(self.centers_.shape[1:] == (self.n_features_in_,) and len(self.centers_))


class KMeansDD(PrototypeDescription):
    """Centres that minimise the targets' summed squared distance."""

    def __init__(
        self,
        fracrej: float = 0.1,
        k: int = 5,
        restarts: int = 10,
        random_state: int | None = 0,
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.k = k
        self.restarts = restarts
        self.random_state = random_state
        self.threshold_rule = threshold_rule

    def _place(self, targets: Floats) -> Floats:
        mean = targets.mean(axis=0)
        Z = targets - mean
        starts = _starts(Z, self.k, self.restarts, self.random_state, farthest=False)
        runs = [clustering.kmeans(Z, Z[seeds]) for seeds in starts]
        return min(runs, key=lambda run: run[0])[1] + mean


class KCenterDD(PrototypeDescription):
    """Targets as centres, chosen to minimise the largest distance of any target."""

    few_cells = 10_000

    def __init__(
        self,
        fracrej: float = 0.1,
        k: int = 5,
        restarts: int = 25,
        random_state: int | None = 0,
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.k = k
        self.restarts = restarts
        self.random_state = random_state
        self.threshold_rule = threshold_rule

    def _place(self, targets: Floats) -> Floats:
        Z = targets - targets.mean(axis=0)
        if Z.shape[1] > 2 * len(Z):
            Z = np.asarray(np.linalg.qr(Z.T, mode="r")).T.copy()  # the same distances
        starts = _starts(Z, self.k, self.restarts, self.random_state, farthest=True)
        runs = [clustering.kcenters(Z, seeds) for seeds in starts]
        return targets[min(runs, key=lambda run: run[0])[1]]


class SomDD(PrototypeDescription):
    """A self-organising map: a chain or sheet of centres. Its distance is squared."""

    squared = True

    def __init__(
        self,
        fracrej: float = 0.1,
        grid: int | Sequence[int] = (5, 5),
        restarts: int = 1,
        random_state: int | None = 0,
        threshold_rule: str = "held_out",
    ) -> None:
        self.fracrej = fracrej
        self.grid = grid
        self.restarts = restarts
        self.random_state = random_state
        self.threshold_rule = threshold_rule

    def _places(self) -> Floats:
        shape = np.atleast_1d(self.grid).tolist()
        if np.prod(shape, dtype=float) > MAX_NEURONS:
            raise OccError(f"A map can have at most {MAX_NEURONS:,} neurons.")
        return np.argwhere(np.ones(shape)).astype(float)

    def _place(self, targets: Floats) -> Floats:
        mean, places = targets.mean(axis=0), self._places()
        Z = targets - mean
        rng = np.random.default_rng(self.random_state)
        maps = [clustering.organise(Z, places, rng) for _ in range(self.restarts)]
        return maps[clustering.squared_distance_to_nearest(maps, Z).sum(axis=1).argmin()] + mean

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        super()._fit(targets, outliers)
        places = self._places()
        self.edges_ = np.argwhere(np.triu(np.abs(places[:, None] - places).sum(axis=2) == 1))


def _starts(Z: Floats, k: int, restarts: int, seed: int | None, *, farthest: bool) -> list[Ints]:
    draws = np.random.default_rng(seed).random((restarts, min(k, len(Z))))
    return [clustering.spread_seeds(Z, each, farthest) for each in draws]
