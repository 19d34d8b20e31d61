"""All that a search will do, worked out before any of it is done."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from occ_core import __version__
from occ_core.data.dataset import Dataset
from occ_core.data.encoding import Encoder
from occ_core.errors import OccError
from occ_core.models.catalogue import method_named
from occ_core.models.catalogue.entry import Grid, Params
from occ_core.models.spec import Spec
from occ_core.numerics.threads import cores
from occ_core.searching.cost import task_seconds
from occ_core.searching.grids import expand, fitted_to, require_few_models, specs_for
from occ_core.searching.record import Failure, SearchRecord
from occ_core.searching.sampling import Sample, draw_sample
from occ_core.searching.settings import Settings
from occ_core.searching.splits import CACHE_BYTES, ROWS_FOR_SCALE, SearchData
from occ_core.searching.tasks import Task

MAX_SCORES = 150_000_000
WORKER_BYTES = 400_000_000


@dataclass(frozen=True)
class Plan:
    dataset: Dataset
    settings: Settings
    sample: Sample
    data: SearchData
    specs: list[Spec]
    tasks: list[Task]
    refused: list[Failure]  # models whose parameters are not valid
    notes: list[str]
    base: SearchRecord | None = None  # the search that this plan adds models to

    @property
    def fits(self) -> int:
        return len(self.specs) * self.data.fold_count

    @property
    def grid(self) -> dict[str, list[Params]]:
        """Each method's models."""
        grid: dict[str, list[Params]] = {}
        for spec in self.specs:
            grid.setdefault(spec.method, []).append(spec.params)
        return grid

    def seconds(self, n_jobs: int | None = None) -> float:
        """A rough estimate of the time it takes."""
        seconds = [task.seconds for task in self.tasks]
        return max([sum(seconds) / min(n_jobs or cores(), cores()), *seconds])

    @property
    def memory(self) -> int:
        """A rough estimate of the bytes it needs, besides the dataset."""
        fold = 8 * len(self.data.labels) * self.data.width
        scores = 8 * len(self.data.labels) * len(self.specs)
        cached = min(fold * self.data.fold_count, CACHE_BYTES)
        return cached + 3 * scores + min(cores(), len(self.tasks)) * min(WORKER_BYTES, 50 * fold)


def make_plan(dataset: Dataset, settings: Settings) -> Plan:
    sample, notes = draw_sample(dataset, settings, _width(dataset))
    data = SearchData.of(dataset, sample, settings.seed)
    specs, left_out = specs_for(data, settings)
    if not data.background.is_real:
        notes.append("There are only positives, so models are set against artificial outliers.")
    return _plan(dataset, settings, sample, data, specs, [*dataset.notes, *notes, *left_out])


def extension_plan(base: SearchRecord, grid: Mapping[str, Grid]) -> Plan:
    """A plan for those models of `grid` that `base` has not tried, on the same folds."""
    data = base.data()
    wanted = fitted_to(data, [spec for name in grid for spec in expand(name, grid[name])])
    tried = {spec.key for spec in (*base.matrix.specs, *(f.spec for f in base.failed))}
    specs = [spec for spec in wanted if spec.key not in tried]
    if not specs:
        raise OccError("Every model of this grid has been tried already.")
    require_few_models(len(specs) + len(base.matrix.specs))
    return _plan(base.dataset, base.settings, base.sample, data, specs, base.notes, base)


def _plan(
    dataset: Dataset,
    settings: Settings,
    sample: Sample,
    data: SearchData,
    wanted: list[Spec],
    notes: list[str],
    base: SearchRecord | None = None,
) -> Plan:
    specs, refused = [], []
    for spec in wanted:
        try:
            method_named(spec.method).check(spec.params)
            specs.append(spec)
        except OccError as error:
            refused.append(Failure(spec, str(error)))
    if not specs:
        raise OccError(f"{refused[0].spec.method}: {refused[0].reason}")
    models = len(specs) + (len(base.matrix.specs) if base else 0)
    if models * len(data.labels) > MAX_SCORES:
        raise OccError(
            f"{models:,} models on {len(data.labels):,} rows is past the limit of "
            f"{MAX_SCORES:,} scores. Try fewer models."
        )
    notes = list(dict.fromkeys([*notes, *_sampling_notes(data, specs)]))
    return Plan(
        dataset, settings, sample, data, specs, _tasks(data, sample, specs), refused, notes, base
    )


def _tasks(data: SearchData, sample: Sample, specs: list[Spec]) -> list[Task]:
    """Slowest family first, so that the cores finish together; a family's folds stay together,
    so that a cancelled search has whole models to show."""
    family = attrgetter("family")
    rows = hashlib.sha256(sample.rows.tobytes() + sample.folds.tobytes()).hexdigest()
    held_out = len(data.labels) // data.fold_count
    tasks = []
    for (name, scaling), group in groupby(sorted(specs, key=family), family):
        grid = tuple(group)
        scale = data.scale(grid[0])
        seconds = task_seconds(method_named(name), scale, grid, held_out, scaling == "rank")
        content = repr([__version__, rows, data.seed, [spec.key for spec in grid]])
        digest = hashlib.sha256(content.encode()).hexdigest()[:24]
        tasks += [Task(f"{digest}-{fold}", grid, fold, seconds) for fold in range(data.fold_count)]
    return sorted(tasks, key=lambda task: -task.seconds)


def _sampling_notes(data: SearchData, specs: list[Spec]) -> list[str]:
    limited: dict[int, list[str]] = {}
    positives = int((data.y > 0).sum())
    for name in dict.fromkeys(spec.method for spec in specs):
        method = method_named(name)
        most = method.most_rows(positives)
        if (len(data.y) if method.kind == "pu" else positives) > most:
            limited.setdefault(most, []).append(method.title)
    parts = [f"{rows:,} for {', '.join(names)}" for rows, names in sorted(limited.items())]
    return [f"Slower methods train on a sample of rows: {'; '.join(parts)}."] if parts else []


def _width(dataset: Dataset) -> int:
    """About how many columns the encoded table has."""
    some = slice(None, None, 1 + len(dataset.y) // ROWS_FOR_SCALE)
    return len(Encoder.fit(dataset.X.iloc[some], dataset.y[some]).indicator)
