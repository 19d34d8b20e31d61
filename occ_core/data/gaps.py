"""Numbers that stand for no value: infinities and the no-data codes of rasters and loggers.

-9999 usually means "no data", but in a column of sea depths it could be real. So a code is a gap
only where it lies outside the range of its column's measurements.
"""

import numpy as np

from occ_core.arrays import Bools, Floats

_CODES = [-99, -99.9, -99.99, -999, -999.25, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999]
_CODES += [999, 999.9, 9999, 9999.9, 99999, 999999, -999999, 1e20, -6999, -7777, -8888, -9998]
_CODES += [32767, -32767, -32768, 65535, 2**31 - 1, 1 - 2**31, -(2**31), 2**32 - 1]
# Rasters and Parquet files often hold them in single precision.
NO_DATA_CODES = np.union1d(_CODES, np.array(_CODES, np.float32))
# Fill values such as -3.4e38 and 9.97e36 lie beyond this. Few measurements do, such as the mass of
# a star: those are told by their variety, or by being within a millionfold of the other values.
HUGE, FEW_FILL_VALUES, NEAR_HUGE = 1e30, 3, 1e6
LARGEST = 1e100  # beyond it, sums of squares overflow
# A spike has at least 5 rows, and 5 times as many as any of the 20 nearest values. Among counts
# that fall by chance, that is as good as never.
SPIKE_ROWS, SPIKE_HEIGHT, NEIGHBOURS = 5, 5, 20


def all_ordinary(values: Floats) -> bool:
    """A quick test that rules out any gap."""
    return values.size == 0 or bool(values.min() > -99 and values.max() < 999)


def measured_bounds(values: Floats) -> Floats:
    """Two rows: for each column, the levels below and above which a code is no measurement.

    They are twice the column's extremes, or the extremes themselves if a code piles up beyond them.
    """
    extremes = np.array([values.min(axis=0, initial=0.0), values.max(axis=0, initial=0.0)])
    is_suspect = ~(np.abs(extremes) < HUGE) | np.isin(extremes, NO_DATA_CODES)
    bounds = 2 * extremes.clip(-LARGEST, LARGEST)
    for column in np.flatnonzero(is_suspect.any(axis=0)):
        real = values[np.abs(values[:, column]) < LARGEST, column]
        is_huge = np.abs(real) >= HUGE
        if len(np.unique(real[is_huge])) <= FEW_FILL_VALUES:
            real = real[~is_huge]
        plain, piled = real[~np.isin(real, NO_DATA_CODES)], np.array(spikes(real))
        low, high = plain.min(initial=0.0), plain.max(initial=0.0)
        bounds[0, column] = low if (piled < low).any() else 2 * low
        bounds[1, column] = high if (piled > high).any() else 2 * high
    return bounds


def spikes(column: Floats) -> list[float]:
    """The codes that a column holds far more often than the values nearest to them."""
    codes, rows = np.unique(column[np.isin(column, NO_DATA_CODES)], return_counts=True)
    if not (rows >= SPIKE_ROWS).any():
        return []
    others, counts = np.unique(column[~np.isin(column, codes)], return_counts=True)
    found = []
    for code, count in zip(codes.tolist(), rows, strict=True):
        near = np.argsort(np.abs(others - code))[:NEIGHBOURS]
        # A code that stands apart from all values need only be as common as they are.
        is_apart = not len(near) or abs(others[near[0]] - code) > np.ptp(others[near])
        if count >= max(
            SPIKE_ROWS, (1 if is_apart else SPIKE_HEIGHT) * counts[near].max(initial=0)
        ):
            found.append(code)
    return found


def find_gaps(values: Floats, bounds: Floats) -> Bools:
    gaps = ~((values >= bounds[0]) & (values <= bounds[1]))
    outside = values[gaps]
    fill_size = np.clip(NEAR_HUGE * np.abs(bounds).max(axis=0), HUGE, LARGEST)
    is_fill = ~(np.abs(outside) < np.broadcast_to(fill_size, values.shape)[gaps])
    gaps[gaps] = is_fill | np.isin(outside, NO_DATA_CODES)
    return gaps


def with_gaps(values: Floats) -> Floats:
    """`values` with NaN for everything that stands for no value."""
    if all_ordinary(values):
        return values
    return np.where(find_gaps(values, measured_bounds(values)), np.nan, values)
