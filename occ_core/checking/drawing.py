"""Choosing the rows to check next."""

import numpy as np

from occ_core.arrays import Bools, Floats, Ints
from occ_core.checking.posterior import Posterior

# The parts of a round that go to each purpose. On simulated tasks, more for the cut gave a better
# list, and less than this for the other two gave larger errors of the share and of precision.
FOR_COUNTING, FOR_THE_CUT, FOR_PRECISION = 0.4, 0.5, 0.1
CUT_SHAPE = 2.55, 3.45  # p^a · (1 − p)^b peaks at 0.425, about where the best balance cuts


def draw_round(
    posterior: Posterior, scores: Floats, free: Bools, count: int, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """Up to `count` of the `free` unlabeled rows, and the chance of each in a single draw.

    Every free row has a chance. The order is random, so a round left half done is still fair.
    """
    rows = rng.permutation(np.flatnonzero(free))
    rows, count = rows[np.argsort(scores[rows], kind="stable")], min(count, len(rows))
    if not count:
        return rows[:0], np.empty(0)
    included = _inclusion(_appeal(posterior.curve[posterior.strata.of_row[rows]]), count)
    # Even steps from a random start spread the round along the scores.
    steps = rng.random() + np.arange(count)
    taken = rng.permutation(np.minimum(included.cumsum().searchsorted(steps), len(rows) - 1))
    return rows[taken], included[taken] / count


def _appeal(positive: Floats) -> Floats:
    """How much each row is worth checking, given its chance of being positive."""
    purposes = (
        (FOR_COUNTING, np.sqrt(positive * (1 - positive))),  # Neyman's allocation
        (FOR_THE_CUT, positive ** CUT_SHAPE[0] * (1 - positive) ** CUT_SHAPE[1]),
        (FOR_PRECISION, positive**2),
    )
    return np.asarray(sum(part * weights / weights.sum() for part, weights in purposes))


def _inclusion(appeal: Floats, count: int) -> Floats:
    """Each row's chance of being in the round: in proportion to its appeal, but at most 1."""
    chances = count * appeal / appeal.sum()
    while (chances > 1).any():
        sure = chances >= 1
        chances[sure] = 1.0
        chances[~sure] = (count - sure.sum()) * appeal[~sure] / appeal[~sure].sum()
    return chances
