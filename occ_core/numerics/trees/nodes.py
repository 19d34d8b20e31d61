"""How trees are stored and checked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.numerics.jit import compiled


class Trees(NamedTuple):
    """The nodes of several trees. A row goes to `child`, or to `child + 1` if above `threshold`.

    Children come after their parent. A leaf is its own child and has an infinite threshold.
    """

    roots: Ints
    feature: Ints
    threshold: Floats
    child: Ints


@compiled
def empty_trees(n_trees: int, n_nodes: int) -> Trees:
    return Trees(
        np.empty(n_trees, np.uint32),
        np.empty(n_nodes, np.uint32),
        np.empty(n_nodes, np.float64),
        np.empty(n_nodes, np.uint32),
    )


def trimmed(trees: Trees, n_nodes: int) -> Trees:
    """A copy without the room that growing left unused."""
    roots, feature, threshold, child = trees
    used = slice(n_nodes)
    return Trees(roots, feature[used].copy(), threshold[used].copy(), child[used].copy())


def joined(parts: Sequence[Trees]) -> Trees:
    starts = np.cumsum([0, *(len(part.child) for part in parts[:-1])], dtype=np.uint32)
    moved = [
        part._replace(roots=part.roots + start, child=part.child + start)
        for part, start in zip(parts, starts, strict=True)
    ]
    return Trees(*map(np.concatenate, zip(*moved, strict=True)))


def are_sound(trees: Trees, value: Floats, n_features: int) -> bool:
    """Whether every walk stays within the arrays and ends at a finite value."""
    kinds = (np.uint32, np.uint32, np.float64, np.uint32, np.float64)
    for array, kind in zip((*trees, value), kinds, strict=True):
        if not (isinstance(array, np.ndarray) and array.ndim == 1 and array.dtype == kind):
            return False
    if len(value) == 0 or any(len(array) != len(value) for array in trees[1:]):
        return False
    nodes = np.arange(len(value))
    leaf = (trees.child == nodes) & (trees.threshold == np.inf)
    fork = trees.child > nodes
    # With exactly one way into each node, a walk through all the trees meets no node twice.
    entries = np.concatenate([trees.roots, trees.child[fork], trees.child[fork] + 1])
    return bool(
        (leaf | fork).all()
        and np.array_equal(np.sort(entries), nodes)
        and trees.feature.max() < n_features
        and np.isfinite(value).all()
    )
