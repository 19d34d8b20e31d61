"""Scoring with the default choice, against a 100-tree scikit-learn forest on the same cores."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

import occ_core as occ
from benchmarks.tasks import Task, fixed_tasks, pixel_tasks, synthetic_task, table_task
from benchmarks.timing import print_table, timed
from occ_core.searching.warmup import warm_up

CELLS = 10_000_000
MOST_ROWS = 500_000


def run(data: Path, quick: bool) -> None:
    warm_up()
    header = ["input", "columns", "models", "ours, rows/s", "forest, rows/s", "speed"]
    print_table(header, map(_figures, _tasks(data, quick)))


def _tasks(data: Path, quick: bool) -> Iterator[Task]:
    yield from list(pixel_tasks(data))[: 1 if quick else None]
    yield table_task(data, "shuttle", 100, 10_000)
    if not quick:
        yield table_task(data, "bananas", 500, 10_000)
        yield table_task(data, "telco_churn", 300, 3_000)
        yield synthetic_task(1_000, 10_000, 36)
        wanted = ("landsat_damp_grey_soil", "letter_vowels", "spam", "mnist", "dna_exon_intron")
        yield from (task for task in fixed_tasks(data) if task.name in wanted)


def _figures(task: Task) -> list[Any]:
    """Our time is that of `apply` on a DataFrame. The forest gets its rows already encoded."""
    model = occ.search(task.X, task.y).fit()
    columns = len(model.encoder.indicator)
    rows = np.resize(np.arange(len(task.X_test)), min(MOST_ROWS, CELLS // columns))
    frame: pd.DataFrame = task.X_test.iloc[rows]
    forest = RandomForestClassifier(100, n_jobs=-1, random_state=0)
    forest.fit(model.encoder.transform(task.X), task.y)
    encoded = model.encoder.transform(frame)
    ours = timed(lambda: model.apply(frame), repeats=3)[0]
    theirs = timed(lambda: forest.predict_proba(encoded), repeats=3)[0]
    speeds = len(rows) / ours, len(rows) / theirs
    return [task.name, columns, len(model.members), *speeds, f"{theirs / ours:.1f}×"]
