"""The `.occ` file: a fitted model with its preparation, threshold and provenance."""

from pathlib import Path
from typing import IO

from occ_core.errors import OccError
from occ_core.searching.model import Model
from occ_core.store.archive import read_archive, write_archive

KIND = "model"


def save(model: Model, target: str | Path | IO[bytes]) -> None:
    """Write `model` to a path, whole or not at all, or to an open file."""
    write_archive(target, KIND, model.state())


def load(source: str | Path | bytes) -> Model:
    """Read a model from a path or from a file's bytes. No code in the file is run."""
    state = read_archive(source, KIND)
    try:
        return Model.from_state(state)
    except OccError:
        raise
    except Exception as error:
        raise OccError("The model file is damaged: its parts do not fit together.") from error
