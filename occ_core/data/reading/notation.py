"""Reading one file's text as numbers and dates, in the notation that the file itself shows."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa

from occ_core.arrays import Floats
from occ_core.data.options import ReadOptions
from occ_core.data.reading.dates import day_order, parse_dates
from occ_core.data.reading.numbers import decimal_mark, parse_numbers, plain_numbers, without_codes
from occ_core.data.reading.text import category_text, value_text
from occ_core.data.wording import counted, quoted
from occ_core.errors import OccError

Place = Callable[[int], str]  # a row's place in the file, such as "line 12"

MAX_REMARKS = 3
SETTINGS = {"number": "decimal", "date": "day_first"}
# Each gives what a column's values prove, and if they prove nothing, a row in which it matters.
PROOFS: dict[str, Callable[[pa.Array], Any]] = {"decimal": decimal_mark, "day_first": day_order}
QUESTIONS = {
    "decimal": "where the mark could be a decimal mark or separate thousands. Set the decimal mark",
    "day_first": "which could have the day or the month first. Set the order of dates",
}


@dataclass
class Notation:
    """What settles 1,234 and 01/02/2024 is, in this order: the user's options, the column's other
    values, the file's other columns, and the file that a model was trained on.

    A column keeps its notation from one batch to the next. Observe all columns before reading any.
    """

    options: ReadOptions = field(default_factory=ReadOptions)
    trained: ReadOptions = field(default_factory=ReadOptions)
    # By setting and column: what its values prove, and what was assumed where they prove nothing.
    proved: dict[str, dict[str, Any]] = field(default_factory=lambda: {s: {} for s in PROOFS})
    assumed: dict[str, dict[str, Any]] = field(default_factory=lambda: {s: {} for s in PROOFS})
    remarks: dict[str, str] = field(default_factory=dict)

    @property
    def found(self) -> ReadOptions:
        """The options, with what the file has shown."""
        shown = {s: _only(self.proved[s] or self.assumed[s]) for s in PROOFS}
        return replace(self.options, **{s: _first(vars(self.options)[s], shown[s]) for s in PROOFS})

    @property
    def notes(self) -> list[str]:
        notes, more = sorted(self.remarks.values()), len(self.remarks) - MAX_REMARKS
        rest = [f"Likewise in {counted(more, 'more column')}."] if more > 0 else []
        return notes[:MAX_REMARKS] + rest

    @property
    def missing(self) -> tuple[str, ...]:
        return (*(self.options.missing or ()), *(self.trained.missing or ()))

    def observe(self, name: str, text: pa.Array, kind: str) -> None:
        is_open = (setting := SETTINGS.get(kind, "")) and self._known(setting, name) is None
        if is_open and (answer := PROOFS[setting](text)[0]) is not None:
            self.proved[setting][name] = answer

    def numbers(self, name: str, text: pa.Array, place: Place) -> Floats:
        decimal = self._settle("decimal", name, text, place) or "."
        if (values := plain_numbers(text, decimal)) is None:
            text = value_text(category_text(text, self.missing))
            values = parse_numbers(text, decimal)
            _check(name, text, np.isnan(values), "number", place)
        return without_codes(values, self.missing)

    def dates(self, name: str, text: pa.Array, place: Place) -> np.ndarray:
        text = value_text(category_text(text, self.missing))
        moments = parse_dates(text, bool(self._settle("day_first", name, text, place)))
        _check(name, text, np.isnat(moments), "date", place)
        return moments

    def _known(self, setting: str, name: str) -> Any:
        own = self.proved[setting].get(name), self.assumed[setting].get(name)
        return _first(vars(self.options)[setting], *own)

    def _settle(self, setting: str, name: str, text: pa.Array, place: Place) -> Any:
        """The column's decimal mark or order of dates; None if it makes no difference."""
        known = self._known(setting, name)
        if known is not None or (row := PROOFS[setting](text)[1]) is None:
            return known
        cell, where = text[row].as_py().strip(), f"In {quoted(name)}"
        if setting == "decimal" and (answer := self._likely_mark("," in cell)):
            if "," in cell + answer:
                value = parse_numbers(pa.array([cell]), answer)[0]
                self.remarks[name] = f"{where}, {quoted(cell)} is read as {value:g}."
        elif setting == "day_first":
            answer = _first(_only(self.proved[setting]), self.trained.day_first)
            self.remarks[name] = f"{where}, dates have the {'day' if answer else 'month'} first."
        if answer is None:
            self.remarks.pop(name, None)
            raise OccError(f"{_cell(name, text, row, place)}, {QUESTIONS[setting]}.", setting)
        self.assumed[setting][name] = answer
        return answer

    def _likely_mark(self, has_comma: bool) -> Any:
        delimiter, others = self.options.delimiter, self.proved["decimal"]
        if delimiter is None and not has_comma:
            # A workbook's own numbers arrive here with a point, whatever its text has.
            return None if "," in others.values() else "."
        # Semicolons go with decimal commas, and commas with decimal points.
        usual = {";": ",", ",": "."}.get(delimiter or "") if has_comma else "."
        is_open = others or (delimiter == ";" and not has_comma)
        trained = self.trained.decimal if delimiter == (self.trained.delimiter or "") else None
        return _first(_only(others), trained, None if is_open else usual)


def _first(*answers: Any) -> Any:
    return next((answer for answer in answers if answer is not None), None)


def _only(answers: dict[str, Any]) -> Any:
    return distinct.pop() if len(distinct := set(answers.values())) == 1 else None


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
