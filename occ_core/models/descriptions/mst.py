"""Description by the distance to the targets' minimum spanning tree."""

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.models.base import require_state
from occ_core.models.description import Description
from occ_core.numerics.jit import vectorised
from occ_core.numerics.neighbours import distinct_rows, squared_gap
from occ_core.numerics.threads import map_blocks


class MstDD(Description):
    """Scores by minus the distance to the nearest of `edges_`, which join rows of `centers_`."""

    def __init__(self, fracrej: float = 0.1, threshold_rule: str = "held_out") -> None:
        self.fracrej = fracrej
        self.threshold_rule = threshold_rule

    def _fit(self, targets: Floats, outliers: Floats) -> None:
        self.centers_ = distinct_rows(targets)[0]
        self.edges_ = _spanning_tree(self.centers_)

    def _squared_lengths(self) -> Floats:
        return np.square(np.subtract(*self.centers_[self.edges_.T])).sum(axis=1)

    def _score(self, X: Floats) -> Floats:
        origin = self.centers_.mean(axis=0)
        nodes = self.centers_ - origin
        norms, lengths = np.square(nodes).sum(axis=1), self._squared_lengths()

        def measure(block: Floats) -> Floats:
            block = np.ascontiguousarray(block - origin)
            nearest = _nearest_edges(nodes @ block.T, norms, self.edges_, lengths)
            return _to_edges(block, nodes, self.edges_[nearest], lengths[nearest])

        return -map_blocks(measure, X, int(np.clip(200_000 // len(nodes), 128, 2048)))

    def _training_offset(self, targets: Floats) -> float:
        # Training rows lie on the tree, so dd_tools takes a quantile of the edge lengths.
        lengths = np.sqrt(np.sort(np.append(self._squared_lengths(), 0.0)))
        return -float(lengths[int(len(self.edges_) * (1 - self.fracrej) + 0.5)])

    def _check_state(self) -> None:
        n = len(self.centers_)
        require_state(
            self.centers_.shape == (n, self.n_features_in_)
            and self.edges_.shape == (n - 1, 2)
            and n > 1
            and np.isin(self.edges_, np.arange(n)).all()
        )


@vectorised
def _spanning_tree(rows: Floats) -> Ints:
    """Prim's algorithm, which needs no matrix of distances."""
    n = len(rows)
    edges = np.empty((n - 1, 2), np.intp)
    outside, links, gaps = np.arange(1, n), np.zeros(n - 1, np.intp), np.full(n - 1, np.inf)
    newest = 0
    for left in range(n - 1, 0, -1):
        best, least = 0, np.inf
        for place in range(left):
            gap = squared_gap(rows, newest, rows, outside[place])
            if gap < gaps[place]:
                gaps[place], links[place] = gap, newest
            if gaps[place] < least:
                best, least = place, gaps[place]
        newest, last = outside[best], left - 1
        edges[n - 1 - left, 0], edges[n - 1 - left, 1] = links[best], newest
        outside[best], links[best], gaps[best] = outside[last], links[last], gaps[last]
    return edges


@vectorised
def _nearest_edges(products: Floats, norms: Floats, edges: Ints, lengths: Floats) -> Ints:
    """Each row's nearest edge, from its products with the nodes (one column per row)."""
    n = products.shape[1]
    least, nearest = np.full(n, np.inf), np.zeros(n, np.intp)
    for edge in range(len(edges)):
        a, b, length = edges[edge, 0], edges[edge, 1], lengths[edge]
        with_a, with_b, norm = products[a], products[b], norms[a]
        shift, inverse = (norm - norms[b] + length) / 2, 1 / length
        for i in range(n):
            along = with_b[i] - with_a[i] + shift  # (x - a)·(b - a)
            t = min(max(along * inverse, 0.0), 1.0)
            value = norm - 2 * with_a[i] - t * (2 * along - t * length)
            nearest[i] = edge if value < least[i] else nearest[i]
            least[i] = value if value < least[i] else least[i]
    return nearest


@vectorised
def _to_edges(X: Floats, nodes: Floats, edges: Ints, lengths: Floats) -> Floats:
    """The distance from each row to the segment given for it."""
    distances = np.empty(len(X))
    for i in range(len(X)):
        x, a, b = X[i], nodes[edges[i, 0]], nodes[edges[i, 1]]
        along = total = 0.0
        for column in range(len(x)):
            along += (x[column] - a[column]) * (b[column] - a[column])
        t = min(max(along / lengths[i], 0.0), 1.0)
        for column in range(len(x)):
            total += (x[column] - a[column] - t * (b[column] - a[column])) ** 2
        # A row on the tree scores exactly 0, so that rounding never decides it.
        distances[i] = 0.0 if total < 1e-18 * lengths[i] else np.sqrt(total)
    return distances
