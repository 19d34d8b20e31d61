"""The `.occ` file: a fitted model with its preparation, threshold and provenance."""

from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from occ_core.applying.drift import Drift
from occ_core.applying.model import Model
from occ_core.archive import read_archive, write_archive
from occ_core.atomic import user_output
from occ_core.data.options import ReadOptions
from occ_core.errors import OccError

KIND = "model"


def save(model: Model, target: str | Path | IO[bytes]) -> None:
    """Write `model` to a path, whole or not at all, or to an open file."""
    state = model.state()
    with user_output(target) as file:
        write_archive(file, KIND, state)


def load(source: str | Path | bytes) -> Model:
    """Read a model from a path or from a file's bytes. No code in the file is run."""
    state = read_archive(source, KIND)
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
    scores = model.score_samples(row)
    if scores.shape != (1,) or not np.isfinite(scores).all() or np.isnan(model.threshold):
        raise ValueError("no usable score")
    if not isinstance(model.provenance, dict):
        raise TypeError("no provenance")
    ReadOptions.from_dict(model.profile["options"])
    drift = Drift(model.profile)
    drift.add(row, model.encoder.blank(row))
    drift.notes()
