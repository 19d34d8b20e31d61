"""Maxent's features and their penalties (Phillips and Dudík, 2008), as in maxnet and elapid."""

from dataclasses import dataclass

import numpy as np

from occ_core.arrays import Bools, Floats, Ints

# At most this many columns get curves, and this many get products (630 pairs), to bound time and
# memory. They are the columns in which the positives differ most from the other rows.
MOST_CURVED = 64
MOST_PAIRED = 36

# maxnet's penalties, in standard errors of a feature's mean. Each table gives numbers of positives,
# then the penalty at each. Linear, quadratic and product features all use one table: that of
# products if there are any, else that of squares if there are any.
_TABLES = {
    "l": ([10, 30, 100], [1, 0.2, 0.05]),
    "q": ([0, 10, 17, 30, 100], [1.3, 0.8, 0.5, 0.25, 0.05]),
    "p": ([0, 10, 17, 30, 100], [2.6, 1.6, 0.9, 0.55, 0.05]),
}
_CATEGORY_TABLE = ([0, 10, 17], [0.65, 0.5, 0.25])
_HINGE = 0.5
_LEAST_PENALTY = 0.001  # of the feature's range


def hinges(position: Floats, n_knots: int) -> Floats:
    """Ramps from each knot up to 1 and from 0 up to each knot, along a new second-last axis."""
    inner = np.linspace(0, 1, n_knots)[1:-1, None]
    starts = np.concatenate([[[0]], inner, 0 * inner])
    ends = np.concatenate([[[1]], 0 * inner + 1, inner])
    ramps = position[..., None, :] - starts
    ramps *= 1 / (ends - starts)
    return np.clip(ramps, 0, 1, out=ramps)


@dataclass(frozen=True)
class Design:
    """The features of a table: linear ones, then products, then hinges, then a constant."""

    low: Floats  # of each column
    high: Floats
    linear: Ints  # columns
    pairs: Ints  # of columns to multiply; a column with itself is its square
    hinged: Ints
    values: Floats  # features x rows
    penalty: Floats  # of each feature, before the multiplier


def build_design(X: Floats, positive: Bools, classes: str, n_knots: int) -> Design:
    """`classes` holds the initials of linear, quadratic, hinge and product."""
    columns = X.T.copy()
    low, high = columns.min(axis=1), columns.max(axis=1)
    two_valued = ((columns == low[:, None]) | (columns == high[:, None])).all(axis=1)
    numeric = np.flatnonzero(~two_valued)
    if len(numeric) > MOST_PAIRED:
        numeric = numeric[np.argsort(-_contrast(columns[numeric], positive), kind="stable")]
    curved, paired = numeric[:MOST_CURVED], numeric[:MOST_PAIRED] if "p" in classes else numeric[:0]

    has_line = (low < high) & (two_valued | ("l" in classes))
    linear = np.flatnonzero(has_line)
    squared = curved if "q" in classes else curved[:0]
    crossed = paired[np.column_stack(np.triu_indices(len(paired), 1))]
    pairs = np.concatenate([np.column_stack([squared, squared]), crossed])
    hinged = curved if "h" in classes else curved[:0]
    position = (columns[hinged] - low[hinged, None]) / (high - low)[hinged, None]
    ramps, per_column = slice(len(linear) + len(pairs), -1), 2 * n_knots - 3
    # The table can take hundreds of megabytes, so it is filled piece by piece and never copied.
    values = np.empty((ramps.start + per_column * len(hinged) + 1, len(X)))
    values[: len(linear)], values[-1] = columns[linear], 1.0
    for product, (first, second) in zip(values[len(linear) : ramps.start], pairs, strict=True):
        np.multiply(columns[first], columns[second], out=product)
    for block, column in zip(values[ramps].reshape(-1, per_column, len(X)), position, strict=True):
        block[:] = hinges(column, n_knots)

    n = int(positive.sum())
    richest = "p" if len(crossed) else "q" if len(squared) else "l"
    errors = np.full(len(values), np.interp(n, *_TABLES[richest]))
    errors[np.flatnonzero(two_valued[linear])] = np.interp(n, *_CATEGORY_TABLE)
    errors[ramps] = _HINGE
    if len(numeric) > MOST_PAIRED:
        # The tables were tuned on a dozen columns, and would let hundreds fit pure noise.
        errors = np.maximum(errors, _HINGE)
    spread = values.compress(positive, axis=1).std(axis=1, ddof=int(n > 1))
    spread[ramps] = np.maximum(spread[ramps], n**-0.5)
    # A product may be constant but for rounding, which must not be fitted.
    span = np.maximum(np.ptp(values, axis=1), 1e-10 * np.abs(values[:, 0]))
    penalty = np.maximum(errors * spread / n**0.5, _LEAST_PENALTY * span)
    penalty[-1] = 0
    return Design(low, high, linear, pairs, hinged, values, penalty)


def _contrast(columns: Floats, positive: Bools) -> Floats:
    """How far the classes differ in each column's centre and spread, in standard deviations."""
    standard = (columns - columns.mean(axis=1, keepdims=True)) / columns.std(axis=1, keepdims=True)
    weights = np.where(positive, 1 / positive.sum(), -1 / (~positive).sum())
    # The absolute value of a standard normal has a standard deviation of 0.6.
    return np.hypot(standard @ weights, np.abs(standard) @ weights / 0.6)
