"""The unit of work: one method's grid on one fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from occ_core.arrays import Floats, State
from occ_core.errors import OccError
from occ_core.models.base import Outcome
from occ_core.models.catalogue import method_named
from occ_core.models.spec import Spec
from occ_core.numerics.threads import single_core
from occ_core.searching.splits import SearchData
from occ_core.selection.consistency import REJECTED

TRAINING_ROWS_SCORED = 1_000


@dataclass(frozen=True)
class Task:
    key: str  # a hash of all that decides the result
    specs: tuple[Spec, ...]  # of one method and one scaling
    fold: int
    seconds: float  # a rough estimate, for one core


@dataclass(frozen=True)
class TaskResult:
    scores: Floats  # models × held-out rows
    errors: Sequence[str | None]
    training_cuts: Floats  # per model, for consistency selection; unused with unlabeled rows

    def state(self) -> State:
        return dict(vars(self))

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(**state)


def run_task(data: SearchData, task: Task) -> TaskResult:
    held_out = int((data.column_folds == task.fold).sum())
    with single_core(), np.errstate(all="ignore"):
        try:
            outcomes = _score(data, task)
        except Exception as error:
            outcomes = [error] * len(task.specs)
    scores, cuts = np.zeros((len(outcomes), held_out)), np.zeros(len(outcomes))
    errors = [_reason(outcome) for outcome in outcomes]
    for model, outcome in enumerate(outcomes):
        if errors[model] is None and not isinstance(outcome, Exception):
            scores[model] = outcome[:held_out]
            if len(outcome) > held_out:
                cuts[model] = np.quantile(outcome[held_out:], REJECTED)
    return TaskResult(scores, errors, cuts)


def _score(data: SearchData, task: Task) -> list[Outcome]:
    split = data.split(task.fold)
    scaler, X, y = split.prepare(task.specs[0])
    X_new = scaler.transform(split.held_out)
    if not data.background.is_real:
        X_new = np.r_[X_new, X[:: -(-len(X) // TRAINING_ROWS_SCORED)]]
    grid = [spec.arguments(data.seed) for spec in task.specs]
    return method_named(task.specs[0].method).estimator.score_grid(grid, X, y, X_new)


def _reason(outcome: Outcome) -> str | None:
    if isinstance(outcome, OccError):
        return str(outcome)
    if isinstance(outcome, Exception):
        return f"{type(outcome).__name__}: {outcome}"
    return None if np.isfinite(outcome).all() else "Some of its scores are not finite."
