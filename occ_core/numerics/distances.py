"""Euclidean distances as matrix products."""

from collections.abc import Callable

import numpy as np

from occ_core.arrays import Floats
from occ_core.numerics.jit import vectorised

# Squared distances stop here, so that scores made from them stay finite.
FARTHEST = 1e300
# Distances come from |a|² + |b|² − 2a·b. A result below this share of |a|² has lost half of its
# digits to rounding, and is computed again from the differences.
CANCELLED = 1e-7


def distances_to(reference: Floats) -> Callable[..., Floats]:
    """A function of `X` (and `out`): the squared distances from its rows to those given here."""
    # Centring keeps the expansion exact for data far from the origin. Only the reference
    # decides the centre, so a row's distances do not depend on the rows beside it.
    sample = reference[:: max(1, len(reference) // 8)]
    centre = np.sort(sample, axis=0)[len(sample) // 2]
    if np.abs(centre).max() <= 2 * np.sort(np.abs(sample - centre).max(axis=1))[len(sample) // 2]:
        centre = None  # near enough to the origin already, which saves a pass over the rows

    def centred(X: Floats) -> Floats:
        return np.require(X if centre is None else X - centre, np.float64, ["C", "W"])

    reference = centred(reference)
    norms = np.einsum("ij,ij->i", reference, reference)

    def measure(X: Floats, out: Floats | None = None) -> Floats:
        X = centred(X)
        with np.errstate(over="ignore", invalid="ignore"):
            distances = np.matmul(X, reference.T, out=out)
        _expand_squares(distances, X, reference, norms)
        return distances

    return measure


def squared_distances(X: Floats, reference: Floats) -> Floats:
    """Squared distance from each row of `X` to each row of `reference`; 0 for equal rows."""
    return distances_to(reference)(X)


def block_rows(reference: Floats) -> int:
    """How many rows to measure against all of `reference` at once; fewer as it grows."""
    return max(100_000 // max(reference.shape), 32)


def typical_squared_distance(X: Floats) -> float:
    """Median squared distance between different rows, which default widths start from."""
    sample = X[:: max(1, len(X) // 300)]
    pairs = squared_distances(sample, sample)
    pairs = pairs[pairs > 0]
    return float(np.median(pairs)) if len(pairs) else float(2 * X.var(axis=0).sum()) or 1.0


@vectorised
def _expand_squares(products: Floats, X: Floats, reference: Floats, norms: Floats) -> None:
    """Turn dot products into squared distances in place, redoing those that rounding spoilt."""
    for i in range(len(X)):
        own = 0.0
        for k in range(X.shape[1]):
            own += X[i, k] * X[i, k]
        spoilt = 0
        for j in range(len(norms)):
            distance = own + norms[j] - 2.0 * products[i, j]
            sound = (distance > CANCELLED * own) & (distance < FARTHEST)
            products[i, j] = distance if sound else -1.0
            spoilt += not sound
        j = 0
        while spoilt:
            if products[i, j] < 0:
                distance = 0.0
                for k in range(X.shape[1]):
                    distance += (X[i, k] - reference[j, k]) ** 2
                products[i, j] = min(distance, FARTHEST)
                spoilt -= 1
            j += 1
