"""Response curves: how the score depends on one column while the others stay as they are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from occ_core.applying.model import Model
from occ_core.arrays import Floats, Ints
from occ_core.data.frames import Kind, numbers_in
from occ_core.data.levels import factorize

COLUMNS = 6
STEPS = 40
LEVELS = 12
POSITIVES = 60  # each is scored at every step
ROWS_COUNTED = 5_000  # of each group, for the bars beneath a curve
TAILS = 0.005  # left off either end, so that one wild value does not squeeze the curve


@dataclass(frozen=True)
class Response:
    column: str
    kind: Kind
    values: list[object]  # numbers, dates or levels
    score: Floats  # the median over the positives, each given this value
    low: Floats  # the middle half of them lie between these two
    high: Floats
    positives: Floats  # the share of the group at each value
    others: Floats | None


def responses_of(model: Model, X: pd.DataFrame, y: Ints, count: int = COLUMNS) -> list[Response]:
    """For the columns that the model relies on most."""
    rng = np.random.default_rng(0)
    others = y == 0 if (y == 0).any() else y < 0
    rows = [rng.permutation(np.flatnonzero(side))[:ROWS_COUNTED] for side in (y > 0, others)]
    table = model.table(X.iloc[np.concatenate(rows)]).reset_index(drop=True)
    gaps = model.encoder.gaps(table)
    table, positive = table.mask(gaps), np.arange(len(table)) < len(rows[0])
    base = table[positive & ~gaps.all(axis=1)].head(POSITIVES)
    found = []
    for place in np.argsort(-model.scope.reliance, kind="stable")[:count]:
        name, kind = model.encoder.columns[place], model.encoder.kinds[place]
        if table[name].isna().all():
            continue
        values, steps = _levels(table[name]) if kind == "category" else _steps(table[name])
        varied = base.iloc[np.tile(np.arange(len(base)), len(values))].reset_index(drop=True)
        varied[name] = values.repeat(len(base))
        scores = model.judge(varied)[0].reshape(len(values), -1)
        low, median, high = np.quantile(scores, [0.25, 0.5, 0.75], axis=1)
        shares = [
            np.bincount(steps[side & (steps >= 0)], minlength=len(values)) / max(side.sum(), 1)
            for side in (positive, ~positive)
        ]
        beneath = shares[1] if others.any() else None
        found.append(Response(name, kind, values.tolist(), median, low, high, shares[0], beneath))
    return found


def _levels(column: pd.Series) -> tuple[pd.Index, Ints]:
    """The commonest levels, and each row's place among them or -1."""
    codes, levels = factorize(column)
    kept = np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:LEVELS]
    return pd.Index(levels)[kept], pd.Index(kept).get_indexer(codes)


def _steps(column: pd.Series) -> tuple[pd.Index, Ints]:
    """Evenly spaced values, or all there are if they are few; and each row's nearest or -1."""
    numbers = numbers_in(column)
    values = np.unique(numbers[~np.isnan(numbers)])
    if len(values) > STEPS:
        low, high = np.nanquantile(numbers, [TAILS, 1 - TAILS])
        values = np.unique(np.linspace(low, high, STEPS))
    nearest = np.where(np.isnan(numbers), -1, np.digitize(numbers, (values[1:] + values[:-1]) / 2))
    steps = pd.to_datetime(values, unit="D") if column.dtype.kind == "M" else pd.Index(values)
    return steps, nearest
