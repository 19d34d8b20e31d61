"""Kernels, and weighted sums of them over many rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.errors import OccError
from occ_core.numerics.distances import distances_to, squared_distances
from occ_core.numerics.exponential import decay
from occ_core.numerics.single_precision import rbf_sums, suits
from occ_core.numerics.threads import map_blocks, rows_per_block

TILE_ROWS = 384  # support vectors measured at once, so that their distances stay in cache
_ROUNDED_ROWS = 4096  # per thread at a time


class Kernel:
    """An inner product between rows. Equal kernels compare equal, so models can share a matrix."""

    def matrix(self, A: Floats, B: Floats) -> Floats:
        """k(a, b) for each row of `A` and each row of `B`."""
        raise NotImplementedError

    def diagonal(self, X: Floats) -> Floats:
        """k(x, x) for each row."""
        return map_blocks(lambda block: self.matrix(block, block).diagonal(), X, 64)


@dataclass(frozen=True)
class Radial(Kernel):
    """exp(-rate * distance²), or exp(-rate * distance) if not `squared`."""

    rate: float
    squared: bool = True

    def of_distances(self, distances: Floats, out: Floats | None = None) -> Floats:
        """The kernel's values at the given squared distances."""
        return decay(distances, self.rate, out, root=not self.squared)

    def matrix(self, A: Floats, B: Floats) -> Floats:
        return self.of_distances(squared_distances(A, B))

    def diagonal(self, X: Floats) -> Floats:
        return np.ones(len(X))


@dataclass(frozen=True)
class Linear(Kernel):
    """The dot product, measured from an origin inside the data so that no digits cancel."""

    origin: tuple[float, ...]

    def matrix(self, A: Floats, B: Floats) -> Floats:
        origin = np.array(self.origin)
        return (A - origin) @ (B - origin).T

    def diagonal(self, X: Floats) -> Floats:
        X = np.subtract(X, self.origin)
        return np.einsum("ij,ij->i", X, X)


@dataclass(frozen=True)
class Polynomial(Kernel):
    """(x·y + 1) ** degree."""

    degree: int

    def matrix(self, A: Floats, B: Floats) -> Floats:
        return self._raised(A @ B.T)

    def diagonal(self, X: Floats) -> Floats:
        return self._raised(np.einsum("ij,ij->i", X, X))

    def _raised(self, products: Floats) -> Floats:
        products += 1.0
        values = products.copy()
        for _ in range(self.degree - 1):  # many times faster than `**`
            values *= products
        return values


@dataclass(frozen=True)
class Custom(Kernel):
    """The user's function of two arrays of rows."""

    function: Callable[[Floats, Floats], Floats]

    def matrix(self, A: Floats, B: Floats) -> Floats:
        values = np.ascontiguousarray(self.function(A, B), dtype=np.float64)
        if values.shape != (len(A), len(B)) or not np.isfinite(values).all():
            raise OccError(
                "A kernel function takes two arrays of rows, A and B, and must return "
                "finite numbers of shape (len(A), len(B))."
            )
        return values


def kernel_sums(X: Floats, rows: Floats, terms: Sequence[tuple[Kernel, Floats]]) -> Floats:
    """Σ weight * k(x, row) for each row of `X`, in blocks that stay in cache.

    Each term is a kernel and a matrix of weights with one column per model. The result has
    the columns of all terms side by side. Radial kernels share their distances.
    """
    # Rows that many terms use come first, so that a term with few rows can skip the later tiles.
    uses = np.sum([weights.any(axis=1) for _, weights in terms], axis=0)
    used = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
    ends = np.cumsum([0, *(weights.shape[1] for _, weights in terms)])
    radial = any(isinstance(kernel, Radial) for kernel, _ in terms)
    tiles = [
        (rows[part], distances_to(rows[part]), _active(terms, part))
        for part in (used[start : start + TILE_ROWS] for start in range(0, len(used), TILE_ROWS))
    ]

    @np.errstate(over="ignore", invalid="ignore")
    def sums(block: Floats) -> Floats:
        totals = np.zeros((len(block), ends[-1]))
        for tile, measure, active in tiles:
            # As one allocation, this stays with the process instead of being paged in anew.
            distances, values = np.empty((2, len(block), len(tile)))
            if radial:
                measure(block, out=distances)
            for place, kernel, weights in active:
                if isinstance(kernel, Radial):
                    K = kernel.of_distances(distances, out=values)
                else:
                    K = kernel.matrix(block, tile)
                totals[:, ends[place] : ends[place + 1]] += K @ weights
        return totals

    return map_blocks(sums, X, rows_per_block(max(len(used[:TILE_ROWS]), X.shape[1])))


def rounded_sums(X: Floats, rows: Floats, terms: Sequence[tuple[Kernel, Floats]]) -> Floats:
    """`kernel_sums` to about three decimals, which for RBF kernels is many times faster."""
    weights = np.hstack([weights for _, weights in terms])
    rates = [k.rate for k, w in terms if isinstance(k, Radial) and k.squared for _ in w.T]
    used = np.flatnonzero(weights.any(axis=1))
    if len(rates) < weights.shape[1] or not suits(np.array(rates), weights, X.shape[1]):
        return kernel_sums(X, rows, terms)
    sums = rbf_sums(rows[used], np.array(rates), weights[used])
    return map_blocks(sums, X, _ROUNDED_ROWS)


def _active(terms: Sequence[tuple[Kernel, Floats]], rows: Ints) -> list[tuple[int, Kernel, Floats]]:
    """The place, kernel and weights of each term that uses any of these rows."""
    parts = [(place, kernel, weights[rows]) for place, (kernel, weights) in enumerate(terms)]
    return [part for part in parts if part[2].any()]


def kernel_sum(X: Floats, rows: Floats, kernel: Kernel, weights: Floats) -> Floats:
    """`kernel_sums` for a single model."""
    return kernel_sums(X, rows, [(kernel, weights[:, None])])[:, 0]
