"""Gradient boosting of the class-balanced logistic loss."""

from typing import Any

import numpy as np
from numpy.random import Generator

from occ_core.arrays import Floats, Ints
from occ_core.numerics.jit import compiled
from occ_core.numerics.trees.bagging import draw_sample
from occ_core.numerics.trees.bins import Bins
from occ_core.numerics.trees.grow import Growth, grow_tree
from occ_core.numerics.trees.nodes import Trees, empty_trees, find_leaves


@compiled
def boost(
    X: Floats,
    bins: Bins,
    pools: tuple[Ints, Ints],
    sizes: tuple[int, int],
    growth: Growth,
    learning_rate: float,
    n_trees: int,
    rng: Generator,
) -> tuple[Trees, Floats]:
    """Trees that each take a Newton step on a fresh sample, and the log-odds that each node adds.

    `pools` holds the positive rows and the others, and `sizes` how many of each a tree sees.
    """
    n_rows = sizes[0] + sizes[1]
    room = n_trees * 2 * min(n_rows, 1 << growth.max_depth)
    trees, sums, value = empty_trees(n_trees, room), np.empty((room, 2)), np.empty(room)
    log_odds, leaves = np.zeros(len(X)), np.empty(len(X), np.uint32)
    pairs = np.empty((n_rows, 2))
    used: Any = np.int64(0)  # a plain 0 would have the grower compiled once more, for that constant
    for tree in range(n_trees):
        rows = draw_sample(pools, sizes, False, rng)
        for i in range(n_rows):
            weight = 1.0 if i < sizes[0] else sizes[0] / sizes[1]
            chance = 1 / (1 + np.exp(-log_odds[rows[i]]))
            pairs[i, 0] = weight * ((i < sizes[0]) - chance)
            pairs[i, 1] = weight * chance * (1 - chance)
        trees.roots[tree] = root = used
        used = grow_tree(bins, rows, pairs, growth, rng, trees, sums, root)
        for node in range(root, used):
            value[node] = learning_rate * sums[node, 0] / (sums[node, 1] + growth.l2)
        find_leaves(trees, tree, X, leaves)
        for row in range(len(X)):
            log_odds[row] += value[leaves[row]]
    return trees, value[:used]
