"""Placing a few centres among many rows: k-means, k-centres and self-organising maps."""

from collections.abc import Sequence

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.numerics.jit import vectorised
from occ_core.numerics.neighbours import squared_gap
from occ_core.numerics.threads import map_blocks, rows_per_block

MAX_STEPS = 100  # a safeguard; the centres usually stop moving much sooner
MAP_PHASES = 25  # stages in which a map's learning rate and neighbourhood shrink


def squared_distance_to_nearest(centre_sets: Sequence[Floats], X: Floats) -> Floats:
    """For each set of centres, each row's squared distance to the nearest; in one pass over X."""
    centres = np.vstack(centre_sets)
    ends = np.cumsum([len(each) for each in centre_sets])
    origin = centres.mean(axis=0)
    weights = -2 * (centres - origin)
    offsets = np.square(centres - origin).sum(axis=1) - weights @ origin

    def measure(block: Floats) -> Floats:
        return _measure(np.ascontiguousarray(block), centres, weights @ block.T, offsets, ends)

    return map_blocks(measure, X, rows_per_block(max(X.shape[1], len(centres)))).T


def assign(Z: Floats, centres: Floats) -> Ints:
    """The nearest centre of each row. The rows should be centred."""
    return _lowest((-2 * centres) @ Z.T, np.einsum("ij,ij->i", centres, centres))


def kmeans(Z: Floats, centres: Floats, steps: int = MAX_STEPS) -> tuple[float, Floats]:
    """Lloyd's algorithm on centred rows. Returns the sum of squared distances and the centres."""
    total, error = float(np.vdot(Z, Z)), np.inf
    for _ in range(steps):
        sums, counts = _sums(Z, assign(Z, centres), len(centres))
        centres = np.divide(sums, counts, out=centres.copy(), where=counts > 0)
        previous, error = error, total - float(np.vdot(sums, centres))
        if previous - error <= 1e-4 * abs(error):
            break
    return error, centres


def kcenters(Z: Floats, seeds: Ints) -> tuple[float, Ints]:
    """Move each centre to its group's minimax member until the squared radius stops falling."""
    radius = np.inf
    for _ in range(MAX_STEPS):
        previous = radius
        radius, seeds = _recentre(Z, assign(Z, Z[seeds]), seeds)
        if radius >= previous:
            break
    return radius, seeds


def organise(Z: Floats, places: Floats, rng: np.random.Generator) -> Floats:
    """Kohonen's map, one row at a time. `places` are the neurons' positions on their grid."""
    apart = np.square(places[:, None] - places).sum(axis=2)
    neurons = Z[rng.integers(len(Z), size=len(places))]
    widths = np.geomspace(max(np.sqrt(apart.max()) / 2, 0.5), 0.2, MAP_PHASES)
    shown = rng.integers(len(Z), size=(MAP_PHASES, min(10 * len(places), 4 * len(Z))))
    _pull(Z, neurons, apart, shown, widths, np.geomspace(0.5, 0.1, MAP_PHASES))
    # A neuron that wins no row hangs in empty space, where it would accept rows unlike any seen.
    idle = np.setdiff1d(np.arange(len(neurons)), assign(Z, neurons))
    neurons[idle] = Z[assign(neurons[idle], Z)]
    return kmeans(Z, neurons, steps=2)[1]  # evens out the noise of the last few rows


@vectorised
def _pull(
    Z: Floats, neurons: Floats, apart: Floats, shown: Ints, widths: Floats, rates: Floats
) -> None:
    for phase in range(len(shown)):
        for i in shown[phase]:
            winner, least = 0, np.inf
            for j in range(len(neurons)):
                gap = squared_gap(Z, i, neurons, j)
                if gap < least:
                    winner, least = j, gap
            for j in range(len(neurons)):
                exponent = apart[winner, j] / (2 * widths[phase] ** 2)
                if exponent < 5:
                    step, neuron, row = rates[phase] * np.exp(-exponent), neurons[j], Z[i]
                    for column in range(len(row)):
                        neuron[column] += step * (row[column] - neuron[column])


@vectorised
def _lowest(products: Floats, offsets: Floats) -> Ints:
    """For each column, the row in which product plus offset is least."""
    n = products.shape[1]
    least, labels = np.full(n, np.inf), np.zeros(n, np.intp)
    for centre in range(len(offsets)):
        row, offset = products[centre], offsets[centre]
        for i in range(n):
            value = row[i] + offset
            labels[i] = centre if value < least[i] else labels[i]
            least[i] = value if value < least[i] else least[i]
    return labels


@vectorised
def _measure(X: Floats, centres: Floats, products: Floats, offsets: Floats, ends: Ints) -> Floats:
    distances, start = np.empty((len(X), len(ends))), 0
    for group, end in enumerate(ends):
        labels = _lowest(products[start:end], offsets[start:end])
        for i in range(len(X)):
            distances[i, group] = squared_gap(X, i, centres, start + labels[i])
        start = end
    return distances


@vectorised
def _sums(Z: Floats, labels: Ints, k: int) -> tuple[Floats, Floats]:
    sums, counts = np.zeros((k, Z.shape[1])), np.zeros((k, 1))
    for i in range(len(Z)):
        total, row = sums[labels[i]], Z[i]
        counts[labels[i], 0] += 1
        for column in range(len(row)):
            total[column] += row[column]
    return sums, counts


@vectorised
def spread_seeds(X: Floats, draws: Floats, farthest: bool) -> Ints:
    """One row per uniform draw, farthest first or by k-means++; fewer if all rows are taken."""
    seeds, gaps = np.empty(len(draws), np.intp), np.full(len(X), np.inf)
    seeds[0] = int(draws[0] * len(X))
    for count in range(1, len(draws)):
        total, chosen = 0.0, 0
        for i in range(len(X)):
            gaps[i] = min(gaps[i], squared_gap(X, i, X, seeds[count - 1]))
            total += gaps[i]
            chosen = i if gaps[i] > gaps[chosen] else chosen
        if total == 0:
            return seeds[:count]
        left = draws[count] * total
        for i in range(0 if farthest else len(X)):
            left -= gaps[i]
            if left < 0:
                chosen = i
                break
        seeds[count] = chosen
    return seeds


@vectorised
def _recentre(Z: Floats, labels: Ints, seeds: Ints) -> tuple[float, Ints]:
    moved, members, radius = seeds.copy(), np.empty(len(Z), np.intp), 0.0
    for group in range(len(seeds)):
        size = 0
        for i in range(len(Z)):
            members[size] = i
            size += labels[i] == group
        least, order = np.inf, members[:size].copy()
        for candidate in members[:size]:
            reach = 0.0
            for place in range(size):
                reach = max(reach, squared_gap(Z, candidate, Z, order[place]))
                if reach >= least:
                    # A member that ruled out one candidate is likely to rule out the next.
                    order[place], order[place // 4] = order[place // 4], order[place]
                    break
            if reach < least:
                least, moved[group] = reach, candidate
        radius = max(radius, least if size else 0.0)
    return radius, moved
