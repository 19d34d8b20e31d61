"""Arranging trees for `sweep`, which explains the sets of rows that are named here."""

from typing import Any, NamedTuple

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.numerics.jit import compiled, trailing_zeros
from occ_core.numerics.lanes import WIDTH
from occ_core.numerics.trees.nodes import Trees

# The sets of a tile lie in one array: up to 32 bits of the leaf numbers, every row, no row, each
# column's digits, and last an S(k) for each depth of a tree.
EVERY, NONE, _FIRST_DIGIT = 32, 33, 34


class Layout(NamedTuple):
    columns: Ints  # those that any fork uses
    edges: Floats  # each such column's thresholds in order, one column after the other
    edge_starts: Ints
    shifts: Ints  # per column: the bits of a rank that make its low digit
    digit_starts: Ints  # per column: its first set
    # A row per fork, parents first, of where its sets begin: the high digit, the low digit, S(i),
    # S(j), S(k) and the bit that flips.
    forks: Ints
    fork_starts: Ints  # per tree; a tree has one leaf more than it has forks
    leaves: Ints  # the nodes that are leaves, tree by tree from left to right
    sets: int


def lay_out(trees: Trees) -> Layout:
    forks = np.flatnonzero(trees.child != np.arange(len(trees.child)))
    forks = forks[np.argsort(trees.threshold[forks])]
    counts = np.bincount(trees.feature[forks])
    columns = np.flatnonzero(counts)
    shifts = np.ceil(np.log2(counts[columns] + 1) / 2).astype(np.int64)
    edge_starts = np.r_[0, np.cumsum(counts[columns])]
    digit_starts = _FIRST_DIGIT + np.r_[0, np.cumsum(2 * (2**shifts + 1))]
    places = np.cumsum(counts > 0) - 1
    edges, digits = _rank_thresholds(trees, forks, places, edge_starts, shifts, digit_starts)
    ordered = _order_forks(trees, digits, digit_starts[-1])
    return Layout(columns, edges, edge_starts, shifts, digit_starts, *ordered)


@compiled
def _rank_thresholds(
    trees: Trees, forks: Ints, places: Ints, edge_starts: Ints, shifts: Ints, digit_starts: Ints
) -> tuple[Floats, Ints]:
    """From the forks in order of threshold: the edges, and for each node the sets of the two
    digits of the least rank that goes right."""
    edges, digits = np.empty(len(forks)), np.empty((len(trees.child), 2), np.uint32)
    ranks = np.zeros(len(shifts), np.int64)
    for node in forks:
        place = places[trees.feature[node]]
        edges[edge_starts[place] + ranks[place]] = trees.threshold[node]
        ranks[place] += 1
        digits[node, 0], digits[node, 1] = digit_sets(
            ranks[place], shifts[place], digit_starts[place]
        )
    return edges, digits


@compiled
def digit_sets(rank: Any, shift: int, first: int) -> tuple[int, int]:
    """The sets of a rank's high and low digit. A digit has a set per value, then an empty one."""
    base = 1 << shift
    return first + (rank >> shift), first + base + 1 + (rank & (base - 1))


@compiled
def _order_forks(trees: Trees, digits: Ints, first_free: int) -> tuple[Ints, Ints, Ints, int]:
    """The last four fields of `Layout`."""
    roots, child = trees.roots, trees.child
    size = np.ones(len(child), np.int32)  # leaves at or under each node
    for node in range(len(child) - 1, -1, -1):
        if child[node] != node:
            size[node] = size[child[node]] + size[child[node] + 1]
    leaves = np.empty((len(child) + len(roots)) // 2, np.int64)
    forks = np.empty((len(leaves) - len(roots), 6), np.uint32)
    starts, sets = np.zeros(len(roots) + 1, np.int64), first_free
    at = 0
    for tree in range(len(roots)):
        number = 0
        # Nodes still to visit, each with its sets S(i), S(j) and S(k).
        waiting: list[Any] = [(np.int64(roots[tree]), EVERY, NONE, first_free)]
        while waiting:
            node, before, after, own = waiting.pop()
            while child[node] != node:
                left = np.int64(child[node])
                flipped: int = trailing_zeros(number + size[left])  # type: ignore[call-arg]
                forks[at, 0], forks[at, 1] = digits[node, 0] * WIDTH, digits[node, 1] * WIDTH
                forks[at, 2], forks[at, 3] = before * WIDTH, after * WIDTH
                forks[at, 4], forks[at, 5] = own * WIDTH, flipped * WIDTH
                waiting.append((left + 1, own, after, own + 1))
                node, after, own, at = left, own, own + 1, at + 1
            leaves[starts[tree] + tree + number] = node
            number, sets = number + 1, max(sets, own)
        starts[tree + 1] = at
    return forks, starts, leaves, sets
