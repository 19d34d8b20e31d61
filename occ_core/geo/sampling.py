"""One pass over a scene, which collects the labeled pixels and a sample of the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Floats, Ints
from occ_core.geo.grid import rows_and_columns
from occ_core.geo.placing import Outlines, Placed
from occ_core.geo.scene import Scene

# Maxent's customary background. It measures a share of the area to within one percent.
UNLABELED_PIXELS = 10_000
# Neighbours in a polygon are near copies, so more of them would only slow the search.
POLYGON_PIXELS = 2_000


@dataclass(frozen=True, eq=False)
class Pixels:
    places: Ints  # column and row
    values: Floats  # pixels × bands
    shapes: Ints  # the polygon that holds each pixel, or -1
    keys: Floats  # random; a sample keeps the lowest

    def __len__(self) -> int:
        return len(self.keys)

    @classmethod
    def none(cls, bands: int) -> Self:
        return cls(np.empty((0, 2), int), np.empty((0, bands)), np.empty(0, int), np.empty(0))

    def take(self, chosen: Ints | Bools) -> "Pixels":
        return Pixels(*(part[chosen] for part in vars(self).values()))

    def plus(self, other: "Pixels") -> "Pixels":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return Pixels(*(np.concatenate(pair) for pair in pairs))

    @property
    def codes(self) -> Ints:
        """One number for each pixel, rising row by row."""
        return self.places[:, 1] * 2**32 + self.places[:, 0]

    def distinct(self) -> "Pixels":
        return self.take(np.unique(self.codes, return_index=True)[1])


@dataclass
class Found:
    """What the scene holds under one kind of shape."""

    inside: Pixels  # a sample of the pixels in its outlines
    spots: Pixels  # those of `Placed.pixels` that have data
    covering: set[int] = field(default_factory=set)  # outlines that hold a pixel with data
    covered: int = 0  # how many pixels they hold


@dataclass(frozen=True)
class Sampled:
    found: list[Found]
    unlabeled: Pixels
    pixels: int  # with data, inside the area of interest
    area: float  # of those


def sample(
    scene: Scene,
    placed: Sequence[Placed],
    interest: Outlines | None,
    seed: int,
    progress: Callable[[float], object] | None = None,
) -> Sampled:
    """Unlabeled pixels are drawn from the whole area, labeled shapes included, each with a chance
    in proportion to its size on the ground (sequential Poisson sampling)."""
    rng, grid, bands = np.random.default_rng(seed), scene.grid, len(scene.bands)
    found = [Found(Pixels.none(bands), Pixels.none(bands)) for _ in placed]
    unlabeled, count, area = Pixels.none(bands), 0, 0.0
    blocks = grid.blocks(bands)
    for done, window in enumerate(blocks, start=1):
        values = scene.read(window)
        has_data = np.asarray(~np.isnan(values).any(axis=0))
        block = _Block(values, rng.random(has_data.shape), (window.col_off, window.row_off))
        holder = np.full(has_data.shape, -1)
        for kind, shapes in zip(found, placed, strict=True):
            numbers = np.where(has_data, shapes.outlines.burn(window), -1)
            holder = np.where(holder < 0, numbers, holder)
            _collect(kind, shapes, block, numbers, has_data)

        wanted = has_data if interest is None else has_data & (interest.burn(window) >= 0)
        areas = grid.areas(*rows_and_columns(window))
        count, area = count + int(wanted.sum()), area + float(areas[wanted].sum())
        keys = block.keys * (grid.largest_area / areas)
        # Keys above 1 stay out even if the sample is not full, or small pixels would be too many.
        cut = unlabeled.keys.max() if len(unlabeled) == UNLABELED_PIXELS else 1.0
        rows, columns = np.nonzero(wanted & (keys <= cut))
        lowest = np.argsort(keys[rows, columns])[:UNLABELED_PIXELS]
        rows, columns = rows[lowest], columns[lowest]
        drawn = block.pixels(rows, columns, holder[rows, columns], keys)
        unlabeled = unlabeled.plus(drawn)
        unlabeled = unlabeled.take(np.argsort(unlabeled.keys)[:UNLABELED_PIXELS])
        if progress:
            progress(done / len(blocks))
    return Sampled(found, unlabeled, count, area)


@dataclass(frozen=True)
class _Block:
    values: Floats
    keys: Floats
    corner: tuple[int, int]

    def pixels(self, rows: Ints, columns: Ints, shapes: Ints, keys: Floats) -> Pixels:
        places = np.column_stack([columns, rows]) + self.corner
        return Pixels(places, self.values[:, rows, columns].T, shapes, keys[rows, columns])


def _collect(found: Found, placed: Placed, block: _Block, numbers: Ints, has_data: Bools) -> None:
    rows, columns = np.nonzero(numbers >= 0)
    shapes = numbers[rows, columns]
    found.covered += len(rows)
    found.covering.update(pd.unique(shapes).tolist())
    kept = _evenly(shapes, block.keys[rows, columns])
    inside = found.inside.plus(block.pixels(rows[kept], columns[kept], shapes[kept], block.keys))
    found.inside = inside.take(_evenly(inside.shapes, inside.keys))

    local = placed.pixels - block.corner
    here = np.flatnonzero(((local >= 0) & (local < has_data.shape[::-1])).all(axis=1))
    here = here[has_data[local[here, 1], local[here, 0]]]
    owners = np.where(placed.is_point[here], -1, placed.numbers[here])
    found.spots = found.spots.plus(block.pixels(local[here, 1], local[here, 0], owners, block.keys))


def _evenly(shapes: Ints, keys: Floats) -> Ints:
    """Pixels from each polygon in turn, so that one large polygon does not drown the others."""
    order = np.argsort(keys)
    turn = pd.Series(shapes[order]).groupby(shapes[order]).cumcount().to_numpy()
    return order[np.argsort(turn, kind="stable")[:POLYGON_PIXELS]]
