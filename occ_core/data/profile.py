"""What the training data looked like, kept with a model to read and judge new rows."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from occ_core.arrays import State
from occ_core.data.frames import kinds_of, numbers_of
from occ_core.data.gaps import with_gaps
from occ_core.data.levels import factorize
from occ_core.data.options import ReadOptions

SAMPLE_CELLS = 5_000_000
MAX_KNOWN_LEVELS = 2000


def profile_of(frame: pd.DataFrame, options: ReadOptions | None = None) -> State:
    """Summarise the feature columns, and the notation of the file that they came from."""
    is_category = np.array(kinds_of(frame)) == "category"
    values = with_gaps(numbers_of(frame.loc[:, ~is_category]))
    sample = np.ma.masked_invalid(values[:: 1 + values.size // SAMPLE_CELLS])
    levels = {name: factorize(column)[1] for name, column in frame.loc[:, is_category].items()}
    return {
        "options": asdict(options or ReadOptions()),
        # These have one entry for each number or date column.
        "measured": frame.columns[~is_category].tolist(),
        "low": np.fmin.reduce(values),
        "high": np.fmax.reduce(values),
        "mean": sample.mean(axis=0).filled(np.nan),
        "spread": sample.std(axis=0).filled(np.nan),
        "levels": {name: known for name, known in levels.items() if len(known) <= MAX_KNOWN_LEVELS},
    }
