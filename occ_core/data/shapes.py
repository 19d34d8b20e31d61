"""Generated points in the plane, for examples and for seeing how a method draws its boundary."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from occ_core.arrays import Floats, Ints

Shape = Callable[[int, Generator], Floats]


def _circle(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def banana(n: int, rng: Generator) -> Floats:
    arc = 5 * _circle(rng.uniform(0.05 * np.pi, 0.95 * np.pi, n))
    return arc - (2.5, 1.0) + rng.normal(0, 0.7, (n, 2))


def ring(n: int, rng: Generator) -> Floats:
    return 4 * _circle(rng.uniform(0, 2 * np.pi, n)) + rng.normal(0, 0.4, (n, 2))


def clusters(n: int, rng: Generator) -> Floats:
    which = rng.integers(3, size=n)
    centers = np.array([[-4.0, -2.0], [3.5, -2.5], [0.5, 3.5]])
    return centers[which] + rng.normal(size=(n, 2)) * np.array([[1.2], [0.4], [0.8]])[which]


def ellipse_with_outliers(n: int, rng: Generator) -> Floats:
    points = rng.normal(size=(n, 2)) @ np.array([[2.0, 1.2], [-0.3, 0.5]])
    points[: n // 15] = rng.normal((4.0, -4.0), 0.8, (n // 15, 2))
    return points


def spiral(n: int, rng: Generator) -> Floats:
    angles = 3.5 * np.pi * np.sqrt(rng.uniform(0.02, 1, n))
    return 0.5 * angles[:, None] * _circle(angles) + rng.normal(0, 0.2, (n, 2))


SHAPES: dict[str, Shape] = {
    "Banana": banana,
    "Ring": ring,
    "Three clusters": clusters,
    "Ellipse with outliers": ellipse_with_outliers,
    "Spiral": spiral,
}


def toy_set(
    shape: str, positives: int = 100, unlabeled: int = 300, seed: int = 0
) -> tuple[Floats, Ints]:
    """Positives from one of `SHAPES`, then unlabeled rows: a fifth of that shape, the rest even."""
    rng = np.random.default_rng(seed)
    labeled, hidden = SHAPES[shape](positives, rng), SHAPES[shape](unlabeled // 5, rng)
    low, high = labeled.min(axis=0) - 2, labeled.max(axis=0) + 2
    X = np.vstack([labeled, hidden, rng.uniform(low, high, (unlabeled - len(hidden), 2))])
    return X, (np.arange(len(X)) < positives).astype(np.int8)
