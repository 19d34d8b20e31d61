"""Isolation trees (Liu, Ting and Zhou, 2008): random cuts until each row stands alone."""

import numpy as np
from numpy.random import Generator

from occ_core.arrays import Floats
from occ_core.numerics.jit import compiled, vectorised
from occ_core.numerics.trees.grow import draw_next, draw_threshold
from occ_core.numerics.trees.nodes import Trees, empty_trees


@compiled
def mean_depth(n_rows: int) -> float:
    """The mean number of random cuts that isolate one of `n_rows` rows."""
    if n_rows <= 2:
        return n_rows - 1.0
    return 2 * (np.log(n_rows - 1) + np.euler_gamma) - 2 * (n_rows - 1) / n_rows


@compiled
def grow_isolation_trees(
    X: Floats, n_rows: int, n_trees: int, rng: Generator
) -> tuple[Trees, Floats]:
    """Trees on `n_rows` rows each, and each node's depth plus the cuts its rows still need."""
    max_depth = np.ceil(np.log2(n_rows))
    trees, depths = empty_trees(n_trees, 2 * n_rows * n_trees), np.empty(2 * n_rows * n_trees)
    rows, columns, values = np.arange(len(X)), np.arange(X.shape[1]), np.empty(n_rows)
    spans = np.empty((2 * n_rows, 3), np.int64)  # of each node: start, stop, depth
    at = 0
    for tree in range(n_trees):
        for drawn in range(n_rows):
            draw_next(rows, drawn, rng)
        trees.roots[tree] = root = at
        spans[0, 0], spans[0, 1], spans[0, 2] = 0, n_rows, 0
        count = 1
        while at < root + count:
            start, stop, depth = spans[at - root, 0], spans[at - root, 1], spans[at - root, 2]
            depths[at] = depth + mean_depth(stop - start)
            trees.feature[at], trees.threshold[at], trees.child[at] = 0, np.inf, at
            for drawn in range(len(columns) if stop - start > 1 and depth < max_depth else 0):
                column = draw_next(columns, drawn, rng)
                low, high = np.inf, -np.inf
                for i in range(start, stop):
                    values[i] = X[rows[i], column]
                    low, high = min(low, values[i]), max(high, values[i])
                if low == high:
                    continue
                cut, middle = draw_threshold(low, high, rng), start
                for i in range(start, stop):
                    rows[i], rows[middle] = rows[middle], rows[i]
                    middle += values[i] <= cut
                trees.feature[at], trees.threshold[at], trees.child[at] = column, cut, root + count
                for first, last in ((start, middle), (middle, stop)):
                    spans[count, 0], spans[count, 1], spans[count, 2] = first, last, depth + 1
                    count += 1
                break
            at += 1
    return trees, depths[:at]


@vectorised
def share_outside(X: Floats, low: Floats, high: Floats) -> Floats:
    """The chance that one random cut would part a row from the box, had it been in the sample."""
    shares = np.empty(len(X))
    for row in range(len(X)):
        total = 0.0
        for j in range(len(low)):
            gap = max(low[j] - X[row, j], X[row, j] - high[j])
            total += gap / (gap + (high[j] - low[j])) if gap > 0 else 0.0
        shares[row] = total / len(low)
    return shares
