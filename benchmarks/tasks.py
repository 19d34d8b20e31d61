"""PU tasks whose truth is known: the fixed ones of the data folder, and ones drawn from tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyogrio.raw
import rasterio
import shapely
from rasterio.features import rasterize
from rasterio.warp import transform_geom

from occ_core.arrays import Bools, Ints

TEST_ROWS = 3_000
# Each table's class column and positive class.
CLASSES = {"shuttle": ("Class", "High"), "bananas": ("truth", 1), "telco_churn": ("churn", "Yes")}
# North Carolina's land-cover classes, with their codes in the map of the truth.
COVERS = {"developed": 1, "herbaceous": 3, "forest": 5, "water": 6}
RANDOM_PIXELS = 5_000


@dataclass(frozen=True)
class Task:
    name: str
    X: pd.DataFrame
    y: Ints
    X_test: pd.DataFrame
    truth: Bools  # of the test rows
    share: float  # of positives in the population that the unlabeled rows come from


def fixed_tasks(data: Path) -> Iterator[Task]:
    for folder in sorted(path for path in (data / "selection").iterdir() if path.is_dir()):
        train, test = (pd.read_csv(folder / f"{part}.csv.gz") for part in ("train", "test"))
        y = (train.pop("label") == "pos").to_numpy(int)
        truth = test.pop("truth").to_numpy(bool)
        yield Task(folder.name, train, y, test, truth, float(truth.mean()))


def draw_task(
    name: str,
    X: pd.DataFrame,
    truth: Bools,
    positives: int,
    unlabeled: int,
    share: float,
    wrong: float = 0.0,
    seed: int = 0,
) -> Task:
    """`wrong` is the share of labeled rows that are really negative. No row is drawn twice."""
    rng = np.random.default_rng(seed)
    pools = [rng.permutation(np.flatnonzero(side)) for side in (truth, ~truth)]

    def take(count: int, positive: int) -> Ints:
        parts = []
        for side, wanted in enumerate([positive, count - positive]):
            if wanted > len(pools[side]):
                raise ValueError(f"{name} has too few rows for this task.")
            parts.append(pools[side][:wanted])
            pools[side] = pools[side][wanted:]
        return rng.permutation(np.concatenate(parts))

    labeled = take(positives, positives - round(wrong * positives))
    rows = np.r_[labeled, take(unlabeled, int(rng.binomial(unlabeled, share)))]
    size = int(min(TEST_ROWS, len(pools[0]) / share, len(pools[1]) / (1 - share)))
    test = take(size, round(share * size))
    y = np.repeat([1, 0], [positives, unlabeled])
    return Task(name, X.iloc[rows], y, X.iloc[test], truth[test], share)


def table_task(data: Path, table: str, positives: int, unlabeled: int) -> Task:
    """A draw from one of `CLASSES`, with the table's own share of positives."""
    X, (column, positive) = pd.read_csv(data / f"{table}.csv.gz"), CLASSES[table]
    truth = (X.pop(column) == positive).to_numpy()
    name = f"{table}, {positives:,} + {unlabeled:,} × {X.shape[1]}"
    return draw_task(name, X, truth, positives, unlabeled, float(truth.mean()))


def pixel_tasks(data: Path) -> Iterator[Task]:
    """Each class's polygons against random pixels of a Landsat scene, as a table of six bands."""
    folder = data / "north_carolina"
    bands = {}
    for path in [*sorted(folder.glob("lsat7_*.tif")), folder / "strata.tif"]:
        with rasterio.open(path) as file:
            bands[path.stem] = file.read(1, masked=True).astype(float).filled(np.nan).ravel()
            shape, transform, crs = file.shape, file.transform, file.crs
    pixels = pd.DataFrame(bands).dropna()
    cover = pixels.pop("strata").to_numpy()
    meta, _, shapes, fields = pyogrio.raw.read(folder / "landsat96_polygons.shp", columns=["label"])
    for name, code in COVERS.items():
        polygons = transform_geom(
            meta["crs"], crs, list(shapely.from_wkb(shapes[fields[0] == name]))
        )
        inside = rasterize(polygons, shape, transform=transform).ravel()[pixels.index] > 0
        others = np.random.default_rng(0).choice(np.flatnonzero(~inside), RANDOM_PIXELS, False)
        rows, truth = np.r_[np.flatnonzero(inside), others], cover == code
        y = inside[rows].astype(int)
        yield Task(f"pixels, {name}", pixels.iloc[rows], y, pixels, truth, float(truth.mean()))


def synthetic_task(positives: int, unlabeled: int, columns: int, seed: int = 0) -> Task:
    """Noisy mixtures of six hidden variables, in which the positives form a ball."""
    rng = np.random.default_rng(seed)
    mixing = rng.normal(size=(6, columns))

    def hidden(count: int) -> tuple[np.ndarray, Bools]:
        values = rng.normal(size=(count, 6))
        return values, np.linalg.norm(values - 0.7, axis=1) < 2.0

    def observed(values: np.ndarray) -> pd.DataFrame:
        X = rng.normal(size=(len(values), columns))
        X += values @ mixing
        return pd.DataFrame(X, copy=False).add_prefix("x")

    pool, inside = hidden(15 * positives)
    test, truth = hidden(TEST_ROWS)
    X = observed(np.r_[pool[inside][:positives], hidden(unlabeled)[0]])
    y = np.repeat([1, 0], [positives, unlabeled])
    name = f"{positives:,} + {unlabeled:,} × {columns:,}"
    return Task(name, X, y, observed(test), truth, float(inside.mean()))
