"""Euclidean distances as matrix products."""

import numpy as np

from occ_core.arrays import Floats


def squared_distances(X: Floats, reference: Floats) -> Floats:
    """Squared distance from each row of `X` to each row of `reference`."""
    # Centring keeps the expansion exact for data far from the origin. Only the reference
    # decides the centre, so a row's distances do not depend on the rows beside it.
    centre = reference.mean(axis=0)
    X, reference = X - centre, reference - centre
    distances = X @ (-2.0 * reference.T)
    distances += np.einsum("ij,ij->i", X, X)[:, None]
    distances += np.einsum("ij,ij->i", reference, reference)
    return np.maximum(distances, 0.0, out=distances)


def typical_squared_distance(X: Floats) -> float:
    """Median squared distance between different rows, which default widths start from."""
    sample = np.unique(X[:: max(1, len(X) // 300)], axis=0)
    if len(sample) < 2:
        return float(2 * X.var(axis=0).sum()) or 1.0
    pairs = squared_distances(sample, sample)[np.triu_indices(len(sample), 1)]
    return float(np.median(pairs)) or 1.0
