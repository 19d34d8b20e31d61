"""A search's result as the plain data that files hold, and back."""

from dataclasses import asdict

import numpy as np

from occ_core.arrays import State
from occ_core.data.dataset import Dataset
from occ_core.errors import OccError
from occ_core.models.spec import Spec
from occ_core.searching.result import Failure, SearchResult
from occ_core.searching.sampling import Sample
from occ_core.searching.settings import Settings
from occ_core.selection.ensembles import Blend
from occ_core.selection.matrix import Conventions


def result_state(result: SearchResult) -> State:
    """Everything but the dataset, which the store keeps once."""
    return {
        "matrix": result.matrix,
        "labels": result.labels,
        "folds": result.folds,
        "specs": [asdict(spec) for spec in result.specs],
        "own_thresholds": result.own_thresholds,
        "conventions": asdict(result.conventions),
        "background": result.background,
        "background_rows": result.background_rows,
        "consistent": result.consistent,
        "settings": result.settings.state(),
        "sample": dict(vars(result.sample)),
        "blends": [[model, dict(vars(blend))] for model, blend in result.blends.items()],
        "failed": [{**asdict(f.spec), "reason": f.reason} for f in result.failed],
        "notes": result.notes,
    }


def result_from(dataset: Dataset, state: State) -> SearchResult:
    parsed: State = {
        "specs": [Spec(**spec) for spec in state["specs"]],
        "conventions": Conventions(**state["conventions"]),
        "settings": Settings.from_state(state["settings"]),
        "sample": Sample(**state["sample"]),
        "blends": {model: Blend(**blend) for model, blend in state["blends"]},
        "failed": [Failure(Spec(f["method"], f["params"]), f["reason"]) for f in state["failed"]],
    }
    result = SearchResult(dataset=dataset, **(state | parsed))
    shape, labels = (len(result.specs), len(result.folds)), result.labels
    if (
        result.matrix.shape != shape
        or labels.shape != shape[1:]
        or not {0, 1} <= set(np.unique(labels))
    ):
        raise OccError("The stored scores do not match their models and rows.")
    return result
