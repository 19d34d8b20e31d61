"""Independent trees, each on its own sample in which both classes weigh the same."""

from typing import Any

import numpy as np
from numpy.random import Generator

from occ_core.arrays import Bools, Floats, Ints
from occ_core.numerics.jit import compiled
from occ_core.numerics.threads import map_threads
from occ_core.numerics.trees.bins import Bins
from occ_core.numerics.trees.grow import Growth, draw_next, grow_tree
from occ_core.numerics.trees.layout import Layout
from occ_core.numerics.trees.nodes import Trees, empty_trees, joined, trimmed
from occ_core.numerics.trees.sweep import count_leaves

_BATCH = 50  # trees per thread and seed, so that the result does not depend on the cores


def grow_forest(
    bins: Bins,
    positive: Bools,
    sizes: tuple[int, int],
    bootstrap: bool,
    growth: Growth,
    n_trees: int,
    rng: Generator,
) -> Trees:
    """Trees on `sizes` positive and other rows each."""

    def grow(batch: tuple[int, Generator]) -> Trees:
        first, rng = batch
        pools = np.flatnonzero(positive), np.flatnonzero(~positive)
        count = min(_BATCH, n_trees - first)
        return trimmed(*_grow_batch(bins, pools, sizes, bootstrap, growth, count, rng))

    firsts = range(0, n_trees, _BATCH)
    return joined(map_threads(grow, zip(firsts, rng.spawn(len(firsts)), strict=True)))


def node_weights(trees: Trees, layout: Layout, X: Floats, positive: Bools) -> Floats:
    """For each node, the weight of the positives that reach it, and that of all rows that do.

    Every row counts, whether the tree was grown on it or not. Both classes weigh the same, and a
    row of the smaller one weighs 1.
    """
    classes = X[positive], X[~positive]
    smaller = min(map(len, classes))
    positives, others = (count_leaves(layout, rows) * (smaller / len(rows)) for rows in classes)
    sums = np.empty((len(trees.child), 2))
    sums[layout.leaves, 0], sums[layout.leaves, 1] = positives, positives + others
    _add_upwards(trees.child, sums)
    return sums


@compiled
def draw_sample(
    pools: tuple[Ints, Ints], sizes: tuple[int, int], bootstrap: bool, rng: Generator
) -> Ints:
    """Rows of the first pool, then rows of the second."""
    rows = np.empty(sizes[0] + sizes[1], np.uint32)
    for side in range(2):
        pool = pools[side]
        for i in range(sizes[side]):
            rows[side * sizes[0] + i] = draw_next(pool, 0 if bootstrap else i, rng)
    return rows


@compiled
def _grow_batch(
    bins: Bins,
    pools: tuple[Ints, Ints],
    sizes: tuple[int, int],
    bootstrap: bool,
    growth: Growth,
    n_trees: int,
    rng: Generator,
) -> tuple[Trees, int]:
    room = 2 * (sizes[0] + sizes[1]) * n_trees
    trees, sums = empty_trees(n_trees, room), np.empty((room, 2))
    pairs = np.empty((sizes[0] + sizes[1], 2))
    used: Any = np.int64(0)  # a plain 0 would have the grower compiled once more, for that constant
    for tree in range(n_trees):
        rows = draw_sample(pools, sizes, bootstrap, rng)
        for i in range(len(rows)):
            pairs[i, 0] = i < sizes[0]
            pairs[i, 1] = 1.0 if i < sizes[0] else sizes[0] / sizes[1]
        trees.roots[tree] = used
        used = grow_tree(bins, rows, pairs, growth, rng, trees, sums, used)
    return trees, used


@compiled
def _add_upwards(child: Ints, sums: Floats) -> None:
    for node in range(len(child) - 1, -1, -1):
        below = child[node]
        if below != node:
            sums[node, 0] = sums[below, 0] + sums[below + 1, 0]
            sums[node, 1] = sums[below, 1] + sums[below + 1, 1]


@compiled
def shrunk_shares(child: Ints, sums: Floats, shrinkage: float) -> Floats:
    """Each node's weighted share of positives, with the steps below light nodes damped.

    This is hierarchical shrinkage (Agarwal et al., 2022). Every root has a share of one half.
    """
    shares = np.full(len(child), 0.5)
    for node in range(len(child)):
        if child[node] != node:
            share, weight = sums[node, 0] / sums[node, 1], sums[node, 1]
            for below in range(child[node], child[node] + 2):
                step = sums[below, 0] / sums[below, 1] - share
                shares[below] = shares[node] + step * weight / (weight + shrinkage)
    return shares
