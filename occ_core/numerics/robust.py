"""Estimates of centre and covariance that stray rows do not drag along."""

from dataclasses import replace

import numpy as np
from scipy.special import chdtr, chdtri

from occ_core.arrays import Floats, Ints
from occ_core.numerics.ellipsoid import Ellipsoid, needed_shrinkage
from occ_core.numerics.spectrum import column_medians, principal_axes, robust_column_scales

MAX_STEPS = 200
# Random starts are tried on a sample of the rows, of the size that FAST-MCD uses. With more columns
# than this there are fewer starts: each costs more, and d + 1 random rows are seldom all clean.
START_ROWS = 300
START_COLUMNS = 15


def tyler(X: Floats, tol: float) -> Ellipsoid:
    """Tyler's shape around a reweighted centre, sized to match the columns' robust scales."""
    n, d = X.shape
    scale, share = robust_column_scales(X), needed_shrinkage(n, d)
    shape = replace(Ellipsoid.of(X, scale), center=column_medians(X))
    squares = shape.shrunk(max(share, 1e-3)).distances(X)
    for _ in range(MAX_STEPS):
        # The floor stops a row on the centre from taking all the weight.
        away = squares[squares > 0]
        typical = np.partition(away, len(away) // 2)[len(away) // 2]
        squares = np.maximum(squares, 1e-6 * typical)
        weights = squares**-0.25
        center = weights @ X / weights.sum()
        variances, axes = principal_axes((X - center) / scale * np.square(weights)[:, None])
        shape = Ellipsoid(center, scale, axes, variances * d / variances.sum())
        previous, squares = squares, shape.shrunk(share).distances(X)
        if np.max(np.abs(squares - previous) / (previous + typical)) < tol:
            break
    return _reopened(shape, X)


def mcd(X: Floats, support: float, restarts: int, rng: np.random.Generator) -> Ellipsoid:
    """The reweighted minimum covariance determinant estimate."""
    n, d = X.shape
    scale, share = robust_column_scales(X), needed_shrinkage(n, d)
    subset = tightest_subset(X, subset_size(n, d, support), restarts, rng)

    def estimate(rows: Ints) -> Ellipsoid:
        # The inner part of a normal sample has less spread than the whole, by a known factor.
        kept = len(rows) / n
        factor = kept / chdtr(d + 2, chdtri(d, 1 - kept))
        return _reopened(Ellipsoid.of(X[rows], scale).times(factor), X)

    distances = estimate(subset).shrunk(share).distances(X)
    cutoff = chdtri(d, 0.025)
    return estimate(np.flatnonzero(distances <= max(cutoff, np.median(distances))))


def subset_size(n: int, d: int, support: float) -> int:
    half = (n + (d if d < n / 2 else 0) + 1) // 2
    return max(int(2 * half - n + 2 * (n - half) * support + 1e-9), 2)


def tightest_subset(X: Floats, h: int, restarts: int, rng: np.random.Generator) -> Ints:
    """The `h` rows with the least covariance determinant that FAST-MCD finds."""
    n, d = X.shape
    Z = (X - column_medians(X)) / robust_column_scales(X)
    starts = [np.einsum("ij,ij->i", Z, Z)]
    count = int(restarts * min(START_COLUMNS / d, 1) ** 3)
    if count and min(n, START_ROWS) > 2 * d:
        starts += _random_starts(Z, h / n, count, rng)
    return min((_concentrate(Z, start, h) for start in starts), key=lambda found: found[0])[1]


def _concentrate(Z: Floats, distances: Floats, h: int) -> tuple[float, Ints]:
    """Refit to the `h` nearest rows until the determinant stops falling."""
    share = needed_shrinkage(*Z.shape)
    best = (np.inf, np.arange(h))
    for _ in range(MAX_STEPS):
        subset = np.sort(np.argpartition(distances, h - 1)[:h])
        fitted = Ellipsoid.of(Z[subset], np.ones(Z.shape[1])).shrunk(share)
        if fitted.log_determinant > best[0] - 1e-4:
            break
        best, distances = (fitted.log_determinant, subset), fitted.distances(Z)
    return best


def _random_starts(Z: Floats, kept: float, count: int, rng: np.random.Generator) -> list[Floats]:
    """Distances under the best fiftieth of `count` random starts, after two steps each."""
    # With a leading 1 in each row z, the mean of zzᵀ over a subset has the determinant of its
    # covariance, and its inverse gives 1 + the Mahalanobis distance. So all starts step at once.
    lifted = np.column_stack([np.ones(len(Z)), Z])
    sample = lifted[rng.permutation(len(Z))[:START_ROWS]]
    n, width = sample.shape
    products = (sample[:, :, None] * sample[:, None, :]).reshape(n, -1)
    distances, diagonal = rng.random((count, n)), np.arange(width)
    for size in (width, int(kept * n), int(kept * n)):
        inside = distances <= np.partition(distances, size - 1, axis=1)[:, size - 1, None]
        moments = (inside / inside.sum(axis=1, keepdims=True)) @ products
        moments = moments.reshape(count, width, width)
        moments[:, diagonal, diagonal] += 1e-10 * (1 + moments[:, diagonal, diagonal])
        precisions = np.linalg.inv(moments)
        distances = precisions.reshape(count, -1) @ products.T
    best = np.argsort(np.linalg.slogdet(moments)[1])[: max(count // 50, 1)]
    return [np.einsum("ij,ij->i", lifted @ precisions[start], lifted) for start in best]


def _reopened(fitted: Ellipsoid, X: Floats) -> Ellipsoid:
    """Where the robust estimate is flat, give it the spread of all rows.

    A 0/1 column that is mostly 0 is flat in this sense. Left so, its 1s would lie endlessly far
    out, and a threshold that accepts them would accept everything.
    """
    flat = fitted.variances < 1e-6 * min(fitted.mean_variance or 1.0, 1.0)
    # An iteration may stop while an axis along such columns is still shrinking.
    mostly_equal = np.mean(column_medians(X) == X, axis=0) > 0.5
    flat |= np.square(fitted.axes[mostly_equal]).sum(axis=0) > 0.9
    if not flat.any():
        return fitted
    Z = (X - fitted.center) / fitted.scale
    variances, turn = principal_axes(Z @ fitted.axes[:, flat] / np.sqrt(len(X)))
    return replace(
        fitted,
        axes=np.hstack([fitted.axes[:, ~flat], fitted.axes[:, flat] @ turn]),
        variances=np.append(fitted.variances[~flat], variances),
    )
