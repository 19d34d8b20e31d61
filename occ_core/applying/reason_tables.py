"""A row's reasons in the user's own names and units."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from occ_core.applying.model import Model
from occ_core.applying.reasons import value_text

ROWS_AT_ONCE = 500


def reasons_of_row(model: Model, row: pd.DataFrame) -> pd.DataFrame:
    """`column`, `value`, the positives' `usual` values and `contribution`, the largest first.

    It is empty for a row with too many gaps to judge.
    """
    added, values = model.explain(row).iloc[0].dropna(), _values(model, row).iloc[0]
    added = added[added.abs().sort_values(ascending=False, kind="stable").index]
    return pd.DataFrame(
        {
            "column": added.index,
            "value": [value_text(values[name]) for name in added.index],
            "usual": [model.reference.usual.get(name, "") for name in added.index],
            "contribution": added.to_numpy(),
        }
    )


def reason_columns(count: int) -> list[str]:
    return [f"reason_{place + 1}" for place in range(count)]


def with_reasons(
    verdicts: pd.DataFrame,
    model: Model,
    rows: pd.DataFrame,
    count: int,
    progress: Callable[[float], object] | None = None,
) -> pd.DataFrame:
    """`verdicts`, then the columns that push each row furthest to its side of the threshold."""
    if not count:
        return verdicts
    accepted = verdicts["accepted"]
    texts = np.full((len(rows), count), None, dtype=object)
    for start in range(0, len(rows), ROWS_AT_ONCE):
        part = rows.iloc[start : start + ROWS_AT_ONCE]
        explained = model.explain(part)
        names, added = explained.columns, explained.to_numpy()
        values = _values(model, part)[names].to_numpy(object)
        push = np.where(accepted.to_numpy(bool)[start : start + ROWS_AT_ONCE, None], added, -added)
        order = np.argsort(-push, axis=1, kind="stable")[:, :count]
        for (row, place), column in np.ndenumerate(order):
            if push[row, column] > 0:
                usual = model.reference.usual.get(names[column])
                beside = f"; positives: {usual}" if usual else ""
                texts[start + row, place] = (
                    f"{names[column]} is {value_text(values[row, column])} "
                    f"({added[row, column]:+.3g}{beside})"
                )
        if progress:
            progress((start + len(part)) / len(rows))
    reasons = pd.DataFrame(texts, verdicts.index, reason_columns(count), dtype="str")
    return pd.concat([verdicts, reasons], axis=1)


def _values(model: Model, rows: pd.DataFrame) -> pd.DataFrame:
    """With no-data codes blanked, as the model reads them."""
    table = model.table(rows)
    return table.mask(model.encoder.gaps(table))
