"""Picking the points to draw when there are too many. No number is ever computed from them."""

import numpy as np

from occ_core.arrays import Floats, Ints


def sample(rows: Ints, limit: int) -> Ints:
    """At most `limit` of `rows`, in order, and the same ones every time."""
    if len(rows) <= limit:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, limit, replace=False))


def spaced(count: int, limit: int) -> Ints:
    """At most `limit` evenly spaced positions along a line of points, with both ends."""
    return np.linspace(0, count - 1, min(count, limit)).round().astype(np.intp)


def one_per_cell(x: Floats, y: Floats, cells: int) -> Ints:
    """The first point in each cell of a `cells` × `cells` grid over the unit square.

    Unlike a sample, this keeps the outline of a cloud and its lone points.
    """
    column, row = (np.minimum(values * cells, cells - 1).astype(np.intp) for values in (x, y))
    first = np.full(cells * cells, len(x))
    np.minimum.at(first, row * cells + column, np.arange(len(x)))
    return np.sort(first[first < len(x)])
