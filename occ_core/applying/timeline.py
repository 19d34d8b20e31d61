"""Scored rows in time order, and their runs of alarms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from occ_core.applying.verdicts import TOO_MANY_GAPS
from occ_core.arrays import Bools, Floats, Ints
from occ_core.data.names import match_columns
from occ_core.data.reading.columns import as_strings, infer_columns, row_number
from occ_core.data.reading.notation import Notation

# Even at one false alarm in ten rows, three in a row come once in a thousand by chance.
SHORTEST_RUN = 3


@dataclass(frozen=True)
class Timeline:
    """The rows that have a time and could be judged, earliest first."""

    rows: Ints
    times: pd.Index  # dates or numbers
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
    scores = verdicts["score"].to_numpy()[rows]
    return Timeline(rows, pd.Index(times[rows]), scores, alarms, runs, threshold)


def times_of(rows: pd.DataFrame, column: str | None) -> tuple[np.ndarray, str]:
    """The dates or numbers in a file's time column, or else the rows' numbers; and their name."""
    for name in match_columns([column] if column else [], rows.columns.tolist()).values():
        typed = infer_columns({name: as_strings(rows[name])}, Notation(), row_number)[0]
        times = np.asarray(typed[name])
        if times.dtype.kind in "Mif":
            return times, name
    return np.arange(1, len(rows) + 1), "Row"
