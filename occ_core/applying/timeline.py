"""Scored rows in time order, and their runs of alarms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from occ_core.applying.verdicts import TOO_MANY_GAPS
from occ_core.arrays import Bools, Floats, Ints

# Even at one false alarm in ten rows, three in a row come once in a thousand by chance.
SHORTEST_RUN = 3


@dataclass(frozen=True)
class Timeline:
    """The rows that have a time and could be judged, earliest first."""

    rows: Ints
    times: np.ndarray  # dates or numbers
    scores: Floats
    alarms: Bools
    runs: Ints  # runs × 2: the places of each run's first and last alarm
    threshold: float


def timeline_of(
    verdicts: pd.DataFrame, times: np.ndarray, threshold: float, alarm_if_accepted: bool
) -> Timeline:
    """With good rows as the positives, a rejected row is the alarm; otherwise a flagged one."""
    rows = np.flatnonzero((verdicts["status"].cat.codes != TOO_MANY_GAPS) & ~pd.isna(times))
    rows = rows[np.argsort(times[rows], kind="stable")]
    alarms = verdicts["accepted"].to_numpy(bool)[rows] == alarm_if_accepted
    starts, ends = np.flatnonzero(np.diff(np.r_[0, alarms, 0])).reshape(-1, 2).T
    runs = np.column_stack([starts, ends - 1])[ends - starts >= SHORTEST_RUN]
    return Timeline(rows, times[rows], verdicts["score"].to_numpy()[rows], alarms, runs, threshold)
