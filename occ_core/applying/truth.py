"""Reading the true classes out of a labeled test file, by the conventions of the label column."""

from collections.abc import Sequence

import pandas as pd

from occ_core.arrays import Bools
from occ_core.data.labels import UNLABELED, Classes, label_candidates
from occ_core.data.names import match_columns
from occ_core.data.reading.columns import as_strings
from occ_core.data.reading.text import category_text
from occ_core.data.roles import Roles


def truth_classes(column: pd.Series) -> Classes:
    """The classes in a column whose values are as they were written."""
    return Classes.of(category_text(as_strings(column), ()).to_pandas().rename(column.name))


def guess_truth(rows: pd.DataFrame, roles: Roles) -> tuple[str | None, tuple[str, ...]]:
    """The likeliest column of true classes, and its positive values if they are obvious."""
    named = [name for name in (roles.truth, roles.label) if name]
    found = match_columns(named, rows.columns.tolist())
    column = next((found[name] for name in named if name in found), None)
    if column is None:
        candidates, obvious = label_candidates(rows)
        holders = (name for name in candidates if truth_classes(rows[name]).among(roles.positive))
        column = obvious or next(holders, None)
    if column is None:
        return None, ()
    classes = truth_classes(rows[column])
    return column, classes.among(roles.positive) or classes.obvious_positive()


def read_truth(column: pd.Series, positive: Sequence[str]) -> tuple[Bools, Bools]:
    """Which rows are truly positive, and which rows have a known class at all."""
    classes = truth_classes(column)
    positive, _ = classes.resolve(positive, ())
    is_positive = classes.rows(positive)
    return is_positive, is_positive | ((classes.codes >= 0) & ~classes.rows(list(UNLABELED)))
