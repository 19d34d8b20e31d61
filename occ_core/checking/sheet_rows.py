"""Which rows of the table the lines of a filled-in spreadsheet are about."""

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Ints
from occ_core.data.dataset import Dataset
from occ_core.data.levels import factorize, loose
from occ_core.data.names import match_columns
from occ_core.data.source import File
from occ_core.data.wording import quoted
from occ_core.errors import OccError

ROW = "row"
# Judgements, not tuned. A spreadsheet may round a number by this share of its column's spread,
ROUNDING = 0.1
# and whoever checks a row may correct this share of its values, or else one.
CORRECTED = 0.25


def rows_of_sheet(
    file: File, sheet: pd.DataFrame, lines: Ints, dataset: Dataset, table: pd.DataFrame
) -> Ints:
    """The position in `table` of each of these `lines` of the sheet.

    A sheet that we wrote has the rows' numbers. Any other needs a column that identifies them.
    """
    number = match_columns([ROW], sheet.columns.tolist()).get(ROW)
    # A table may have a column "row" of its own. In a sheet that we wrote, that one is renamed.
    is_own = match_columns([ROW], list(map(str, table.columns))) and not any(
        name.casefold().startswith(f"input_{ROW}") for name in sheet.columns
    )
    if number and not is_own:
        rows = _by_number(sheet[number].iloc[lines], len(table))
    else:
        rows = _by_identifier(sheet.iloc[lines], table, dataset.features)
    values = file.table().frame.iloc[lines].drop(columns=number or [])
    if (strange := _unlike(values, dataset.X, rows)).any():
        raise OccError(
            f"The values on the line for row {rows[strange][0] + 1} are not those of that row. "
            "Is the sheet from another table, or were only some of its columns sorted? "
            "Nothing was saved."
        )
    return rows


def _by_number(column: pd.Series, count: int) -> Ints:
    texts = column.astype("str").fillna("")
    # A spreadsheet may have added decimals of zero, or marks between the thousands.
    digits = texts.str.replace(r"[.,]00?$", "", regex=True)
    digits = digits.str.replace(r"[\s,.'](\d{3})", r"\1", regex=True)
    numbers = pd.to_numeric(digits, errors="coerce").to_numpy(np.float64)
    if (wrong := ~((numbers >= 1) & (numbers <= count) & (numbers == np.round(numbers)))).any():
        raise OccError(
            f"The column {ROW!r} holds {quoted(texts[wrong].iloc[0])} beside an answer, but the "
            f"table's rows are numbered from 1 to {count:,}. Nothing was saved."
        )
    return numbers.astype(int) - 1


def _by_identifier(sheet: pd.DataFrame, table: pd.DataFrame, features: list[str]) -> Ints:
    """By the first column in which each line's value is that of exactly one row of the table."""
    table = table.rename(columns=str)
    shared = match_columns(table.columns.tolist(), sheet.columns.tolist())
    for name in sorted(table.columns.intersection(list(shared)), key=features.__contains__):
        own = _spelled_loosely(table[name])
        once = own[~own.duplicated(keep=False) & (own != "")]
        found = pd.Index(once).get_indexer(_spelled_loosely(sheet[shared[name]]))
        if (found >= 0).all():
            return np.asarray(once.index[found])
    raise OccError(
        f"The sheet does not say which rows its answers are for. It needs the column {ROW!r} of a "
        "downloaded round, or a column of your table that identifies each row."
    )


def _spelled_loosely(column: pd.Series) -> pd.Series:
    codes, texts = factorize(column)
    return pd.Series(np.array([*map(loose, texts), ""], dtype=object)[codes])


def _unlike(values: pd.DataFrame, X: pd.DataFrame, rows: Ints) -> Bools:
    """The lines whose numbers are not their row's. Spreadsheets rewrite all else too freely."""
    numbers = values.select_dtypes("number")
    shared = match_columns(X.select_dtypes("number").columns.tolist(), numbers.columns.tolist())
    own = X[list(shared)]
    gaps = np.abs(numbers[list(shared.values())].to_numpy(np.float64) - own.iloc[rows].to_numpy())
    differing = (gaps > ROUNDING * own.std().to_numpy()).sum(axis=1)
    compared = np.isfinite(gaps).sum(axis=1)
    return np.asarray(differing > np.maximum(CORRECTED * compared, compared > 1))
