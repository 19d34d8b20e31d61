"""Simulated tables whose rows are independent, or come in groups, map clusters or a series."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from occ_core.arrays import Floats

COLUMNS = 5
Noise = Callable[[np.random.Generator, int], tuple[Floats, dict[str, np.ndarray]]]


@dataclass(frozen=True)
class World:
    """Two curved Gaussian classes, and three columns of noise. Only the dependence differs."""

    name: str
    noise: Noise  # standard normal rows, and the columns that say where each was taken
    positives: int
    unlabeled: int  # 0 for positives alone
    share: float = 0.2
    distance: float = 3.0
    reserved: int = 0

    def table(self, rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray]:
        sizes = self.positives + self.reserved, self.unlabeled
        parts = [
            self._part(rng, self.noise, n, s)
            for n, s in zip(sizes, (1, self.share), strict=True)
            if n
        ]
        return pd.concat(parts, ignore_index=True), np.repeat([1, 0], sizes)

    def fresh(self, rng: np.random.Generator, count: int, positive: bool) -> pd.DataFrame:
        """Rows of one class, each from a new group, place or time."""
        return self._part(rng, independent, count, float(positive))

    def _part(
        self, rng: np.random.Generator, noise: Noise, count: int, share: float
    ) -> pd.DataFrame:
        X, places = noise(rng, count)
        X[:, 0] += self.distance * (rng.random(count) < share) + np.sin(2 * X[:, 1])
        return pd.DataFrame(X).add_prefix("band").assign(**places)


def independent(rng: np.random.Generator, count: int) -> tuple[Floats, dict[str, np.ndarray]]:
    return rng.normal(size=(count, COLUMNS)), {}


def in_groups(size: int, alike: float = 0.5) -> Noise:
    """Sites of about `size` rows, which have the part `alike` of their variance in common."""

    def noise(rng: np.random.Generator, count: int) -> tuple[Floats, dict[str, np.ndarray]]:
        sites = rng.integers(count // size, size=count)
        X = np.sqrt(alike) * rng.normal(size=(count // size, COLUMNS))[sites]
        X += np.sqrt(1 - alike) * rng.normal(size=X.shape)
        return X, {"site": sites + rng.integers(10**9)}

    return noise


def in_clusters(size: int) -> Noise:
    """The same, but only the coordinates show which rows belong together."""

    def noise(rng: np.random.Generator, count: int) -> tuple[Floats, dict[str, np.ndarray]]:
        X, places = in_groups(size)(rng, count)
        sites = pd.factorize(places["site"])[0]
        points = rng.uniform(0, 1000, (count, 2))[sites] + rng.normal(0, 8, (count, 2))
        return X, {"x": points[:, 0], "y": points[:, 1]}

    return noise


def in_series(memory: float) -> Noise:
    """Each row keeps the part `memory` of the one before. Only the order shows it."""

    def noise(rng: np.random.Generator, count: int) -> tuple[Floats, dict[str, np.ndarray]]:
        shocks = rng.normal(size=(count, COLUMNS))
        shocks[1:] *= np.sqrt(1 - memory**2)
        return lfilter([1], [1, -memory], shocks, axis=0), {}

    return noise
