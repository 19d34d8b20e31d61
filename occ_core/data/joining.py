"""Putting a file of positives and a file of unlabeled rows together.

Any difference in how the two files are written would tell a model which file a row came from.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from occ_core.data.frames import kind_of
from occ_core.data.levels import factorize, match
from occ_core.data.limits import check_shape
from occ_core.data.names import match_columns
from occ_core.data.reading.columns import as_strings
from occ_core.data.table import Table
from occ_core.data.wording import Doubt, listed, quoted
from occ_core.errors import OccError


def join_tables(first: Table, second: Table) -> tuple[Table, list[str]]:
    """The rows of both, and the columns that only one of them has."""
    upper, lower = first.frame, _named_like(second.frame, first.frame)
    if False in (first.options.header, second.options.header) and list(upper) != list(lower):
        raise OccError(
            "Columns are matched by name, so either both files need a header, "
            "or neither and the same number of columns."
        )
    shared = upper.columns.intersection(lower.columns)
    if shared.empty:
        raise OccError(
            f"The two files have no column in common: {quoted(first.name)} has {listed(upper)}, "
            f"and {quoted(second.name)} has {listed(lower)}."
        )
    check_shape(len(upper) + len(lower), len(shared))
    names = dict(zip(second.frame, lower, strict=True))
    doubts = {names[name]: doubt for name, doubt in second.doubts.items()} | first.doubts
    columns = {}
    for name in upper.columns.union(lower.columns, sort=False):
        above = upper.get(name, pd.Series(np.nan, upper.index))
        below = lower.get(name, pd.Series(np.nan, lower.index))
        columns[name], agree = _join(above, below)
        if not agree:
            text = (
                f"Column {quoted(name)} holds values such as {quoted(_example(above))} in "
                f"{quoted(first.name)}, but such as {quoted(_example(below))} in "
                f"{quoted(second.name)}. Correct one of the files."
            )
            doubts.setdefault(name, Doubt(text))
    notes = [f"{quoted(table.name)}: {note}" for table in (first, second) for note in table.notes]
    joined = replace(first, frame=pd.DataFrame(columns, copy=False), notes=notes, doubts=doubts)
    return joined, [name for name in columns if name not in shared]


def join_rows(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """The same rows and columns, with the values as they were written."""
    second = _named_like(second, first)
    for name in first.columns.intersection(second.columns):
        if first[name].dtype != second[name].dtype:
            first[name], second[name] = (as_strings(f[name]).to_pandas() for f in (first, second))
    return pd.concat([first, second], ignore_index=True)


def _named_like(frame: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    found = match_columns(other.columns.tolist(), frame.columns.tolist())
    return frame.rename(columns={present: wanted for wanted, present in found.items()})


def _example(column: pd.Series) -> str:
    return factorize(column.dropna()[:1])[1][0]


def _join(above: pd.Series, below: pd.Series) -> tuple[pd.Series, bool]:
    """One column from two, and whether they hold the same kind of value."""
    if above.isna().all():
        above = below[:0].reindex(above.index)
    elif below.isna().all():
        below = above[:0].reindex(below.index)
    kinds = {kind_of(above.dtype), kind_of(below.dtype)}
    if kinds == {"number"} and above.dtype != below.dtype:
        above, below = above.astype(float), below.astype(float)
    if kinds in ({"number"}, {"date"}):
        return pd.concat([above, below], ignore_index=True), True
    # One file's spelling is used for both. Text wins over numbers: 007 rather than 7.
    order = slice(None, None, 1 if kind_of(above.dtype) == "category" else -1)
    (known_codes, known), (codes, levels) = map(factorize, [above, below][order])
    places = match(levels, known)
    respelled = np.where(places >= 0, np.array([*known, ""], object)[places], levels)
    parts = [np.array([*known, None])[known_codes], np.array([*respelled, None])[codes]]
    joined = pd.Series(np.concatenate(parts[order]), dtype="str")
    return joined, len(kinds) == 1 or bool((places >= 0).any())
