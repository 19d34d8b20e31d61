"""Numbers that stand for no value: infinities and the no-data codes of rasters and loggers."""

import numpy as np

from occ_core.arrays import Bools, Floats

NO_DATA_CODES = [-999, -999.25, -999.9, -999.99, -9999, -9999.9, -9999.99, -32767, -32768]
NO_DATA_CODES += [-99999, -999999, -2147483647, -2147483648]
# Rasters and Parquet files often hold them in single precision.
NO_DATA_CODES += np.array(NO_DATA_CODES, np.float32).tolist()
# Fill values such as -3.4e38 and 9.97e36 lie beyond this, and no measurement does.
HUGE = 1e30

_HIGHEST_CODE = max(NO_DATA_CODES)


def all_ordinary(values: Floats) -> bool:
    """A quick test that rules out any gap."""
    return values.size == 0 or bool(values.min() > _HIGHEST_CODE and values.max() < HUGE)


def code_floors(values: Floats) -> Floats:
    """For each column, the level below which a code is no measurement: twice its lowest value."""
    lowest = values.min(axis=0, initial=0.0)
    for column in np.flatnonzero(~(lowest > _HIGHEST_CODE)):
        real = values[:, column]
        lowest[column] = real[(real > -HUGE) & ~np.isin(real, NO_DATA_CODES)].min(initial=0.0)
    return 2 * lowest


def find_gaps(values: Floats, floors: Floats) -> Bools:
    gaps = ~((values > -HUGE) & (values < HUGE))
    low = values < np.minimum(floors, _HIGHEST_CODE + 1)
    gaps[low] |= np.isin(values[low], NO_DATA_CODES)
    return gaps


def with_gaps(values: Floats) -> Floats:
    """`values` with NaN for everything that stands for no value."""
    if all_ordinary(values):
        return values
    return np.where(find_gaps(values, code_floors(values)), np.nan, values)
