"""The kernel matrix of the training rows: held in memory, or computed piece by piece."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.numerics.distances import squared_distances
from occ_core.numerics.kernels import Kernel, Radial, kernel_sum

# No more rows than this are held as a full matrix (128 MB).
STORED_ROWS = 4096
# Beyond this, a model with few support vectors is quicker if it computes only what it needs.
FEW_ROWS = 512


@dataclass(frozen=True)
class StoredGram:
    values: Floats

    def diagonal(self) -> Floats:
        return self.values.diagonal()

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self.values.take(rows, axis=0).take(columns, axis=1)

    def times(self, weights: Floats) -> Floats:
        used = np.flatnonzero(weights)
        # The matrix is symmetric, and reading all of it is slow once it outgrows the cache.
        if len(weights) > FEW_ROWS and len(used) < len(weights) / 4:
            return weights[used] @ self.values[used]
        return self.values @ weights


@dataclass(frozen=True)
class LazyGram:
    """Takes memory in proportion to the rows, and time in proportion to the non-zero weights."""

    kernel: Kernel
    rows: Floats

    def diagonal(self) -> Floats:
        return self.kernel.diagonal(self.rows)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self.kernel.matrix(self.rows[rows], self.rows[columns])

    def times(self, weights: Floats) -> Floats:
        return kernel_sum(self.rows, self.rows, self.kernel, weights)


Gram = StoredGram | LazyGram


def grams(
    kernels: Collection[Kernel], rows: Floats, is_needed: Callable[[Kernel], bool]
) -> Iterator[Gram]:
    """Each kernel's matrix in turn. The next one overwrites it, so do not keep it.

    Of many rows, a matrix is stored only if the solver will need much of it.
    """
    distances = values = None
    for kernel in kernels:
        is_cheap = len(rows) <= FEW_ROWS or distances is not None
        if (
            isinstance(kernel, Radial)
            and len(rows) <= STORED_ROWS
            and (is_cheap or is_needed(kernel))
        ):
            distances = squared_distances(rows, rows) if distances is None else distances
            values = kernel.of_distances(distances, out=values)
            yield StoredGram(values)
        elif len(rows) <= FEW_ROWS:
            with np.errstate(over="ignore"):
                matrix = kernel.matrix(rows, rows)
            yield StoredGram(matrix)
        else:
            yield LazyGram(kernel, rows)
