"""Consistency selection (Tax and Müller, 2004), for when there are only positives."""

from occ_core.arrays import Bools, Floats

REJECTED = 0.1


def is_consistent(rejected: Floats, positives: int) -> Bools:
    """Whether models cut to reject `REJECTED` of their training rows treat fresh rows alike.

    `rejected` is each model's share of held-out positives below that cut. A model that rejects
    many more has learned its training rows by heart.
    """
    return rejected <= REJECTED + 2 * (REJECTED * (1 - REJECTED) / positives) ** 0.5
