"""Column scales and the principal axes of a scatter matrix."""

import numpy as np

from occ_core.arrays import Bools, Floats

# Variances below this share of the largest are rounding noise.
NOISE = 1e-13
# From fewer rows, a column's spread is often too small by orders of magnitude.
MIN_ROWS_FOR_SCALES = 4


def varying_columns(X: Floats) -> Bools:
    """Which columns differ by more than rounding."""
    low, high = X.min(axis=0), X.max(axis=0)
    return high - low > 1e-14 * np.maximum(np.abs(low), np.abs(high))


def column_scales(X: Floats) -> Floats:
    """Standard deviations. A constant column takes the median of the others, or 1."""
    scales, varying = X.std(axis=0, ddof=1), varying_columns(X)
    return np.where(varying, scales, np.median(scales[varying]) if varying.any() else 1.0)


def column_medians(X: Floats) -> Floats:
    """As `np.median`, whose overhead would be most of a robust fit to a small table."""
    ordered = np.sort(X, axis=0)
    return np.asarray((ordered[(len(X) - 1) // 2] + ordered[len(X) // 2]) / 2)


def robust_column_scales(X: Floats) -> Floats:
    """Like `column_scales`, from the median absolute deviation wherever that is not zero."""
    deviations = 1.4826 * column_medians(np.abs(X - column_medians(X)))
    usable = (deviations > 0) & varying_columns(X)
    return deviations if usable.all() else np.where(usable, deviations, column_scales(X))


def principal_axes(A: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues of AᵀA, largest first, and its eigenvectors as columns.

    With fewer rows than columns, only the axes that the rows span are returned.
    """
    wide = len(A) < A.shape[1]
    values, vectors = np.linalg.eigh(A @ A.T if wide else A.T @ A)
    values, vectors = np.maximum(values[::-1], 0.0), vectors[:, ::-1]
    if wide:
        spanned = values > NOISE * values[0]
        return values[spanned], A.T @ (vectors[:, spanned] / np.sqrt(values[spanned]))
    return values, np.ascontiguousarray(vectors)
