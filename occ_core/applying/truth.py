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


def doubtful_values(column: pd.Series, positive: Sequence[str]) -> list[str]:
    """Values such as "background", which may name a negative class or say that there is none."""
    return [value for value in truth_classes(column).among([*UNLABELED]) if value not in positive]


def read_truth(
    column: pd.Series, positive: Sequence[str], negative: Sequence[str] = ()
) -> tuple[Bools, Bools]:
    """Which rows are truly positive, and which rows have a known class at all.

    Doubtful values mean that the class is not known, unless they are named as `negative`.
    """
    classes = truth_classes(column)
    positive, negative = classes.resolve(positive, negative)
    unknown = (classes.codes < 0) | classes.rows([*UNLABELED])
    return classes.rows(positive), ~unknown | classes.rows([*positive, *negative])
