"""How far inside a sphere each target would lie had it been left out, without refitting.

Only a support vector would lie elsewhere. Its weight would pass to the rows on the surface, and
its gradient would fall by that weight times its span: its squared distance from their affine
hull (Vapnik and Chapelle, 2000). This is exact if no other row joins or leaves the surface.
"""

import numpy as np
from scipy.linalg import cholesky, lapack

from occ_core.arrays import Floats, Ints
from occ_core.numerics.gram import Gram
from occ_core.numerics.neighbours import distinct_rows
from occ_core.numerics.qp import Solution
from occ_core.numerics.sphere import centre_norm, move_sphere

MOST_ENTRIES = 2**24  # of the matrix of support vectors against rows on the surface
# Past that size, folds are refitted instead, until there are this many held-out scores.
FOLDS, ENOUGH_HELD_OUT = 10, 1500


def left_out_depths(
    gram: Gram, rows: Floats, low: Floats, high: Floats, sphere: Solution
) -> Floats:
    """Each target's gradient minus the level, had the fit seen neither it nor a copy of it.

    If too many rows lie on the surface, refits give this for a sample of the targets instead.
    """
    depths = sphere.gradient - sphere.level
    diagonal = gram.diagonal()
    reach = centre_norm(diagonal, sphere.weights, sphere.gradient) - 2 * sphere.gradient.min()
    # A copy of a support vector may have no weight itself, but it is just as deep.
    near = np.flatnonzero(depths <= max(depths[sphere.weights > 0].max(), 0) + 1e-12 * reach)
    near = np.union1d(near, np.flatnonzero(sphere.weights))
    copy_of = distinct_rows(np.column_stack([rows[near], high[near]]))[1]
    weights, lows, highs = (
        np.bincount(copy_of, each[near]) for each in (sphere.weights, low, high)
    )
    vectors = near[np.unique(copy_of, return_index=True)[1]]

    free = (weights > lows + 1e-9 * (highs - lows)) & (weights < highs - 1e-9 * (highs - lows))
    if not free.any():
        free[np.argmin(np.where(weights > 0, -depths[vectors], np.inf))] = True
    if free.sum() * len(vectors) > MOST_ENTRIES:
        return _cross_validated_depths(gram, rows, low, high, sphere)
    spans = _spans(gram.block(vectors, vectors[free]), diagonal[vectors], np.flatnonzero(free))
    depths[near] -= (weights * np.minimum(spans, 4 * reach))[copy_of]  # at most diameter²
    return depths[high > 0]


def _spans(K: Floats, diagonal: Floats, free: Ints) -> Floats:
    """Squared distances from the affine hull of the (other) `free` rows, the columns of `K`."""
    # Adding a constant to a kernel changes no distance, and keeps this system from being singular.
    shift = diagonal.max() or 1.0
    K = K + shift
    inverse = lapack.dtrtri(_factor(K[free], shift))[0]
    ones, coordinates = inverse.sum(axis=0), K @ inverse
    spans = diagonal + shift - np.einsum("ij,ij->i", coordinates, coordinates)
    spans += (1 - coordinates @ ones) ** 2 / (ones @ ones)
    precision = np.einsum("ij,ij->i", inverse, inverse) - (inverse @ ones) ** 2 / (ones @ ones)
    spans[free] = 1 / np.maximum(precision, 1e-100 / shift)
    return np.maximum(spans, 0.0)


def _factor(K: Floats, scale: float) -> Floats:
    """The upper Cholesky factor, with the least ridge that outweighs the kernel's rounding."""
    ridge = 1e-13 * scale
    while True:
        try:
            return np.asarray(cholesky(K + ridge * np.eye(len(K))))
        except np.linalg.LinAlgError:
            ridge *= 100


def _cross_validated_depths(
    gram: Gram, rows: Floats, low: Floats, high: Floats, sphere: Solution
) -> Floats:
    copy_of = distinct_rows(rows)[1]
    folds = np.where(high > 0, np.random.default_rng(0).permutation(len(rows))[copy_of] % FOLDS, -1)
    depths = np.empty(0)
    for fold in range(FOLDS):
        kept = np.where(folds == fold, 0.0, high)
        kept *= high.sum() / kept.sum()
        rest = move_sphere(gram, low, kept, sphere.weights, sphere.gradient)
        depths = np.append(depths, rest.gradient[folds == fold] - rest.level)
        if len(depths) >= ENOUGH_HELD_OUT:
            break
    return depths
