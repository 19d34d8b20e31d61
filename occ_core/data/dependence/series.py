"""Rows in time: whether neighbours resemble each other, and blocks that are long enough."""

from math import ceil

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Floats, Ints
from occ_core.data.dependence.likeness import (
    beyond_chance,
    has_faded,
    likeness,
    rows_by_label,
    standard_ranks,
)
from occ_core.data.frames import kind_of, numbers_in
from occ_core.data.gaps import with_gaps
from occ_core.data.names import words_of
from occ_core.data.wording import quoted
from occ_core.errors import OccError

CLOCK_WORDS = {"time", "timestamp", "datetime", "date", "epoch", "elapsed", "jd", "mjd", "t"}
CLOCK_WORDS |= {"year", "week", "day", "days", "hours", "minutes", "seconds", "doy"}
UNIT_WORDS = {"s", "ms", "sec", "min", "h", "utc", "unix", "stamp", "step"}
MOST_CLOCKS = 3  # columns that are tried
WINDOW = 4_000  # rows that are looked at

# A sorted table is no series. These say how much of its order is put down to sorting.
ONE_WAY = 0.9  # a column is a sort key if this share of its changes go the same way
PIECES = 20  # a sorted stretch is cut into this many, which leaves 1/400 of its key's variance
HIDDEN_STEPS = 3  # jumps between classes that no column names

# Rows at a block's two ends resemble the next block. Five times the reach keeps that to a minority.
BLOCK_IN_REACHES = 5
FEWEST_BLOCKS = 10  # so that each of ten folds has one


def clock_columns(frame: pd.DataFrame) -> list[str]:
    """The columns that may say when a row was taken: dates, then numbers named as a time."""

    def named_as_time(name: str) -> bool:
        words = set(words_of(name))
        return bool(words & CLOCK_WORDS) and words <= CLOCK_WORDS | UNIT_WORDS

    kinds = {str(name): kind_of(dtype) for name, dtype in frame.dtypes.items()}
    dates = [name for name, kind in kinds.items() if kind == "date"]
    numbers = [name for name, kind in kinds.items() if kind == "number" and named_as_time(name)]
    return [*dates, *numbers][:MOST_CLOCKS]


def times_in(column: pd.Series) -> Floats:
    if kind_of(column.dtype) == "category":
        raise OccError(
            f"A time column must hold dates or numbers, which {quoted(column.name)} does not.",
            "time",
        )
    return with_gaps(numbers_in(column)[:, None])[:, 0]


def reach_in_time(features: pd.DataFrame, y: Ints, times: Floats) -> float:
    """Over how many rows, in the order of `times`, rows resemble each other. 0 if they do not."""
    order = _in_order(times)
    reaches = [0.0]
    for places in rows_by_label(y[order]):
        # A long series is looked at twice: a stretch from its middle, and all of it thinned out.
        start, step = max(0, (len(places) - WINDOW) // 2), ceil(len(places) / WINDOW)
        views = [places] if step == 1 else [places[start : start + WINDOW], places[::step]]
        for view in views:
            rows = order[view]
            reaches.append(_reach(features, rows) * np.ptp(view) / (len(view) - 1))
    return max(reaches)


def time_blocks(times: Floats, positive: Bools, reach: float) -> Ints:
    """Each row's block, or -1 without a time. Rows of one moment are never parted."""
    order = _in_order(times)
    longest = len(order) / FEWEST_BLOCKS
    length = min(BLOCK_IN_REACHES * reach or longest, longest)
    filled = np.full(len(order), 1 / max(length, 1))  # the part of a block that each row takes
    positive = positive[order]
    if len(np.unique(np.cumsum(filled)[positive].astype(int))) < FEWEST_BLOCKS:
        # Where the positives crowd together, blocks end sooner, so that every fold has some.
        filled = np.maximum(filled, positive / max(positive.sum() / FEWEST_BLOCKS, 1))
    numbers = np.floor(np.cumsum(filled) - filled / 2)
    blocks = np.full(len(times), -1)
    blocks[order] = pd.factorize(numbers[times[order].searchsorted(times[order])])[0]
    return blocks


def _in_order(times: Floats) -> Ints:
    """The rows that have a time, earliest first. Ties are shuffled, to hide the file's order."""
    rows = np.flatnonzero(~np.isnan(times))
    if (np.diff(times[rows]) > 0).all():
        return rows
    rows = np.random.default_rng(0).permutation(rows)
    return rows[np.argsort(times[rows], kind="stable")]


def _reach(features: pd.DataFrame, rows: Ints) -> int:
    values = standard_ranks(features, rows)
    # A record that was entered twice in a row says nothing about time.
    values = values[np.r_[True, np.diff(values, axis=0).any(axis=1)]]

    def at_lag(columns: Floats, lag: int) -> Floats:
        return likeness(columns, np.arange(lag, len(columns)), np.arange(len(columns) - lag))

    if len(values) < PIECES:
        return 0
    neighbours = at_lag(_without_sorting(values), 1)
    if not beyond_chance(neighbours, len(values)):
        return 0
    # The columns that remember longest are those that a model will overfit.
    slow = values[:, neighbours >= np.quantile(neighbours, 0.75)]
    lags = np.unique(np.geomspace(1, len(values) / FEWEST_BLOCKS, 16).astype(int)).tolist()
    return int(next((lag for lag in lags if has_faded(at_lag(slow, lag))), lags[-1]))


def _without_sorting(values: Floats) -> Floats:
    """What is left of each column once the trends and steps of a sorted table are taken out."""
    starts = _starts_of_sorted_pieces(values)
    for _ in range(HIDDEN_STEPS):
        # A step in the level shows as the peak of the running sum.
        sums = np.cumsum(_centred(values, starts), axis=0)
        starts[(np.square(sums).sum(axis=1).argmax() + 1) % len(starts)] = True
    return _centred(values, starts)


def _starts_of_sorted_pieces(values: Floats) -> Bools:
    """Where a sort key takes its next value or begins again, or has moved on a little."""
    steps = np.sign(np.diff(values, axis=0))
    changes = np.abs(steps).sum(axis=0)
    direction = np.sign(steps.sum(axis=0))
    # A level of a sorted category goes on once and off once.
    is_key = ((steps * direction > 0).sum(axis=0) >= ONE_WAY * changes) | (changes <= 2)
    is_coarse = changes <= len(values) / 10
    restarts = (steps == -direction)[:, is_key & ~is_coarse].any(axis=1)
    starts = np.r_[True, restarts | steps[:, is_key & is_coarse].any(axis=1)]
    if (is_key & ~is_coarse).any():
        first = np.flatnonzero(starts)
        lengths = np.diff(first, append=len(starts))
        starts[first[:, None] + np.outer(lengths, np.arange(PIECES)) // PIECES] = True
    return np.asarray(starts)


def _centred(values: Floats, starts: Bools) -> Floats:
    piece = np.cumsum(starts) - 1
    means = np.add.reduceat(values, np.flatnonzero(starts)) / np.bincount(piece)[:, None]
    return np.asarray(values - means[piece])
