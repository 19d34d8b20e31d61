"""Replacing values by their approximate ranks."""

import numpy as np

from occ_core.arrays import Floats
from occ_core.numerics.jit import vectorised


@vectorised
def ranks_among(X: Floats, knots: Floats) -> Floats:
    """Each value's place from 0 to 1 among its column's evenly spaced quantiles.

    `knots` is columns × quantiles. Tied quantiles share their mean place, and places in between
    are interpolated.
    """
    columns, count = knots.shape
    places = np.empty(knots.shape)
    for column in range(columns):
        first = 0
        for end in range(1, count + 1):
            if end == count or knots[column, end] != knots[column, first]:
                places[column, first:end] = (first + end - 1) / (2 * (count - 1))
                first = end
    ranks = np.empty(X.shape)
    for row in range(len(X)):
        for column in range(columns):
            value, passed = X[row, column], 0
            for knot in range(count):  # counting has no branches to mispredict, unlike bisection
                passed += knots[column, knot] <= value
            low, high = max(passed - 1, 0), min(passed, count - 1)
            rank = places[column, low]
            if low < high:
                part = (value - knots[column, low]) / (knots[column, high] - knots[column, low])
                rank += part * (places[column, high] - rank)
            ranks[row, column] = rank
    return ranks
