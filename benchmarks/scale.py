"""The default search on large tables: time, memory, use of cores, and the cost of sampling."""

import resource
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import occ_core as occ
from benchmarks.tasks import synthetic_task
from benchmarks.timing import print_table, timed
from occ_core.data.dataset import Dataset
from occ_core.models.catalogue import METHODS
from occ_core.searching.plan import make_plan
from occ_core.searching.presets import PRESETS
from occ_core.searching.settings import Settings
from occ_core.searching.warmup import warm_up

Size = tuple[int, int, int]  # positives, unlabeled rows, columns

SIZES = [
    (100, 1_000, 36),
    (1_000, 10_000, 36),
    (1_000, 100_000, 36),
    (1_000, 1_000_000, 36),
    (4_600, 2_000, 9),
    (46_000, 20_000, 9),
    (200, 2_000, 5_000),
]


def run(data: Path, quick: bool) -> None:
    header = ["table", "estimate, s", "search and choice, s", "fit and score all, s", "GB", "F1"]
    print_table(header, (_apart(size)[:6] for size in SIZES[: 2 if quick else None]))
    if quick:
        return
    rows = []
    for size in [(1_000, 30_000, 36), (200, 2_000, 2_000)]:
        (name, _, one, *_), (_, _, two, *_) = (_apart(size, n_jobs=n) for n in (1, 2))
        rows.append([name, one, two, one / two])
    print_table(["table", "one core, s", "two cores, s", "speed-up"], rows)
    rows = []
    for size, limit in [((1_000, 10_000, 36), 11_000), ((1_000, 300_000, 36), 301_000)]:
        sampled, whole = _apart(size), _apart(size, lifted=limit)
        rows.append([sampled[0], sampled[5], whole[5], sampled[2], whole[2]])
    print_table(["table", "F1", "F1 with limits lifted", "s", "s with limits lifted"], rows)


def _apart(size: Size, **options: Any) -> list[Any]:
    """In a process of its own, so that peak memory is this search's."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(_search, size, **options).result()


def _search(size: Size, n_jobs: int | None = None, lifted: int = 0) -> list[Any]:
    if lifted:
        _lift_limits(lifted)
    warm_up()
    task = synthetic_task(*size, seed=1)
    estimate = make_plan(Dataset.from_arrays(task.X, task.y), Settings()).seconds(n_jobs)
    searching, result = timed(lambda: occ.search(task.X, task.y, n_jobs=n_jobs))
    choosing, choice = timed(result.recommend)
    fitting, model = timed(lambda: result.fit(choice))
    scoring = timed(lambda: result.scored(choice, model))[0]
    f1 = occ.evaluate(model.score_samples(task.X_test), task.truth, choice.threshold).f1
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return [task.name, estimate, searching + choosing, fitting + scoring, peak, f1]


def _lift_limits(rows: int) -> None:
    """Search every row. Methods train on all of a table of up to 11,000 rows, else as usual."""
    PRESETS["standard"] = replace(PRESETS["standard"], rows=rows)
    if rows <= 11_000:
        for name, method in METHODS.items():
            METHODS[name] = replace(method, max_rows=rows, max_others=rows)
