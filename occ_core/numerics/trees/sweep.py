"""Sending thousands of rows through trees at once, as sets of bits.

Walking one row down a tree is a chain of memory reads that each wait for the one before. Here a
set of rows takes one bit per row, so a few instructions put a fork to a whole tile of rows. Each
row reaches exactly the leaf that a walk would find.

1. A value becomes its rank among its column's thresholds, written with two digits. A tile gets one
   set per value of each digit, and any fork's "rows above the threshold" follows from three sets.
2. Number a tree's leaves from left to right, and call the rows that end in leaf k or later S(k).
   A fork over the leaves i to j - 1, whose right side begins at leaf k, has
   S(k) = S(j) or (S(i) and above the threshold).
3. In Gray code, counting from k - 1 to k flips a single bit. Flipping that bit for the rows of
   each S(k) spells out every row's leaf number.
"""

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.numerics.jit import compiled
from occ_core.numerics.lanes import WIDTH, aligned_zeros, load, store
from occ_core.numerics.trees.layout import EVERY, NONE, Layout, digit_sets

TILE = 16 * WIDTH  # rows, with two-byte lanes. Row r is bit r // WIDTH of lane r % WIDTH.


def sum_leaves(layout: Layout, values: Floats, X: Floats) -> Floats:
    """Add up, over the trees, the values of each row's leaf: models x leaves to models x rows."""
    return _sum(layout, np.ascontiguousarray(values), *_workspace(layout, X))


def count_leaves(layout: Layout, X: Floats) -> Ints:
    """How many rows reach each leaf."""
    return _count(layout, *_workspace(layout, X))


def _workspace(layout: Layout, X: Floats) -> tuple[Floats, Ints, Ints]:
    """The rows, and room for the sets and the leaf numbers of one tile."""
    # A lane also holds a leaf's number. Only a giant tree needs more than two bytes for that.
    lane = np.uint16 if np.diff(layout.fork_starts).max() < 2**16 else np.uint32
    sets = aligned_zeros(layout.sets * WIDTH, lane)
    return (
        np.require(X, requirements=["C", "W"]),
        sets,
        aligned_zeros(np.iinfo(lane).bits * WIDTH, lane),
    )


@compiled
def _fill_digits(layout: Layout, X: Floats, sets: Ints) -> None:
    """For a tile of rows: the rows whose digit is at least each of its values."""
    sets[: layout.digit_starts[-1] * WIDTH] = 0
    store(sets, EVERY * WIDTH, -1)
    values, ranks = np.empty(WIDTH), np.empty(WIDTH, np.uint64)
    for first in range(0, len(X), WIDTH):
        rows, bit = X[first : first + WIDTH], 1 << (first // WIDTH)
        for place, column in enumerate(layout.columns):
            for row in range(len(rows)):
                values[row] = rows[row, column]
            edges = layout.edges[layout.edge_starts[place] : layout.edge_starts[place + 1]]
            _count_below(edges, values[: len(rows)], ranks)
            shift, start = layout.shifts[place], layout.digit_starts[place]
            for row in range(len(rows)):
                high, low = digit_sets(np.int64(ranks[row]), shift, start)
                sets[np.uint64(high * WIDTH + row)] |= bit
                sets[np.uint64(low * WIDTH + row)] |= bit
    for place in range(len(layout.columns)):
        base = 1 << layout.shifts[place]
        for first in (layout.digit_starts[place], layout.digit_starts[place] + base + 1):
            for at in range((first + base - 1) * WIDTH, (first - 1) * WIDTH, -WIDTH):
                store(sets, at, load(sets, at) | load(sets, at + WIDTH))


@compiled
def _count_below(edges: Floats, values: Floats, counts: Ints) -> None:
    """A binary search without branches, for all values side by side."""
    counts[:] = 0
    remaining = len(edges)
    while remaining > 1:
        half = np.uint64(remaining // 2)
        for row in range(len(values)):
            counts[row] += half * np.uint64(values[row] > edges[counts[row] + half])
        remaining -= remaining // 2
    for row in range(len(values)):
        counts[row] += np.uint64(values[row] > edges[counts[row]])


@compiled
def _number_leaves(forks: Ints, sets: Ints, numbers: Ints, rows: int) -> None:
    """Write the number of each row's leaf in the tree that has these forks."""
    bits = 0
    while len(forks) >> bits:
        store(sets, bits * WIDTH, 0)
        bits += 1
    for at in range(len(forks)):
        high, low, before = forks[at, 0], forks[at, 1], forks[at, 2]
        after, own, flipped = forks[at, 3], forks[at, 4], forks[at, 5]
        above = load(sets, high + WIDTH) | (load(sets, high) & load(sets, low))
        later = load(sets, after) | (load(sets, before) & above)
        store(sets, own, later)
        store(sets, flipped, load(sets, flipped) ^ later)
    for at in range((bits - 2) * WIDTH, -1, -WIDTH):  # from Gray code to binary
        store(sets, at, load(sets, at) ^ load(sets, at + WIDTH))
    for first in range(0, rows, WIDTH):
        number = load(sets, NONE * WIDTH)
        for at in range((bits - 1) * WIDTH, -1, -WIDTH):
            number = (number << 1) | ((load(sets, at) >> (first // WIDTH)) & 1)
        store(numbers, first, number)


@compiled
def _sum(layout: Layout, values: Floats, X: Floats, sets: Ints, numbers: Ints) -> Floats:
    totals, starts = np.zeros((len(values), len(X))), layout.fork_starts
    for first in range(0, len(X), len(numbers)):
        tile = X[first : first + len(numbers)]
        _fill_digits(layout, tile, sets)
        for tree in range(len(starts) - 1):
            _number_leaves(layout.forks[starts[tree] : starts[tree + 1]], sets, numbers, len(tile))
            for model in range(len(values)):
                total, value = totals[model, first:], values[model, starts[tree] + tree :]
                for row in range(len(tile)):
                    total[row] += value[numbers[row]]
    return totals


@compiled
def _count(layout: Layout, X: Floats, sets: Ints, numbers: Ints) -> Ints:
    counts, starts = np.zeros(len(layout.leaves), np.int64), layout.fork_starts
    for first in range(0, len(X), len(numbers)):
        tile = X[first : first + len(numbers)]
        _fill_digits(layout, tile, sets)
        for tree in range(len(starts) - 1):
            _number_leaves(layout.forks[starts[tree] : starts[tree + 1]], sets, numbers, len(tile))
            count = counts[starts[tree] + tree :]
            for row in range(len(tile)):
                count[numbers[row]] += 1
    return counts
