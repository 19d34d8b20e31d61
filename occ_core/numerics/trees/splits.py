"""Choosing where to cut one column for the rows of one node.

Each row has a target and a weight. A side of a cut is worth (sum of targets)^2 / (sum of weights
+ l2): the Gini criterion for weighted labels, and the Newton step's gain for gradients.
"""

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.numerics.jit import compiled, trailing_zeros
from occ_core.numerics.trees.bins import BINS

# Its worth (negative for a constant column), the last bin to its left and the first to its right.
Cut = tuple[float, int, int]
# The first and one past the last of a node's positions in the sample, and its two sums.
Node = tuple[int, int, float, float]

WORDS = BINS // 64


@compiled
def _worth(target: float, weight: float, node: Node, l2: float) -> float:
    other_target, other_weight = node[2] - target, node[3] - weight
    left, right = weight + l2, other_weight + l2
    return (target * target * right + other_target * other_target * left) / (left * right)


@compiled
def best_cut(
    codes: Ints,
    column: int,
    rows: Ints,
    pairs: Floats,
    node: Node,
    l2: float,
    histogram: Floats,
    filled: Ints,
) -> Cut:
    """The best of all cuts. `histogram` and `filled` are scratch space, zero before and after."""
    one = np.uint64(1)
    is_small = node[1] - node[0] < BINS // 2
    for i in range(np.uint64(node[0]), np.uint64(node[1])):
        code = np.uint64(codes[column, rows[i]])
        histogram[code, 0] += pairs[i, 0]
        histogram[code, 1] += pairs[i, 1]
        if is_small:
            filled[code >> np.uint64(6)] |= one << (code & np.uint64(63))
    if not is_small:  # for many rows, it is quicker to look afterwards which bins they filled
        for word in range(WORDS):
            bits = np.uint64(0)
            for bit in range(64):
                target, weight = histogram[64 * word + bit, 0], histogram[64 * word + bit, 1]
                bits |= np.uint64((target != 0) | (weight != 0)) << np.uint64(bit)
            filled[word] = bits

    # Most nodes fill few bins, so a bit per bin says which to visit.
    best, left, right, previous = -1.0, 0, 0, -1
    target = weight = 0.0
    for word in range(WORDS):
        bits = filled[word]
        filled[word] = 0
        while bits:
            code = np.uint64(64 * word) + trailing_zeros(bits)  # type: ignore[call-arg]
            bits &= bits - one
            worth = _worth(target, weight, node, l2) if previous >= 0 else -1.0
            if worth > best:
                best, left, right = worth, previous, np.int64(code)
            target += histogram[code, 0]
            weight += histogram[code, 1]
            histogram[code, 0] = histogram[code, 1] = 0.0
            previous = np.int64(code)
    return best, left, right


@compiled
def random_cut(
    codes: Ints, column: int, rows: Ints, pairs: Floats, node: Node, l2: float, share: float
) -> Cut:
    """The cut that lies `share` of the way through the node's bins.

    Counting in bins, not in values, keeps a long tail from drawing most of the cuts.
    """
    span = range(np.uint64(node[0]), np.uint64(node[1]))
    first, last = BINS, 0
    for i in span:
        first = min(first, codes[column, rows[i]])
        last = max(last, codes[column, rows[i]])
    if first == last:
        return -1.0, 0, 0

    left = first + int(share * (last - first))
    target = weight = 0.0
    for i in span:
        is_left = np.float64(codes[column, rows[i]] <= left)
        target += is_left * pairs[i, 0]
        weight += is_left * pairs[i, 1]
    return _worth(target, weight, node, l2), left, left + 1
