"""Opening a `.occ` file: a fitted model with its preparation, threshold and provenance."""

from pathlib import Path

import numpy as np
import pandas as pd

from occ_core.applying.drift import Drift
from occ_core.applying.model import FILE_KIND, Model
from occ_core.archive import read_archive
from occ_core.data.options import ReadOptions
from occ_core.errors import OccError


def load(source: str | Path | bytes) -> Model:
    """Read a model from a path or from a file's bytes. No code in the file is run."""
    state = read_archive(source, FILE_KIND)
    try:
        model = Model.from_state(state)
        _try_out(model)
    except OccError:
        raise
    except Exception as error:
        raise OccError("The model file is damaged: its parts do not fit together.") from error
    return model


def _try_out(model: Model) -> None:
    """Apply the model to a row of gaps, so that a damaged file fails here and not in use."""
    row = pd.DataFrame(np.nan, index=[0], columns=model.features)
    if not np.isfinite(model.judge(row)[0]).all() or np.isnan(model.threshold):
        raise ValueError("no usable score")
    model.score_encoded(model.reference.rows)
    twins = model.reference.twins
    if twins.shape != (len(model.features),) or not 0 <= twins.min() <= twins.max() < len(twins):
        raise ValueError("the twins are not the model's columns")
    ReadOptions.from_dict(model.profile["options"])
    drift = Drift(model)
    drift.add(row, model.apply(row))
    drift.notes()
