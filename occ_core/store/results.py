"""A search's record as the plain data that files hold, and back."""

from collections.abc import Sequence
from dataclasses import asdict, fields

import numpy as np

from occ_core.arrays import State
from occ_core.checking.answers import Answer, require_unlabeled
from occ_core.data.dataset import Dataset
from occ_core.errors import OccError
from occ_core.models.spec import Spec
from occ_core.searching.record import Failure, SearchRecord
from occ_core.searching.result import SearchResult
from occ_core.searching.sampling import Sample
from occ_core.searching.settings import Settings
from occ_core.searching.splits import SearchData
from occ_core.selection.background import Background
from occ_core.selection.ensembles import Blend
from occ_core.selection.matrix import Conventions, ScoreMatrix


def result_state(record: SearchRecord) -> State:
    """Everything but the dataset, which the store keeps once."""
    return {
        "matrix": _matrix_state(record.matrix),
        "settings": record.settings.state(),
        "sample": dict(vars(record.sample)),
        "failed": [{**asdict(f.spec), "reason": f.reason} for f in record.failed],
        "notes": record.notes,
        "answers": _answers_state(record.answers),
        "lessons": [[model, _answers_state(taught)] for model, taught in record.lessons.items()],
    }


def result_from(dataset: Dataset, state: State) -> SearchResult:
    settings, sample = Settings.from_state(state["settings"]), Sample(**state["sample"])
    matrix = _matrix_from(state["matrix"], SearchData.of(dataset, sample, settings.seed))
    failed = [Failure(Spec(f["method"], f["params"]), f["reason"]) for f in state["failed"]]
    answers = _answers_from(state["answers"], dataset)
    lessons = {model: _answers_from(taught, dataset) for model, taught in state["lessons"]}
    bases = {model: spec.base for model, spec in enumerate(matrix.specs) if spec.base is not None}
    if bases.keys() != lessons.keys() or not set(bases.values()) <= {*matrix.unlearned()}:
        raise OccError("The stored answers do not match the models that learned from them.")
    notes = state["notes"]
    return SearchResult(
        SearchRecord(dataset, settings, sample, matrix, failed, notes, answers, lessons)
    )


def _answers_state(answers: Sequence[Answer]) -> list[State]:
    return [asdict(answer) for answer in answers]


def _answers_from(state: list[State], dataset: Dataset) -> tuple[Answer, ...]:
    answers = tuple(Answer(**answer) for answer in state)
    require_unlabeled((answer.row for answer in answers), dataset.y)
    return answers


def _matrix_state(matrix: ScoreMatrix) -> State:
    state = {field.name: getattr(matrix, field.name) for field in fields(matrix)}
    del state["blank"], state["groups"]  # they follow from the dataset
    return state | {
        "specs": [asdict(spec) for spec in matrix.specs],
        "conventions": asdict(matrix.conventions),
        "blends": [[model, dict(vars(blend))] for model, blend in matrix.blends.items()],
    }


def _matrix_from(state: State, data: SearchData) -> ScoreMatrix:
    shape, labels = (len(state["specs"]), len(state["folds"])), state["labels"]
    if (
        state["scores"].shape != shape
        or labels.shape != shape[1:]
        or len(labels) < len(data.y)
        or not {0, 1} <= set(np.unique(labels))
    ):
        raise OccError("The stored scores do not match their models and rows.")
    parsed: State = {
        "specs": [Spec(**spec) for spec in state["specs"]],
        "conventions": Conventions(**state["conventions"]),
        "background": Background(state["background"]),
        "blends": {model: Blend(**blend) for model, blend in state["blends"]},
        "blank": np.pad(data.blank, (0, len(labels) - len(data.y))),
        "groups": data.column_groups,
    }
    return ScoreMatrix(**(state | parsed))
