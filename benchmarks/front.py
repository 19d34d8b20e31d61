"""The exact front of a large score matrix, against sorting that matrix's rows."""

from pathlib import Path

import numpy as np

from benchmarks.timing import print_table, timed
from occ_core.numerics.threads import map_threads
from occ_core.selection.curves import Curves
from occ_core.selection.front import exact_front


def run(data: Path, quick: bool) -> None:
    scores = np.random.default_rng(0).normal(size=(100 if quick else 1_000, 100_000))
    blocks = np.array_split(scores, 100)
    sort = timed(lambda: map_threads(lambda block: len(np.sort(block)), blocks), repeats=3)[0]

    def row(positives: int) -> list[object]:
        y = np.random.default_rng(1).permutation(np.arange(scores.shape[1]) < positives) * 1
        seconds = timed(lambda: exact_front(Curves.of(scores, y), np.arange(len(scores))), 3)[0]
        return [f"{len(scores):,} × {len(y):,}", f"{positives:,}", sort, seconds, seconds / sort]

    header = ["matrix", "positives", "sort on all cores, s", "front, s", "front / sort"]
    print_table(header, map(row, [100, 1_000, 10_000]))
