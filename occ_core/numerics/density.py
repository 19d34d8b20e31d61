"""Gaussian kernel density estimates, in logs so that far rows keep their order."""

import numpy as np
from scipy.optimize import minimize_scalar

from occ_core.arrays import Floats
from occ_core.numerics.distances import FARTHEST, block_rows, distances_to
from occ_core.numerics.exponential import exp_negative
from occ_core.numerics.jit import vectorised
from occ_core.numerics.threads import map_blocks

MOST_QUERIES = 2000  # the width is judged on this many rows, each against all the others


def log_densities(X: Floats, rows: Floats, widths: Floats, *, leave_out: bool = False) -> Floats:
    """One row per row of `X`, one column per width. `leave_out` skips rows equal to the query."""
    measure = distances_to(rows)
    rates = 0.5 / np.clip(widths, 1e-150, 1e150) ** 2
    sums = map_blocks(lambda X: _log_means(measure(X), rates, leave_out), X, block_rows(rows))
    return sums - rows.shape[1] * np.log(widths * np.sqrt(2 * np.pi))


def likeliest_width(rows: Floats) -> float:
    """The width with the highest leave-one-out likelihood."""
    rows = rows[:, np.ptp(rows, axis=0) > 0]  # a constant column would reward narrow kernels
    queries = rows[np.random.default_rng(0).permutation(len(rows))[:MOST_QUERIES]]
    measure = distances_to(rows)

    def extremes(block: Floats) -> Floats:
        distances = measure(block)
        nearest = distances.min(axis=1, where=distances > 0, initial=FARTHEST)
        return np.column_stack([nearest, distances.max(axis=1)])

    def loss(log_widths: Floats) -> Floats:
        return -log_densities(queries, rows, np.exp(log_widths), leave_out=True).mean(axis=0)

    # At an optimum, width² × columns is a weighted mean of squared distances.
    limits = map_blocks(extremes, queries, block_rows(rows)).mean(axis=0) / rows.shape[1]
    coarse = np.log(np.geomspace(limits.min(), limits.max(), 12)) / 2  # there may be several optima
    best = int(loss(coarse).argmin())
    found = minimize_scalar(
        lambda log_width: loss(np.array([log_width]))[0],
        bounds=(coarse[max(best - 1, 0)], coarse[min(best + 1, len(coarse) - 1)]),
        options={"xatol": 1e-4},
    )
    return float(np.exp(found.x))


@vectorised
def _log_means(distances: Floats, rates: Floats, leave_out: bool) -> Floats:
    """log mean exp(-rate × distance) of each row, measured from its nearest term."""
    out = np.empty((len(distances), len(rates)))
    # Positive floats sort like their bits, and only a minimum of integers becomes SIMD.
    bits, farthest = distances.view(np.int64), np.float64(FARTHEST).view(np.int64)
    skipped = 0.0 if leave_out else -1.0
    for i in range(len(distances)):
        least, count = farthest, 0
        for j in range(distances.shape[1]):
            counts = distances[i, j] != skipped
            least = min(least, bits[i, j] if counts else farthest)
            count += counts
        nearest = np.int64(least).view(np.float64)
        for place in range(len(rates)):
            rate, total = rates[place], 0.0
            for j in range(distances.shape[1]):
                term = exp_negative(-rate * abs(distances[i, j] - nearest))
                total += term if distances[i, j] != skipped else 0.0
            out[i, place] = np.log(total / count) - min(rate * nearest, FARTHEST)
    return out
