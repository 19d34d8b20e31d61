"""Columns as one-byte codes, so that finding a split needs no sorting."""

from typing import NamedTuple

import numpy as np

from occ_core.arrays import Bools, Floats, Ints
from occ_core.numerics.jit import compiled

BINS = 256
_ROWS_PER_CLASS = 512  # sampled to place the bins: four rows to a bin
_COLUMNS_AT_ONCE = 8  # one cache line of a row


class Bins(NamedTuple):
    codes: Ints  # columns x rows
    low: Floats  # columns x bins: the least value in each bin
    high: Floats  # and the greatest


def bin_columns(X: Floats, positive: Bools) -> Bins:
    """Cut at quantiles in which both classes weigh the same, so few positives get fine bins."""
    steps = np.arange(_ROWS_PER_CLASS)
    classes = np.flatnonzero(positive), np.flatnonzero(~positive)
    sample = np.concatenate([rows[steps * len(rows) // len(steps)] for rows in classes])
    ordered = X[sample].T.copy()
    ordered.sort(axis=1)
    bins = Bins(
        codes=np.empty(X.shape[::-1], dtype=np.uint8),
        low=np.full((X.shape[1], BINS), np.inf),
        high=np.full((X.shape[1], BINS), -np.inf),
    )
    _encode(X, _upper_edges(ordered), *bins)
    return bins


@compiled
def _upper_edges(ordered: Floats) -> Floats:
    """Each column's distinct values if they fit, or else its quantiles; padded with infinity."""
    edges = np.full((len(ordered), BINS), np.inf)
    for column in range(len(ordered)):
        values = ordered[column]
        distinct = 1
        for i in range(1, len(values)):
            distinct += values[i] != values[i - 1]
        step = 1 if distinct < BINS else len(values) // BINS
        count = 0
        for i in range(step - 1, len(values), step):
            if count < BINS - 1 and (count == 0 or values[i] > edges[column, count - 1]):
                edges[column, count] = values[i]
                count += 1
    return edges


@compiled
def _encode(X: Floats, edges: Floats, codes: Ints, low: Floats, high: Floats) -> None:
    for first in range(0, X.shape[1], _COLUMNS_AT_ONCE):
        for row in range(len(X)):
            for column in range(first, min(first + _COLUMNS_AT_ONCE, X.shape[1])):
                value = X[row, column]
                code = 0
                for bit in range(7, -1, -1):  # a binary search without branches
                    code += (value > edges[column, code + (1 << bit) - 1]) << bit
                codes[column, row] = code
                low[column, code] = min(low[column, code], value)
                high[column, code] = max(high[column, code], value)
