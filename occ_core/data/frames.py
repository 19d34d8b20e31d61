"""The three kinds of feature column, and bringing what a caller gives into them."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from occ_core.arrays import Floats
from occ_core.data.gaps import with_gaps
from occ_core.data.names import find_columns, unique_names
from occ_core.data.wording import counted, listed
from occ_core.errors import OccError

Kind = Literal["number", "date", "category"]


def kinds_of(frame: pd.DataFrame) -> list[Kind]:
    return [kind_of(dtype) for dtype in frame.dtypes.tolist()]


def kind_of(dtype: Any) -> Kind:
    return "number" if dtype.kind in "biuf" else "date" if dtype.kind == "M" else "category"


def has_names(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and not isinstance(X.columns, pd.RangeIndex)


def as_frame(X: Any) -> pd.DataFrame:
    """A frame with distinct text names and rows numbered from 0. Unnamed columns are x1, x2, ..."""
    if not isinstance(X, pd.DataFrame):
        try:
            X = pd.DataFrame(X.toarray() if sparse.issparse(X) else X)
        except (TypeError, ValueError) as error:
            raise OccError("X must be a table: a DataFrame or a 2-D array.") from error
    names = unique_names([str(name) if has_names(X) else "" for name in X.columns])
    return X.set_axis(names, axis=1).reset_index(drop=True)


def select(X: Any, columns: Sequence[str]) -> pd.DataFrame:
    """These columns of `X`: by name, or by position if `X` has no names."""
    if isinstance(X, pd.DataFrame) and X.columns.tolist() == columns:
        return X
    frame = as_frame(X)
    if not has_names(X):
        if frame.shape[1] != len(columns):
            raise OccError(
                f"X has {counted(frame.shape[1], 'column')}, but the model needs "
                f"{len(columns):,}: {listed(columns)}."
            )
        return frame.set_axis(columns, axis=1)
    return frame[find_columns(columns, frame.columns.tolist())].set_axis(columns, axis=1)


def replace_columns(frame: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    if not columns:
        return frame
    new = pd.DataFrame(columns).set_axis(frame.index)
    return pd.concat([frame.drop(columns=new.columns), new], axis=1)[frame.columns]


def with_blank_gaps(frame: pd.DataFrame) -> pd.DataFrame:
    """With NaN for no-data codes and infinities, which a dataset keeps as they were written."""
    numbers = frame.select_dtypes("float")
    values = with_gaps(numbers_of(numbers))
    return replace_columns(frame, dict(zip(numbers.columns, values.T, strict=True)))


def numbers_of(frame: pd.DataFrame) -> Floats:
    """Number and date columns as one matrix. Dates count days since 1970, and gaps are NaN."""
    dtypes = set(frame.dtypes.tolist())
    if all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes):
        return frame.to_numpy(np.float64)
    values = np.empty(frame.shape, order="F")
    for place, (_, column) in enumerate(frame.items()):
        values[:, place] = numbers_in(column)
    return values


def numbers_in(column: pd.Series) -> Floats:
    if column.dtype.kind == "M":
        since = column.to_numpy("datetime64[us]") - np.datetime64(0, "us")
        return since / np.timedelta64(1, "D")
    return column.to_numpy(np.float64, na_value=np.nan)
