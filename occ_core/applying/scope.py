"""Which rows a model can judge.

A gap is filled with its column's median, so a row of mostly gaps looks more typical than any real
row. How many gaps are too many depends on which columns the model relies on, and on the gaps that
it was trained with.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from occ_core.applying.verdicts import FINE, OUTSIDE, TOO_MANY_GAPS
from occ_core.arrays import Bools, Floats, Ints, State
from occ_core.data.encoding import Encoder
from occ_core.data.levels import factorize, match

# A row may lack this much of what the model relies on: one of two equal columns, but not both.
MOST_MISSING = 0.6
# Gaps as heavy as those of the gappiest hundredth of the training rows are ordinary too.
ORDINARY_GAPS = 0.99
# A value is outside the training data if it lies this share of the range beyond either end.
MARGIN = 0.1
# Columns with less than this share of an average column's reliance cannot put a row outside.
NEGLIGIBLE = 0.1
PROBES = 3_000  # rows scored to measure the reliance on all columns together


@dataclass(frozen=True, eq=False)
class Scope:
    reliance: Floats  # each column's share in what the model goes by, in the encoder's order
    most_missing: float  # the reliance that a row may lack
    known_gaps: Bools  # patterns of heavier gaps that training rows had: a row of columns each
    lowest: float  # the score of a row that cannot be judged

    @classmethod
    def fit(cls, reliance: Floats, training_gaps: Bools, lowest: float) -> Self:
        gaps = training_gaps[~training_gaps.all(axis=1)]
        missing = _missing(gaps, reliance)
        most = max(MOST_MISSING, float(np.quantile(missing, ORDINARY_GAPS, method="lower")))
        return cls(reliance, most, np.unique(gaps[missing > most], axis=0), lowest)

    def status(self, gaps: Bools, outside: Bools) -> Ints:
        """Each row's place in `STATUSES`. Both arguments are rows × columns."""
        status = np.full(len(gaps), FINE, np.int8)
        if outside.any():
            matters = self.reliance >= NEGLIGIBLE / len(self.reliance)
            status[outside[:, matters].any(axis=1)] = OUTSIDE
        if gaps.any():
            heavy = np.flatnonzero(_missing(gaps, self.reliance) > self.most_missing)
            known = {pattern.tobytes() for pattern in self.known_gaps}
            if known:
                heavy = heavy[[gaps[row].tobytes() not in known for row in heavy]]
            status[heavy] = status[gaps.all(axis=1)] = TOO_MANY_GAPS
        return status


def reliance_of(
    encoder: Encoder, rows: Floats, score: Callable[[Floats], Floats], seed: int
) -> Floats:
    """How far the encoded `rows` move in rank when one column's value comes from another row."""
    rng, count = np.random.default_rng(seed), len(encoder.columns)
    columns = np.repeat(np.arange(count), int(np.clip(PROBES // count, 1, len(rows))))
    own, other = rng.integers(len(rows), size=(2, len(columns)))
    sources = pd.Index(encoder.columns).get_indexer(encoder.sources)
    swapped = np.where(sources == columns[:, None], rows[other], rows[own])
    ranks = rankdata(score(np.r_[rows, swapped]))
    moves = np.bincount(columns, (ranks[len(rows) :] - ranks[own]) ** 2) + 1e-9
    return moves / moves.sum()


def outside_of(encoder: Encoder, profile: State, table: pd.DataFrame, encoded: Floats) -> Bools:
    """Rows × columns: values well beyond the training range, and levels that training lacked."""
    outside = np.zeros(table.shape, bool)
    low, high, values = profile["low"], profile["high"], encoded[:, : len(encoder.fills)]
    margin = MARGIN * (high - low)
    outside[:, np.array(encoder.kinds) != "category"] = (values < low - margin) | (
        values > high + margin
    )
    for name, known in profile["levels"].items():
        codes, levels = factorize(table[name])
        unseen = np.r_[match(levels, list(map(str, known))) < 0, False]
        outside[:, encoder.columns.index(name)] = unseen[codes]
    return outside


def _missing(gaps: Bools, reliance: Floats) -> Floats:
    # Rounded, so that the order of summing cannot carry a row across the limit.
    return np.asarray((gaps @ reliance).round(9))
