"""What the training data looked like, kept with a model to read and judge new rows."""

import numpy as np
import pandas as pd

from occ_core.arrays import State
from occ_core.data.frames import kinds_of, numbers_of
from occ_core.data.gaps import code_floors, find_gaps
from occ_core.data.levels import factorize
from occ_core.data.options import ReadOptions

SAMPLE_CELLS = 5_000_000
MAX_KNOWN_LEVELS = 2000


def profile_of(frame: pd.DataFrame, options: ReadOptions | None = None) -> State:
    """Summarise the feature columns, and the notation of the file that they came from."""
    options = options or ReadOptions()
    kinds = kinds_of(frame)
    is_category = np.array(kinds) == "category"
    values = numbers_of(frame.loc[:, ~is_category])
    values = values[:: 1 + values.size // SAMPLE_CELLS]
    floors = code_floors(values)
    real = np.ma.masked_array(values, find_gaps(values, floors))
    levels = [factorize(column)[1] for _, column in frame.loc[:, is_category].items()]
    return {
        "columns": frame.columns.tolist(),
        "kinds": kinds,
        "decimal": options.decimal,
        "day_first": options.day_first,
        "missing": list(options.missing or ()),
        # One entry for each number or date column.
        "floors": floors,
        "low": real.min(axis=0).filled(0.0),
        "high": real.max(axis=0).filled(0.0),
        "mean": real.mean(axis=0).filled(0.0),
        "spread": real.std(axis=0).filled(0.0),
        "gap_share": np.ma.getmaskarray(real).mean(axis=0),
        # One entry for each category column; None where there are too many to list.
        "levels": [known if len(known) <= MAX_KNOWN_LEVELS else None for known in levels],
    }
