"""Turning feature columns into a matrix of finite numbers, learned from training rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from occ_core.arrays import Bools, Floats, Ints, State
from occ_core.data.frames import Kind, kinds_of, numbers_in, numbers_of, replace_columns, select
from occ_core.data.gaps import all_ordinary, find_gaps, measured_bounds
from occ_core.data.levels import factorize, match
from occ_core.data.reading.columns import retype
from occ_core.data.reading.numbers import without_codes
from occ_core.errors import OccError

# A category keeps its commonest levels, and further ones that the positives have.
COMMON_LEVELS, POSITIVES_LEVELS = 100, 400
# The value that fills a gap is the median of about this many evenly spaced rows.
MEDIAN_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Encoder:
    """The outputs are the numbers and dates, then flags for their gaps, then the categories.

    A gap is filled with the column's median. A category has one 0/1 output for each level that
    it keeps, where "" stands for a gap; any other level has zeros in all of them.
    """

    columns: list[str]
    kinds: list[Kind]
    fills: Floats  # these three have one entry for each number or date column
    bounds: Floats  # the lower and the upper ones, beyond which a no-data code is a gap
    flagged: Bools
    levels: list[list[str]]  # one list for each category column

    @classmethod
    def fit(cls, frame: pd.DataFrame, y: Ints | None = None) -> Self:
        """Without labels, every row is a positive."""
        kinds = kinds_of(frame)
        measured, categories = _split(frame, kinds)
        values = numbers_of(measured)
        bounds = measured_bounds(values)
        step = max(1, len(values) // MEDIAN_ROWS)
        fills = np.median(values[::step], axis=0)
        flagged = np.zeros(len(fills), dtype=bool)
        if not all_ordinary(values):
            gaps = find_gaps(values, bounds)
            flagged[:] = gaps.any(axis=0)
            for column in np.flatnonzero(flagged):
                real = values[~gaps[:, column], column]
                fills[column] = np.median(real[::step]) if len(real) else 0.0
        positive = np.ones(len(frame), dtype=bool) if y is None else y > 0
        levels = [_kept_levels(column, positive) for column in categories]
        return cls(frame.columns.tolist(), kinds, fills, bounds, flagged, levels)

    @property
    def indicator(self) -> Bools:
        """For each output, whether it is a 0/1 flag made from a gap or a category."""
        flags = int(self.flagged.sum()) + sum(map(len, self.levels))
        return np.repeat([False, True], [len(self.fills), flags])

    @property
    def sources(self) -> list[str]:
        """For each output, the column that it is made from."""
        names, is_category = (
            np.array(self.columns, dtype=object),
            np.array(self.kinds) == "category",
        )
        measured, widths = names[~is_category], [len(levels) for levels in self.levels]
        return [*measured, *measured[self.flagged], *np.repeat(names[is_category], widths)]

    def transform(self, X: Any) -> Floats:
        """Encode a DataFrame, whose columns are matched by name, or an array."""
        measured, categories = self._parts(X)
        encoded = np.zeros((len(measured), len(self.indicator)))
        start = len(self.fills)
        values = encoded[:, :start]
        values[:] = numbers_of(measured)
        if not all_ordinary(values):
            gaps = find_gaps(values, self.bounds)
            np.copyto(values, self.fills, where=gaps)
            encoded[:, start : start + self.flagged.sum()] = gaps[:, self.flagged]
        start += self.flagged.sum()
        for column, levels in zip(categories, self.levels, strict=True):
            places = _places(column, levels)
            rows = np.flatnonzero(places >= 0)
            encoded[rows, start + places[rows]] = 1.0
            start += len(levels)
        return encoded

    def gaps(self, X: Any) -> Bools:
        """Rows × columns: which values are missing."""
        measured, categories = self._parts(X)
        gaps = np.zeros((len(measured), len(self.columns)), bool)
        is_category = np.array(self.kinds) == "category"
        if not all_ordinary(values := numbers_of(measured)):
            gaps[:, ~is_category] = find_gaps(values, self.bounds)
        for place, column in zip(np.flatnonzero(is_category), categories, strict=True):
            gaps[:, place] = factorize(column)[0] < 0
        return gaps

    def typed(self, X: Any, missing: Sequence[str] = ()) -> pd.DataFrame:
        """These columns of X, each of its kind. The values in `missing` become gaps."""
        frame = select(X, self.columns)
        if missing:
            frame = without_spellings(frame, missing)
        if kinds_of(frame) != self.kinds:
            frame = retype(frame, dict(zip(self.columns, self.kinds, strict=True)))
        return frame

    def _parts(self, X: Any) -> tuple[pd.DataFrame, list[pd.Series]]:
        return _split(self.typed(X), self.kinds)

    def state(self) -> State:
        return dict(vars(self))

    @classmethod
    def from_state(cls, state: State) -> Self:
        encoder = cls(
            columns=[str(name) for name in state["columns"]],
            kinds=list(state["kinds"]),
            fills=np.asarray(state["fills"], dtype=np.float64),
            bounds=np.asarray(state["bounds"], dtype=np.float64),
            flagged=np.asarray(state["flagged"], dtype=bool),
            levels=[[str(level) for level in levels] for levels in state["levels"]],
        )
        measured = encoder.kinds.count("number") + encoder.kinds.count("date")
        if not (
            encoder.fills.shape == encoder.flagged.shape == (measured,)
            and encoder.bounds.shape == (2, measured)
            and len(encoder.levels) == encoder.kinds.count("category")
            and len(set(encoder.columns)) == len(encoder.kinds) == measured + len(encoder.levels)
            and np.isfinite(encoder.fills).all()
        ):
            raise OccError("The model file is damaged: its columns do not fit together.")
        return encoder


def without_spellings(frame: pd.DataFrame, missing: Sequence[str]) -> pd.DataFrame:
    """With a gap for each value that is one of the user's own spellings of no data."""
    cleaned = {}
    for (name, column), kind in zip(frame.items(), kinds_of(frame), strict=True):
        if kind == "number":
            cleaned[name] = without_codes(numbers_in(column), missing)
        elif kind == "category":
            codes, levels = factorize(column)
            is_gap = np.r_[np.isin(levels, missing), False]
            cleaned[name] = column.mask(is_gap[codes]).array
    return replace_columns(frame, cleaned)


def _split(frame: pd.DataFrame, kinds: list[Kind]) -> tuple[pd.DataFrame, list[pd.Series]]:
    """The number and date columns, and the category columns."""
    if "category" not in kinds:
        return frame, []
    is_category = np.array(kinds) == "category"
    return frame.loc[:, ~is_category], [frame[name] for name in frame.columns[is_category]]


def _kept_levels(column: pd.Series, positive: Bools) -> list[str]:
    codes, levels = factorize(column)

    def commonest(among: Ints) -> list[str]:
        counts = np.bincount(among + 1, minlength=len(levels) + 1)
        ranked = sorted(zip((-counts).tolist(), ["", *levels], strict=True))
        return [level for count, level in ranked if count]

    kept = commonest(codes)[:COMMON_LEVELS]
    return list(dict.fromkeys([*kept, *commonest(codes[positive])[:POSITIVES_LEVELS]]))


def _places(column: pd.Series, known: list[str]) -> Ints:
    codes, levels = factorize(column)
    return match([*levels, ""], known)[codes]
