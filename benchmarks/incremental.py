"""Updating an `incsvdd`, threshold included, beside fitting it again."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import clone

from benchmarks.timing import print_table, timed
from occ_core.arrays import Floats
from occ_core.models.descriptions.incsvdd import IncSVDD
from occ_core.numerics.distances import typical_squared_distance

UPDATES = 30


def race(stream: Floats, kernel: str, window: int) -> Sequence[object]:
    """Each update adds one row and drops the oldest."""
    model = IncSVDD(kernel=kernel, sigma=typical_squared_distance(stream) ** 0.5, window=window)
    model.fit(stream[: window - 1]).partial_fit(stream[window - 1 : window + 1])
    arriving = stream[window + 1 :][:UPDATES]
    update = timed(lambda: [model.partial_fit(row[None]) for row in arriving])[0] / UPDATES
    refit, batch = timed(lambda: clone(model).fit(model.rows_), repeats=3)
    queries = stream[-1000:]
    gap = np.abs(model.decision_function(queries) - batch.decision_function(queries)).max()
    return kernel, f"{window:,}", update, refit, f"{refit / update:.0f}×", gap / abs(batch.offset_)


def run(data: Path, quick: bool) -> None:
    table = pd.read_csv(data / "shuttle.csv.gz").drop(columns="Class")
    stream = ((table - table.mean()) / table.std()).to_numpy()
    windows = (500, 5_000) if quick else (500, 5_000, 50_000)
    print("### A sliding window over the shuttle rows\n")
    print_table(
        ("kernel", "rows", "update, s", "batch fit, s", "speed", "relative difference"),
        (race(stream, kernel, window) for kernel in ("linear", "rbf") for window in windows),
    )
