"""The notebook's 252 biased SVMs on ten folds, beside a scikit-learn loop on the same cores.

Both stop at a tolerance of 1e-3. A model's difference is its largest |ours - peer| / (1 + |peer|).
"""

import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import occ_core as occ
from benchmarks.peers.kernel_methods import svc
from benchmarks.timing import print_table, timed
from occ_core.arrays import Floats, Ints
from occ_core.models.catalogue.entry import Params
from occ_core.numerics.threads import cores
from occ_core.searching.result import SearchResult

REFERENCE = Path(__file__).parents[1] / "tests" / "reference" / "oneclass" / "train.csv"


class Input(NamedTuple):
    X: Floats
    y: Ints
    folds: Ints

    def search(self) -> SearchResult:
        result: SearchResult = occ.search(self.X, self.y, preset="oneclass", folds=self.folds)
        return result

    def search_seconds(self) -> float:
        return timed(self.search)[0]

    def loop(self, grid: Sequence[Params], folds: Sequence[int]) -> Floats:
        """scikit-learn's held-out scores on these folds, and NaN on the others."""
        scores = np.full((len(grid), len(self.y)), np.nan)
        for fold in folds:
            held = self.folds == fold
            Z = (self.X - self.X[~held].mean(axis=0)) / self.X[~held].std(axis=0, ddof=1)
            split = Z[~held], self.y[~held], Z[held]
            scores[:, held] = Parallel(cores())(delayed(svc)(params, *split) for params in grid)
        return scores


def reference_input() -> Input:
    table = pd.read_csv(REFERENCE)
    y = (table["label"] == "pos").to_numpy(int)
    return Input(table[["x1", "x2"]].to_numpy(), y, table["fold"].to_numpy())


def landsat_input(data: Path) -> Input:
    table, rng = pd.read_csv(data / "landsat.csv.gz"), np.random.default_rng(0)
    positives = rng.choice(np.flatnonzero(table.pop("cover") == "damp grey soil"), 200, False)
    unlabeled = rng.choice(np.setdiff1d(np.arange(len(table)), positives), 2000, False)
    X = table.to_numpy(float)[np.r_[positives, unlabeled]]
    return Input(X, np.repeat([1, 0], [200, 2000]), np.arange(len(X)) % 10)


def first_run_seconds(rows: Input) -> float:
    """One search in a new process that finds nothing compiled."""
    with (
        TemporaryDirectory() as empty,
        patch.dict(os.environ, NUMBA_CACHE_DIR=empty),
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
    ):
        return pool.submit(rows.search_seconds).result()


def race(name: str, rows: Input, peer_folds: int) -> Sequence[object]:
    ours, result = timed(rows.search, repeats=3)
    grid = [result.matrix.specs[model].params for model in result.models.index]
    folds = np.unique(rows.folds).tolist()
    rows.loop(grid[: 4 * cores()], folds[:1])  # starts the peer's worker processes
    theirs, expected = timed(lambda: rows.loop(grid, folds[:peer_folds]))
    theirs *= len(folds) / peer_folds
    mark = "~" * (peer_folds < len(folds))
    differences = np.nanmax(np.abs(result.scores - expected) / (1 + np.abs(expected)), axis=1)
    spread = " / ".join(f"{value:.2g}" for value in np.quantile(differences, [0.5, 0.9, 1]))
    speed = f"{mark}{theirs / ours:.0f}×"
    return name, ours, f"{mark}{theirs:.3g}", speed, spread, first_run_seconds(rows)


def run(data: Path, quick: bool) -> None:
    races = (
        ("reference, 50 + 200 × 2", reference_input(), 10),
        ("Landsat, 200 + 2,000 × 36", landsat_input(data), 1 if quick else 10),
    )
    print(f"### 252 biased SVMs, ten folds, {cores()} cores\n")
    header = "input", "ours, s", "scikit-learn, s", "speed", "difference: median / 90% / largest"
    print_table((*header, "our first run, with compilation, s"), (race(*each) for each in races))
    if quick:
        print('"~": scikit-learn ran one fold, and its time is scaled up.\n')
