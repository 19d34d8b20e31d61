"""What a user waits for on 10,000 to 100,000 rows: the default search, its choice and its fit."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import occ_core as occ
from benchmarks.tasks import Task, synthetic_task, table_task
from benchmarks.timing import print_table, timed
from occ_core.searching.warmup import warm_up
from occ_core.selection.metrics import f1_of


def run(data: Path, quick: bool) -> None:
    warm_up()
    header = ["table", "search, s", "recommend, s", "fit, s", "F1", "F1 at the best cut"]
    print_table(header, map(_figures, _tasks(data, quick)))


def _tasks(data: Path, quick: bool) -> Iterator[Task]:
    yield table_task(data, "shuttle", 100, 10_000)
    yield synthetic_task(1_000, 10_000, 36, seed=1)
    if not quick:
        yield table_task(data, "shuttle", 2_000, 30_000)
        yield table_task(data, "bananas", 3_000, 20_000)
        yield table_task(data, "bananas", 500, 100_000)
        yield synthetic_task(5_000, 20_000, 9, seed=1)
        yield synthetic_task(200, 30_000, 100, seed=1)
        yield synthetic_task(1_000, 100_000, 36, seed=1)


def _figures(task: Task) -> list[Any]:
    searching, result = timed(lambda: occ.search(task.X, task.y))
    choosing, choice = timed(result.recommend)
    fitting, model = timed(lambda: result.fit(choice))
    real = occ.evaluate(model.score_samples(task.X_test), task.truth, choice.threshold)
    best = f1_of(real.precision_recall["precision"], real.precision_recall["recall"]).max()
    return [task.name, searching, choosing, fitting, real.f1, float(best)]
