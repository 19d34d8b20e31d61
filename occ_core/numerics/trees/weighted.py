"""Extra trees on weighted rows, with a few more rows for each tree whose labels are guesses."""

import numpy as np

from occ_core.arrays import Bools, Floats
from occ_core.numerics.trees.bins import bin_columns
from occ_core.numerics.trees.grow import Growth, grow_tree
from occ_core.numerics.trees.nodes import Trees, empty_trees, trimmed


def grow_weighted(
    X: Floats,
    chances: Floats,
    weights: Floats,
    known: Bools,
    guesses: int,
    growth: Growth,
    n_trees: int,
    rng: np.random.Generator,
) -> tuple[Trees, Floats]:
    """The trees, and for each node the weight of its positives and its total weight.

    Each tree takes all `known` rows and `guesses` of the others. A row is positive by its chance.
    """
    sure, others = np.flatnonzero(known), np.flatnonzero(~known)
    guesses = min(guesses, len(others))
    bins = bin_columns(X, known if len(others) else np.arange(len(X)) % 2 == 0)
    room = 2 * (len(sure) + guesses) * n_trees
    trees, sums, used = empty_trees(n_trees, room), np.empty((room, 2)), 0
    for tree in range(n_trees):
        rows = np.concatenate([sure, rng.choice(others, guesses)]).astype(np.uint32)
        positive = rng.random(len(rows)) < chances[rows]
        pairs = np.column_stack([positive * weights[rows], weights[rows]])
        trees.roots[tree] = used
        used = grow_tree(bins, rows, pairs, growth, rng, trees, sums, used)
    return trimmed(trees, used), sums[:used]
