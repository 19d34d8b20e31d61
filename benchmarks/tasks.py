"""PU tasks whose truth is known: the fixed ones of the data folder, and ones drawn from tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Ints

TEST_ROWS = 3_000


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
