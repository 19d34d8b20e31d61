"""Gradient boosting of the class-balanced logistic loss."""

from typing import Any

import numpy as np
from numpy.random import Generator

from occ_core.arrays import Floats, Ints
from occ_core.numerics.jit import compiled
from occ_core.numerics.trees.bagging import draw_sample
from occ_core.numerics.trees.bins import Bins
from occ_core.numerics.trees.grow import Growth, grow_tree
from occ_core.numerics.trees.nodes import Trees, empty_trees


@compiled
def boost(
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
    log_odds = np.zeros(bins.codes.shape[1])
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
        _add_tree(bins, trees, value, root, used, log_odds)
    return trees, value[:used]


@compiled
def _add_tree(bins: Bins, trees: Trees, value: Floats, root: int, end: int, totals: Floats) -> None:
    """Add to each training row's total the value of its leaf, which is found from its bins.

    Each fork is put to all rows, which SIMD makes quicker than walking them down a small tree.
    A row carries a label: a left child keeps its parent's, and a right child has a new one.
    """
    label_of, steps = np.zeros(end - root, np.uint16), np.empty(end - root)
    labels, count = np.zeros(len(totals), np.uint16), 0
    for node in range(root, end):
        own, left = label_of[node - root], trees.child[node]
        if left == node:
            steps[own] = value[node]
            continue
        count += 1
        label_of[left - root], label_of[left + 1 - root] = own, count
        codes, high = bins.codes[trees.feature[node]], bins.high[trees.feature[node]]
        # The bin that holds the threshold goes right. The tree's own sample has no row in it.
        threshold, first_right, new = trees.threshold[node], 0, np.uint16(count)
        for code in range(len(high)):
            first_right += (high[code] > -np.inf) & (high[code] <= threshold)
        last_left = np.uint8(first_right - 1)
        for row in range(len(labels)):
            goes_right = (labels[row] == own) & (codes[row] > last_left)
            labels[row] = max(labels[row], new if goes_right else np.uint16(0))
    for row in range(len(labels)):
        totals[row] += steps[labels[row]]
