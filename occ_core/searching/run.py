"""Running a plan's tasks, and joining what they return into a record."""

from collections.abc import Callable, Container, Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace

import numpy as np

from occ_core.arrays import Floats
from occ_core.errors import OccError
from occ_core.models.catalogue import method_named
from occ_core.models.spec import Spec
from occ_core.numerics.threads import cores, one_blas_thread
from occ_core.searching.patterns import common_patterns, share_scores
from occ_core.searching.plan import Plan
from occ_core.searching.record import Failure, SearchRecord
from occ_core.searching.scoring_cost import billing
from occ_core.searching.tasks import Task, TaskResult, run_task
from occ_core.selection.consistency import is_consistent
from occ_core.selection.matrix import Conventions, ScoreMatrix
from occ_core.selection.ranking import with_ensemble

ONECLASS = Conventions(pooled=True, thresholds=50, goal="own")

# Called with the share of the work that is done.
Progress = Callable[[float], None]


def run_search(
    plan: Plan,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> SearchRecord:
    done, spent, total = {}, 0.0, sum(task.seconds for task in plan.tasks)
    for task, result in run_plan(plan, n_jobs, scheduler):
        done[task.key] = result
        spent += task.seconds
        if progress:
            progress(1.0 if len(done) == len(plan.tasks) else spent / total)
    return assemble(plan, done)


def run_plan(
    plan: Plan,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    done: Container[str] | None = None,
) -> Generator[tuple[Task, TaskResult], None, None]:
    """Yield each task as it finishes, skipping the keys in `done`. Closing this cancels."""
    if n_jobs is not None and n_jobs < 1 and n_jobs != -1:
        raise OccError("The number of jobs must be 1 or more, or -1 for all cores.")
    tasks = [task for task in plan.tasks if task.key not in (done or ())]
    if scheduler:
        from occ_core.searching.cluster import run_on_cluster  # Dask is optional

        yield from run_on_cluster(plan.data, tasks, scheduler)
        return
    pool = ThreadPoolExecutor(cores() if n_jobs in (None, -1) else n_jobs)
    try:
        with one_blas_thread():
            futures = {pool.submit(run_task, plan.data, task): task for task in tasks}
            for future in as_completed(futures):
                yield futures[future], future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def assemble(plan: Plan, done: Mapping[str, TaskResult]) -> SearchRecord:
    """The record of the models whose folds are all in `done`."""
    data, base = plan.data, plan.base
    index = {spec.key: position for position, spec in enumerate(plan.specs)}
    scores = np.empty((len(plan.specs), len(data.labels)))
    rejected, finished = np.zeros(len(plan.specs)), np.zeros(len(plan.specs), dtype=int)
    errors: dict[int, str] = {}
    for task in plan.tasks:
        if result := done.get(task.key):
            models = np.array([index[spec.key] for spec in task.specs])
            columns = np.flatnonzero(data.column_folds == task.fold)
            scores[np.ix_(models, columns)] = result.scores
            held_out = result.scores[:, data.labels[columns] > 0]
            rejected[models] += (held_out < result.training_cuts[:, None]).sum(axis=1)
            finished[models] += 1
            errors = {int(m): e for m, e in zip(models, result.errors, strict=True) if e} | errors
    failed = [*plan.refused, *(Failure(plan.specs[m], errors[m]) for m in sorted(errors))]
    kept = [m for m in np.flatnonzero(finished == data.fold_count) if m not in errors]
    if not kept and base is None:
        reasons = "".join(f" {f.spec.label}: {f.reason}" for f in failed[:1])
        raise OccError(f"No model could be fitted.{reasons}" if failed else "No model finished.")
    notes = list(plan.notes)
    if unfinished := len(plan.specs) - len(kept) - len(errors):
        notes.append(f"The search was stopped with {unfinished:,} models unfinished.")

    specs = [plan.specs[m] for m in kept]
    matrix = _matrix(
        plan, specs, scores if len(kept) == len(scores) else scores[kept], rejected[kept]
    )
    record = SearchRecord(plan.dataset, plan.settings, plan.sample, matrix, failed, notes)
    record = base.joined(record) if base else record
    if plan.settings.builds_ensembles:
        return replace(record, matrix=with_ensemble(record.matrix, billing(data)))
    return record


def _matrix(plan: Plan, specs: list[Spec], scores: Floats, rejected: Floats) -> ScoreMatrix:
    """`rejected` counts each model's held-out positives below the cut of its training rows."""
    data, dataset = plan.data, plan.dataset
    share_scores(scores, common_patterns(data.frame, data.y))
    positives, artificial = int((data.labels > 0).sum()), len(data.labels) - len(data.y)
    if data.blank[data.y > 0].all():
        raise OccError("Every labeled positive is blank in all the columns that are used.")
    return ScoreMatrix(
        scores=scores,
        labels=data.labels,
        folds=data.column_folds,
        specs=specs,
        own_thresholds=_own_thresholds(specs, scores[:, data.labels > 0], data.seed),
        conventions=ONECLASS if plan.settings.preset == "oneclass" else Conventions(),
        background=data.background,
        background_rows=artificial or dataset.unlabeled or dataset.negatives,
        consistent=is_consistent(rejected / positives, positives) | data.background.is_real,
        blank=np.pad(data.blank, (0, artificial)),
        groups=data.column_groups,
    )


def _own_thresholds(specs: list[Spec], positives: Floats, seed: int) -> Floats:
    return np.array(
        [
            method_named(spec.method).estimator(**spec.arguments(seed)).own_threshold(scores)
            for spec, scores in zip(specs, positives, strict=True)
        ]
    )
