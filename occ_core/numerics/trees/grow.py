"""Growing one tree on binned columns. Forests, bagging and boosting all call this."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from occ_core.arrays import Floats, Ints
from occ_core.numerics.jit import compiled
from occ_core.numerics.trees.bins import BINS, Bins
from occ_core.numerics.trees.nodes import Trees
from occ_core.numerics.trees.splits import WORDS, best_cut, random_cut

# A column that is constant within a node does not count as a try. So that sparse tables stay
# quick, a node that has found some cut stops after drawing this many columns per try.
_DRAWS_PER_TRY = 3


class Growth(NamedTuple):
    tries: int  # columns compared at each node
    random_cuts: bool  # one random cut per column, in place of its best
    max_depth: int
    leaf_rows: int  # a node with no more rows than this is not split
    l2: float


@compiled
def draw_next(pool: Ints, drawn: int, rng: Generator) -> int:
    """Draw without replacement, by moving one of the items after `drawn` others to that place."""
    pick = drawn + int(rng.random() * (len(pool) - drawn))
    pool[drawn], pool[pick] = pool[pick], pool[drawn]
    return pool[drawn]


@compiled
def draw_threshold(low: float, high: float, rng: Generator) -> float:
    """A value from `low` up to but not including `high`, whatever the rounding."""
    threshold = low + rng.random() * (high - low)
    return threshold if threshold < high else low


@compiled
def grow_tree(
    bins: Bins,
    rows: Ints,
    pairs: Floats,
    growth: Growth,
    rng: Generator,
    trees: Trees,
    sums: Floats,
    root: int,
) -> int:
    """Write a tree into `trees` from node `root` on, and return the next free node.

    `pairs` holds the target and weight of each of `rows`; both are reordered. A positive row has
    a target above zero. `sums` receives each node's total target and weight.
    """
    codes, low, high = bins
    columns = np.arange(len(codes))
    histogram, filled = np.zeros((BINS, 2)), np.zeros(WORDS, np.uint64)
    spans = np.empty((2 * len(rows), 3), np.int64)  # of each node: start, stop, depth
    spans[0, 0], spans[0, 1], spans[0, 2] = 0, len(rows), 0
    index, count = 0, 1
    while index < count:
        start, stop, depth = spans[index, 0], spans[index, 1], spans[index, 2]
        at = root + index
        index += 1
        target, weight, positives = 0.0, 0.0, 0
        for i in range(start, stop):
            target += pairs[i, 0]
            weight += pairs[i, 1]
            positives += pairs[i, 0] > 0
        sums[at, 0], sums[at, 1] = target, weight
        trees.feature[at], trees.threshold[at], trees.child[at] = 0, np.inf, at
        is_pure = positives == 0 or positives == stop - start
        if is_pure or depth >= growth.max_depth or stop - start <= growth.leaf_rows:
            continue

        node = (start, stop, target, weight)
        best, chosen, tried = (-1.0, 0, 0), -1, 0
        for drawn in range(len(columns)):
            if tried == growth.tries or (tried and drawn >= _DRAWS_PER_TRY * growth.tries):
                break
            column = draw_next(columns, drawn, rng)
            if growth.random_cuts:
                cut = random_cut(codes, column, rows, pairs, node, growth.l2, rng.random())
            else:
                cut = best_cut(codes, column, rows, pairs, node, growth.l2, histogram, filled)
            tried += cut[0] >= 0
            if cut[0] > best[0]:
                best, chosen = cut, column
        if chosen < 0:
            continue

        _, left, right = best
        # Any threshold in the gap splits the sample alike. With a random one, the mean of many
        # trees changes gradually across the gap instead of in one step.
        trees.threshold[at] = draw_threshold(high[chosen, left], low[chosen, right], rng)
        trees.feature[at], trees.child[at] = chosen, root + count
        middle = _partition(codes[chosen], left, rows, pairs, start, stop)
        for first, last in ((start, middle), (middle, stop)):
            spans[count, 0], spans[count, 1], spans[count, 2] = first, last, depth + 1
            count += 1
    return root + count


@compiled
def _partition(codes: Ints, last_bin: int, rows: Ints, pairs: Floats, start: int, stop: int) -> int:
    """Move the rows up to `last_bin` to the front, and return where the others begin."""
    middle = np.uint64(start)
    for i in range(np.uint64(start), np.uint64(stop)):
        # Always swapping is faster than a branch that cannot be predicted.
        row = rows[i]
        rows[i], rows[middle] = rows[middle], row
        pairs[i, 0], pairs[middle, 0] = pairs[middle, 0], pairs[i, 0]
        pairs[i, 1], pairs[middle, 1] = pairs[middle, 1], pairs[i, 1]
        middle += np.uint64(codes[row] <= last_bin)
    return np.int64(middle)  # type: ignore[return-value]
