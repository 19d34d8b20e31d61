"""What every scored row is told: its score, its probability, the verdict, and its status."""

import numpy as np
import pandas as pd

from occ_core.arrays import Floats, Ints
from occ_core.numerics.cuts import just_below, reaches
from occ_core.selection.calibration import Calibration

COLUMNS = ["score", "probability", "accepted", "status"]
# A status is stored as its place in this list, as in a map's status band.
STATUSES = ["fine", "too many gaps", "outside training data"]
FINE, TOO_MANY_GAPS, OUTSIDE = range(len(STATUSES))
RANK_NOTE = (
    "The model saw only good rows, so the column “probability” is the share of good rows that "
    "score lower than the row. It is not the chance that the row is good."
)


def verdicts(
    scores: Floats,
    status: Ints,
    threshold: float,
    lowest: float,
    calibration: Calibration | None,
    index: pd.Index | None = None,
) -> pd.DataFrame:
    """A row with too many gaps is never accepted, and has no probability.

    It gets the `lowest` score, so that whoever sorts or cuts by score rejects it as well.
    """
    unjudged = status == TOO_MANY_GAPS
    scores = np.where(unjudged, min(lowest, just_below(threshold, -np.inf)), scores)
    probability = calibration(scores) if calibration else np.full(len(scores), np.nan)
    probability[unjudged] = np.nan
    accepted = (reaches(scores, threshold) & ~unjudged).astype(np.int64)
    columns = scores, probability, accepted, pd.Categorical.from_codes(status, STATUSES)
    return pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)), index, copy=False)
