"""How the intervals have narrowed so far, and how many more checks a wanted width needs."""

from collections.abc import Callable, Sequence
from math import ceil

import numpy as np
import pandas as pd

from occ_core.checking.answers import Answer
from occ_core.checking.outlook import Measured
from occ_core.errors import OccError

FIGURES = "precision", "recall", "share", "missed"
MOST_STEPS = 12
PRIOR_WORTH = 20  # the intervals start out about as wide as after this many answers
# The answers needed grow with this power of the narrowing. Theory says 2, which promised too much
# on a simulated table whose missed positives score lowest of all.
EFFORT = 2.5


def history(
    answers: Sequence[Answer], measure: Callable[[Sequence[Answer]], Measured]
) -> pd.DataFrame:
    given = [answer for answer in answers if answer.verdict is not None]
    rounds = np.unique([0, *(answer.round for answer in given)])
    steps = np.unique(np.linspace(0, len(rounds) - 1, MOST_STEPS + 1).round().astype(int))
    rows = []
    for last in rounds[steps].tolist():
        so_far = [answer for answer in given if answer.round <= last]
        measured = measure(so_far)
        step = {"round": last, "answers": len(so_far), "is_measured": measured.is_measured}
        rows += [step | {"figure": name} | vars(getattr(measured, name)) for name in FIGURES]
    return pd.DataFrame(rows)


def checks_needed(measured: Measured, figure: str, width: float, open_rows: int) -> int:
    """An interval narrows ever more slowly, and closes when no row is open."""
    if figure not in FIGURES:
        raise OccError(f"There is no figure {figure!r}. The figures are: {', '.join(FIGURES)}.")
    if not width > 0:
        raise OccError("The width of an interval must be above 0, like 0.1 for 10 points.")
    now = getattr(measured, figure)
    if now.high - now.low <= width:
        return 0
    worth = measured.drawn + PRIOR_WORTH
    # The variance is in proportion to 1 / answers − 1 / rows, of which this part may stay.
    kept, rows = (width / (now.high - now.low)) ** EFFORT, worth + open_rows
    needed = 1 / (kept * (1 / worth - 1 / rows) + 1 / rows)
    return min(ceil(needed - worth), open_rows)
