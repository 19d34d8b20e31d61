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
from occ_core.data.reading.text import bytes_of, category_text, filled, matches, value_text
from occ_core.data.wording import counted, quoted
from occ_core.errors import OccError

# A row's place in the file, such as "line 12".
Place = Callable[[int], str]
Value = TypeVar("Value")


@dataclass
class Notation:
    """What settles 1,234 and 01/02/2024 is, in this order: the user's options, the column's other
    values, the file's other columns, and the file that a model was trained on.

    A column keeps its notation from one batch to the next.
    """

    options: ReadOptions = field(default_factory=ReadOptions)
    trained: ReadOptions = field(default_factory=ReadOptions)
    notes: list[str] = field(default_factory=list)
    decimals: dict[str, str] = field(default_factory=dict)
    day_orders: dict[str, bool] = field(default_factory=dict)

    @property
    def found(self) -> ReadOptions:
        """The options, with what the file has shown."""
        return replace(
            self.options,
            decimal=self.options.decimal or _only(self.decimals.values()),
            day_first=_first(self.options.day_first, _only(self.day_orders.values())),
        )

    @property
    def missing(self) -> tuple[str, ...]:
        return (*(self.options.missing or ()), *(self.trained.missing or ()))

    def observe(self, name: str, text: pa.Array, kind: str) -> None:
        """Learn from a column. Show every column before reading any."""
        if kind == "number" and not self.options.decimal and name not in self.decimals:
            mark = decimal_mark(text)
            if mark == EITHER or mark is None:
                mark = decimal_mark(pc.utf8_trim_whitespace(text))
            if mark in (".", ","):
                self.decimals[name] = mark
        elif kind == "date" and name not in self.day_orders:
            day_first = day_order(pc.utf8_trim_whitespace(text))[0]
            if day_first is not None:
                self.day_orders[name] = day_first

    def numbers(self, name: str, text: pa.Array, place: Place) -> Floats:
        decimal = self.options.decimal or self.decimals.get(name) or self._mark(name, text, place)
        values = plain_numbers(text, decimal)
        if values is None:
            text = value_text(category_text(text, self.missing))
            values = parse_numbers(text, decimal)
            _check(name, text, np.isnan(values), "number", place)
        return without_codes(values, self.missing)

    def dates(self, name: str, text: pa.Array, place: Place) -> np.ndarray:
        text = value_text(category_text(text, self.missing))
        day_first = _first(self.options.day_first, self.day_orders.get(name))
        if day_first is None and (row := day_order(text)[1]) is not None:
            day_first = _first(self.found.day_first, self.trained.day_first)
            if day_first is None:
                raise OccError(
                    f"{_cell(name, text, row, place)}, which could have the day or the month "
                    "first. Set the order of dates (--day-first or --month-first)."
                )
            self.day_orders[name] = day_first
            order = "day" if day_first else "month"
            self.notes.append(f"Dates in {quoted(name)} are read with the {order} first.")
        moments = parse_dates(text, bool(day_first))
        _check(name, text, np.isnat(moments), "date", place)
        return moments

    def _mark(self, name: str, text: pa.Array, place: Place) -> str:
        """The decimal mark of a column whose own values do not prove one."""
        data = bytes_of(text)
        if b"." not in data and b"," not in data:
            return "."
        text = pc.utf8_trim_whitespace(text)
        if decimal_mark(text) != EITHER:
            return "."
        row = int(matches(text, r".*\d[.,]\d.*").argmax())
        has_comma, delimiter = "," in text[row].as_py(), self.options.delimiter
        mark = self.found.decimal if delimiter or has_comma else "."
        if mark is None and delimiter == self.trained.delimiter:
            mark = self.trained.decimal
        if mark is None and not self.decimals:
            # Semicolons go with decimal commas, and commas with decimal points.
            usual = {";": ",", ",": "."} if has_comma else {";": None}
            mark = usual.get(delimiter or "", None if has_comma else ".")
        if mark is None:
            raise OccError(
                f"{_cell(name, text, row, place)}, where the mark could be a decimal mark or "
                "separate thousands. Set the decimal mark (--decimal)."
            )
        if has_comma or mark == ",":
            value = parse_numbers(text[row : row + 1], mark)[0]
            self.notes.append(f"In {quoted(name)}, {quoted(text[row])} is read as {value:g}.")
        self.decimals[name] = mark
        return mark


def _first(*answers: bool | None) -> bool | None:
    return next((answer for answer in answers if answer is not None), None)


def _only(values: Iterable[Value]) -> Value | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def _cell(name: str, text: pa.Array, row: int, place: Place) -> str:
    return f"Column {quoted(name)} has {quoted(text[row])} in {place(row)}"


def _check(name: str, text: pa.Array, unread: np.ndarray, kind: str, place: Place) -> None:
    if len(rows := np.flatnonzero(unread & filled(text))):
        others = f", nor are those of {counted(len(rows) - 1, 'more row')}" if len(rows) > 1 else ""
        raise OccError(
            f"{_cell(name, text, int(rows[0]), place)}. That value is not a {kind}{others}. "
            "Correct it, or add it to the spellings of a gap (--missing)."
        )
