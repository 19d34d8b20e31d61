"""Exact nearest neighbours.

A single-precision matrix product, with a bound on its error, shortlists the candidates. Their
distances are then summed directly and ties go to the earlier row, so the answer for a row
depends neither on rounding in the product nor on the rows beside it.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from occ_core.arrays import Floats, Ints
from occ_core.numerics.jit import vectorised
from occ_core.numerics.threads import map_blocks

Singles = NDArray[np.float32]

BLOCK_CELLS = 500_000  # distances that a thread holds at a time: 2 MB


def distinct_rows(X: Floats) -> tuple[Floats, Ints]:
    """The different rows of `X` in order of appearance, and which of them each row equals."""
    # Comparing bytes is far faster than `axis=0` on wide rows. Adding 0 turns -0.0 into 0.0.
    keys = np.ascontiguousarray(X + 0.0).view(f"V{X.itemsize * X.shape[1]}").ravel()
    _, first, copy_of = np.unique(keys, return_index=True, return_inverse=True)
    kept = np.sort(first)
    return X[kept], np.searchsorted(kept, first)[copy_of]


@vectorised
def squared_gap(A: Floats, i: int, B: Floats, j: int) -> float:
    """Squared distance between row `i` of `A` and row `j` of `B`."""
    total = 0.0
    for column in range(A.shape[1]):
        total += (A[i, column] - B[j, column]) ** 2
    return total


class Neighbours:
    """Finds the `k` nearest of `rows`: squared distances and row numbers, nearest first."""

    def __init__(self, rows: Floats, k: int) -> None:
        n, d = rows.shape
        self.rows, self.k = np.ascontiguousarray(rows), min(k, n)
        # A k-d tree beats the product only with few columns and very many rows.
        self.tree = KDTree(rows) if d <= 8 and n > 100 * (k + 4) * 2**d else None
        self.centre = rows.mean(axis=0)
        self.unit = float(np.abs(rows - self.centre).max()) or 1.0
        self.error = (d + 8) * float(np.finfo(np.float32).eps)

        # Row j belongs to group j % groups. The k-th lowest of the groups' minima bounds the
        # k-th distance, and only groups with a minimum below that need a closer look.
        self.groups = min(n, max(4 * self.k, int(np.sqrt(n * self.k)), 64))
        scaled, norms = _shrink(self.rows, self.centre, self.unit)
        self.weights = np.ascontiguousarray(-2 * scaled.T)
        self.weights[-1] = norms * (1 + self.error)
        self.slack = 2 * self.error * norms
        self.group_slack = np.zeros(self.groups)
        np.maximum.at(self.group_slack, np.arange(n) % self.groups, self.slack)

    def map(self, function: Callable[[Floats, Floats, Ints], Floats], X: Floats) -> Floats:
        """Join `function(block, distances, indices)` over blocks of `X`, on all cores."""
        width = self.k if self.tree else len(self.rows)
        size = int(np.clip(BLOCK_CELLS // max(width, X.shape[1]), 64, 4096))
        return map_blocks(lambda block: function(block, *self._query(block)), X, size)

    def query(self, X: Floats) -> tuple[Floats, Ints]:
        both = self.map(lambda _, distances, indices: np.hstack([distances, indices]), X)
        return both[:, : self.k], both[:, self.k :].astype(np.intp)

    def _query(self, X: Floats) -> tuple[Floats, Ints]:
        if self.tree is None:
            return self._scan(X)
        distances, indices = self.tree.query(X, self.k + 1)
        # The tree breaks ties in its own way, and finds nothing if a distance overflows.
        tied = ~(distances[:, 1:] > distances[:, :-1] * (1 + 1e-12)).all(axis=1)
        distances, indices = distances[:, :-1] ** 2, indices[:, :-1].copy()
        for start in range(0, tied.sum(), 64):
            chosen = np.flatnonzero(tied)[start : start + 64]
            distances[chosen], indices[chosen] = self._scan(X[chosen])
        return distances, indices

    def _scan(self, X: Floats) -> tuple[Floats, Ints]:
        X = np.ascontiguousarray(X)
        scaled, norms = _shrink(X, self.centre, self.unit)
        with np.errstate(over="ignore", invalid="ignore"):
            upper = scaled @ self.weights
        minima = _group_minima(upper, self.groups)
        bounds = np.partition(minima, self.k - 1, axis=1)[:, self.k - 1] + 2 * self.error * norms
        return _select(X, self.rows, self.k, upper, minima, bounds, self.slack, self.group_slack)


def neighbours_within(rows: Floats, k: int) -> tuple[Floats, Ints]:
    """The `k` nearest other rows of each of these distinct rows."""
    distances, indices = Neighbours(rows, k + 1).query(rows)
    return np.ascontiguousarray(distances[:, 1:]), np.ascontiguousarray(indices[:, 1:])


@vectorised
def _shrink(X: Floats, centre: Floats, unit: float) -> tuple[Singles, Floats]:
    """Centred rows in single precision with a last column of ones, and their squared norms."""
    n, d = X.shape
    scaled, norms = np.empty((n, d + 1), np.float32), np.empty(n)
    for i in range(n):
        total = 0.0
        for column in range(d):
            value = (X[i, column] - centre[column]) / unit
            scaled[i, column] = value
            total += value * value
        scaled[i, d], norms[i] = 1.0, total
    return scaled, norms


@vectorised
def _group_minima(values: Singles, groups: int) -> Singles:
    minima = np.empty((len(values), groups), np.float32)
    for i in range(len(values)):
        lowest = minima[i]
        for group in range(groups):
            lowest[group] = values[i, group]
        for start in range(groups, values.shape[1], groups):
            part = values[i, start : start + groups]
            for group in range(len(part)):
                lowest[group] = part[group] if part[group] < lowest[group] else lowest[group]
    return minima


@vectorised
def _select(
    X: Floats,
    rows: Floats,
    k: int,
    upper: Singles,
    minima: Singles,
    bounds: Floats,
    slack: Floats,
    group_slack: Floats,
) -> tuple[Floats, Ints]:
    n, groups = len(rows), len(group_slack)
    distances, indices = np.full((len(X), k), np.inf), np.zeros((len(X), k), np.intp)
    open_groups, shortlist = np.empty(groups, np.intp), np.empty(n, np.intp)
    gaps = np.empty(n)
    for i in range(len(X)):
        # Both lists grow without a branch. "Not above" keeps a row whose product overflowed.
        opened = count = 0
        for group in range(groups):
            open_groups[opened] = group
            opened += not minima[i, group] - group_slack[group] > bounds[i]
        for start in range(0, n, groups):
            for position in range(opened):
                j = start + open_groups[position]
                if j < n:
                    shortlist[count] = j
                    count += not upper[i, j] - slack[j] > bounds[i]
        for position in range(count):
            gaps[position] = squared_gap(X, i, rows, shortlist[position])
        _keep_nearest(gaps[:count], shortlist, distances[i], indices[i])
    return distances, indices


@vectorised
def _keep_nearest(gaps: Floats, shortlist: Ints, distances: Floats, indices: Ints) -> None:
    """Insertion sort into `distances`, which starts infinite. Earlier entries win ties."""
    k = len(distances)
    for position in range(len(gaps)):
        gap = gaps[position]
        if gap < distances[k - 1]:
            place = min(position, k - 1)
            while place > 0 and distances[place - 1] > gap:
                distances[place], indices[place] = distances[place - 1], indices[place - 1]
                place -= 1
            distances[place], indices[place] = gap, shortlist[position]
