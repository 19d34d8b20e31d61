"""The values of the models' parameters, by the names that filters and charts use."""

from numbers import Real
from typing import Any

import pandas as pd

from occ_core.selection.matrix import ScoreMatrix, Subset

UNSET = "unset"


def value_name(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def value_names(values: pd.Series) -> pd.Series:
    """A column of `matrix.parameters` as ordered categories of text, numbers first."""

    def order(value: Any) -> tuple[bool, Any]:
        return (False, value) if isinstance(value, Real) else (True, str(value))

    names = {value: value_name(value) for value in sorted(values.dropna().unique(), key=order)}
    named = values.astype(object).map(lambda value: names.get(value, UNSET))
    kind = pd.CategoricalDtype(list(dict.fromkeys([*names.values(), UNSET])), ordered=True)
    return named.astype(kind).cat.remove_unused_categories()


def parameter_values(matrix: ScoreMatrix, name: str) -> pd.Series:
    """`value_names` for the models of each method that sets this parameter at least once."""
    table = matrix.parameters
    return value_names(table[name][table[name].notna().groupby(table["method"]).transform("any")])


def varied_parameters(matrix: ScoreMatrix, method: str | None = None) -> list[str]:
    """The parameters that take several values within a method (by default, within any)."""
    table = matrix.parameters
    table = table if method is None else table[table["method"] == method]
    counts = table.astype(str).groupby("method").nunique(dropna=False).max()
    return [str(name) for name in counts.index[counts > 1]]


def splitting_columns(matrix: ScoreMatrix, models: Subset = None) -> list[str]:
    """What gives these models several sub-fronts: the method, and parameters."""
    counts = matrix.parameters.iloc[matrix.without_ensembles(models)].nunique()
    return [name for name in ("method", *varied_parameters(matrix)) if counts[name] > 1]
