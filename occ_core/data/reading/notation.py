"""Reading one file's text as numbers and dates, in the notation that the file itself shows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occ_core.arrays import Floats
from occ_core.data.options import ReadOptions
from occ_core.data.reading.dates import day_order, parse_dates
from occ_core.data.reading.numbers import (
    EITHER,
    decimal_mark,
    parse_numbers,
    plain_numbers,
    without_codes,
)
from occ_core.data.reading.text import category_text, matches, value_text
from occ_core.data.wording import counted, quoted
from occ_core.errors import OccError

# A row's place in the file, such as "line 12".
Place = Callable[[int], str]
Value = TypeVar("Value")

MAX_REMARKS = 3


@dataclass
class Notation:
    """What settles 1,234 and 01/02/2024 is, in this order: the user's options, the column's other
    values, the file's other columns, and the file that a model was trained on.

    A column keeps its notation from one batch to the next. Once all columns have been observed,
    they can be read in any order, or at the same time.
    """

    options: ReadOptions = field(default_factory=ReadOptions)
    trained: ReadOptions = field(default_factory=ReadOptions)
    # By column: what its values prove, and what was assumed where they prove nothing.
    decimals: dict[str, str] = field(default_factory=dict)
    day_orders: dict[str, bool] = field(default_factory=dict)
    assumed_decimals: dict[str, str] = field(default_factory=dict)
    assumed_orders: dict[str, bool] = field(default_factory=dict)
    remarks: dict[str, str] = field(default_factory=dict)

    @property
    def found(self) -> ReadOptions:
        """The options, with what the file has shown."""
        decimals = self.decimals or self.assumed_decimals
        return replace(
            self.options,
            decimal=self.options.decimal or _only(decimals.values()),
            day_first=_first(self.options.day_first, _only(self.day_orders.values())),
        )

    @property
    def notes(self) -> list[str]:
        notes = [remark for _, remark in sorted(self.remarks.items())]
        if len(notes) > MAX_REMARKS:
            notes[MAX_REMARKS:] = [
                f"Likewise in {counted(len(notes) - MAX_REMARKS, 'more column')}."
            ]
        return notes

    @property
    def missing(self) -> tuple[str, ...]:
        return (*(self.options.missing or ()), *(self.trained.missing or ()))

    def observe(self, name: str, text: pa.Array, kind: str) -> None:
        """Learn from a column. Show every column before reading any."""
        if kind == "number" and not self._known_mark(name):
            mark = decimal_mark(text)
            if mark in (".", ","):
                self.decimals[name] = mark
        elif kind == "date" and self._known_order(name) is None:
            day_first = day_order(pc.utf8_trim_whitespace(text))[0]
            if day_first is not None:
                self.day_orders[name] = day_first

    def numbers(self, name: str, text: pa.Array, place: Place) -> Floats:
        decimal = self._known_mark(name) or self._mark(name, text, place)
        values = plain_numbers(text, decimal)
        if values is None:
            text = value_text(category_text(text, self.missing))
            values = parse_numbers(text, decimal)
            _check(name, text, np.isnan(values), "number", place)
        return without_codes(values, self.missing)

    def dates(self, name: str, text: pa.Array, place: Place) -> np.ndarray:
        text = value_text(category_text(text, self.missing))
        day_first = self._known_order(name)
        if day_first is None and (row := day_order(text)[1]) is not None:
            day_first = _first(self.found.day_first, self.trained.day_first)
            if day_first is None:
                raise OccError(
                    f"{_cell(name, text, row, place)}, which could have the day or the month "
                    "first. Set the order of dates.",
                    "day_first",
                )
            self.assumed_orders[name] = day_first
            order = "day" if day_first else "month"
            self.remarks[name] = f"Dates in {quoted(name)} are read with the {order} first."
        moments = parse_dates(text, bool(day_first))
        _check(name, text, np.isnat(moments), "date", place)
        return moments

    def _known_mark(self, name: str) -> str | None:
        return self.options.decimal or self.decimals.get(name) or self.assumed_decimals.get(name)

    def _known_order(self, name: str) -> bool | None:
        known = self.day_orders.get(name), self.assumed_orders.get(name)
        return _first(self.options.day_first, *known)

    def _mark(self, name: str, text: pa.Array, place: Place) -> str:
        """The decimal mark of a column whose own values do not prove one."""
        if decimal_mark(text) != EITHER:
            return "."
        text = pc.utf8_trim_whitespace(text)
        row = int(matches(text, r".*\d[.,]\d.*").argmax())
        has_comma, delimiter = "," in text[row].as_py(), self.options.delimiter
        mark = _only(self.decimals.values())
        if delimiter is None and not has_comma:
            # A workbook's own numbers arrive here with a point, whatever its text has.
            mark = None if "," in self.decimals.values() else "."
        if mark is None and delimiter and delimiter == self.trained.delimiter:
            mark = self.trained.decimal
        if mark is None and not self.decimals:
            # Semicolons go with decimal commas, and commas with decimal points.
            usual = {";": ",", ",": "."} if has_comma else {";": None}
            mark = usual.get(delimiter or "", None if has_comma else ".")
        if mark is None:
            raise OccError(
                f"{_cell(name, text, row, place)}, where the mark could be a decimal mark or "
                "separate thousands. Set the decimal mark.",
                "decimal",
            )
        if has_comma or mark == ",":
            value = parse_numbers(text[row : row + 1], mark)[0]
            self.remarks[name] = f"In {quoted(name)}, {quoted(text[row])} is read as {value:g}."
        self.assumed_decimals[name] = mark
        return mark


def _first(*answers: bool | None) -> bool | None:
    return next((answer for answer in answers if answer is not None), None)


def _only(values: Iterable[Value]) -> Value | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def _cell(name: str, text: pa.Array, row: int, place: Place) -> str:
    return f"Column {quoted(name)} has {quoted(text[row])} in {place(row)}"


def _check(name: str, text: pa.Array, unread: np.ndarray, kind: str, place: Place) -> None:
    if len(rows := np.flatnonzero(unread & np.asarray(text.is_valid()))):
        others = f", nor are those of {counted(len(rows) - 1, 'more row')}" if len(rows) > 1 else ""
        raise OccError(
            f"{_cell(name, text, int(rows[0]), place)}. That value is not a {kind}{others}. "
            "Correct it, or add it to the spellings of a gap.",
            "missing",
        )
