"""`python -m benchmarks.calibrate [METHOD ...]` measures the rates of the time estimate."""

import json
import sys
from time import thread_time

import numpy as np
from scipy.optimize import nnls

from benchmarks.tasks import synthetic_task
from occ_core.data.dataset import Dataset
from occ_core.models.catalogue import METHODS
from occ_core.searching.cost import RATES_FILE, work_of
from occ_core.searching.plan import make_plan
from occ_core.searching.settings import Settings
from occ_core.searching.tasks import run_task
from occ_core.searching.warmup import warm_up

# Positives, unlabeled rows, columns.
SIZES = [
    (50, 200, 2),
    (100, 1_000, 4),
    (100, 1_000, 30),
    (100, 1_000, 200),
    (150, 1_500, 2_500),
    (500, 5_000, 12),
    (600, 4_000, 300),
    (300, 60_000, 5),
    (1_500, 60_000, 50),
    (4_000, 4_000, 4),
    (25_000, 15_000, 16),
]


def main(names: list[str]) -> None:
    warm_up()
    runs: dict[str, list[tuple[dict[str, float], float, int]]] = {name: [] for name in names}
    for size in SIZES:
        drawn = synthetic_task(*size)
        narrow_enough = [name for name in names if size[2] <= METHODS[name].max_features]
        settings = Settings("thorough", narrow_enough, folds=5)
        plan = make_plan(Dataset.from_arrays(drawn.X, drawn.y), settings)
        plan.data.split(0)
        for task in plan.tasks:
            spec = task.specs[0]
            if task.fold == 0 and spec.scaling != "rank":
                start = thread_time()
                run_task(plan.data, task)
                seconds = thread_time() - start
                work = work_of(METHODS[spec.method], plan.data.scale(spec), len(plan.data.y) // 5)
                runs[spec.method].append((work, seconds, len(task.specs)))
    rates = json.loads(RATES_FILE.read_text()) | {name: _rates(runs[name]) for name in names}
    lines = [f" {json.dumps(name)}: {json.dumps(rates[name])}" for name in METHODS]
    RATES_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _rates(runs: list[tuple[dict[str, float], float, int]]) -> dict[str, float]:
    """Seconds per unit of each kind of work, with the least relative error."""
    work, seconds, models = zip(*runs, strict=True)
    shares = np.array([list(amounts.values()) for amounts in work]) / np.array(seconds)[:, None]
    unit = shares.max(axis=0)
    rates = nnls(shares / unit, np.ones(len(runs)))[0] / unit
    found = {kind: float(f"{rate:.2g}") for kind, rate in zip(work[0], rates, strict=True) if rate}
    return {"models": int(np.median(models)), **found}


if __name__ == "__main__":
    main(sys.argv[1:] or list(METHODS))
