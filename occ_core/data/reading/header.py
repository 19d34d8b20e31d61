"""Telling a row of column names from titles, units and data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from occ_core.data.labels import is_label_name
from occ_core.data.reading.dates import looks_like_date
from occ_core.data.reading.numbers import looks_like_number
from occ_core.data.reading.text import is_gap

# Wide tables are judged by this many columns at each end.
EDGE_COLUMNS = 30
UNIT = re.compile(
    r"[(\[].*[)\]]|[kcmµn]?[mgls]|ha|h|%|°.?|deg.*|pp[mb]|units?|\w{1,4}/\w{1,4}", re.I
)
# What a laboratory writes in place of a number.
LAB_WORD = re.compile(r"b?[dq]l|bld|<? ?lo[dq]|n\.?d\.?|trace|\W*\d.*", re.I)


@dataclass(frozen=True)
class Body:
    """What the rows of data look like."""

    rows: list[list[str]]
    fields: int
    used: int  # columns that hold anything
    typed: list[int]  # columns of numbers or dates

    @classmethod
    def of(cls, rows: list[list[str]]) -> Self:
        columns = list(zip(*rows[-40:], strict=True))
        typed = []
        for place, column in enumerate(columns):
            if not EDGE_COLUMNS <= place < len(columns) - EDGE_COLUMNS:
                filled = [cell for cell in column if not is_gap(cell)]
                if sum(map(is_value, filled)) > len(filled) / 2:
                    typed.append(place)
        used = sum(any(map(str.strip, column)) for column in columns)
        return cls(rows, len(columns), used, typed)

    def typed_cells(self, row: list[str]) -> list[str]:
        return [row[place] for place in self.typed if place < len(row) and not is_gap(row[place])]

    def words(self, row: list[str]) -> int:
        """The cells of `row` that hold words where the data has numbers or dates."""
        return sum(not is_value(cell) for cell in self.typed_cells(row))

    def resembles(self, row: list[str]) -> bool:
        """Whether `row` has text like that of the data, as P1 is like P2 and P30."""

        def shapes(cells: list[str]) -> set[tuple[int, str]]:
            texts = [(n, cell) for n, cell in enumerate(cells[:EDGE_COLUMNS]) if cell.strip()]
            return {(n, re.sub(r"\d+", "0", cell)) for n, cell in texts if n not in self.typed}

        return sum(bool(shapes(row) & shapes(other)) for other in self.rows) > 1

    def is_data(self, row: list[str]) -> bool:
        cells = self.typed_cells(row)
        return (
            len(row) == self.fields
            and bool(cells)
            and not self.words(row)
            and not self.is_title(row)
        )

    def is_title(self, row: list[str]) -> bool:
        """A comment, or a row that is mostly empty and starts with a word."""
        if len(row) != self.fields and row[0].startswith("#"):
            return True
        if len(row) == self.fields:
            values = len(self.typed_cells(row)) - self.words(row)
            names_most = self.words(row) > len(self.typed) / 2 and not row[0].strip()
            if values > 1 or names_most:
                return False
        filled = [cell for cell in row if cell.strip()]
        return len(filled) <= self.used / 2 and not (is_value(filled[0]) and len(row) > 1)


def names_row(rows: list[list[str]], body: Body, after_gap: list[int]) -> int | None:
    """The place of the best row of names above the data, if words show that there is one."""
    candidates, data_above = list[int](), False
    for place, (row, following) in enumerate(pairwise([*rows, rows[-1]])):
        if body.is_data(row):
            if body.is_data(following):
                break
            if not candidates and body.fields > 2 and place + 1 not in after_gap:
                return None  # a full row directly above is no title, whatever words follow it
            data_above = True
        elif not body.is_title(row) and body.words(row) > data_above * (len(body.typed) - 0.5):
            candidates.append(place)
        if candidates and data_above and body.is_data(row) and place > candidates[-1]:
            break

    def merit(place: int) -> tuple[bool, int, bool, bool, int]:
        row = rows[place]
        names = len({cell.strip() for cell in row if not is_value(cell)} - {""})
        fits = abs(len(row) - body.fields) <= 1 and not (
            body.fields == 1 and row[0].startswith("#")
        )
        return fits, names, not _has_units(row), place in after_gap, -place

    return max(candidates, key=merit, default=None)


def units_row(row: list[str], body: Body) -> bool:
    """Whether the row below the names has words, and only words, where the data has numbers."""
    cells = body.typed_cells(row)
    if all(set(cell) <= set("-: ") for cell in row) and len(row) > 1:
        return True  # dashes for "no unit", or a rule under the names
    if not cells or body.words(row) < len(cells):
        return False
    seen = {cell for other in body.rows if other is not row for cell in body.typed_cells(other)}
    are_new_words = all(cell not in seen and not LAB_WORD.fullmatch(cell) for cell in cells)
    return _has_units(row) or (len(set(cells)) > 2 and are_new_words and not body.resembles(row))


def first_row_is_names(row: list[str], others: list[list[str]], body: Body) -> bool:
    """Whether a row that is known to start the table names its columns."""
    others = [other for other in others if len(other) == len(row)]
    if body.words(row) or not others:
        return not any(map(is_value, row)) or body.words(row) > 0
    pairs = list(zip(row, zip(*others, strict=True), strict=True))
    new = [cell for cell, column in pairs if cell not in column]
    if not body.typed_cells(row):
        return len(new) >= len(row) / 2  # names do not recur as values
    if any(is_label_name(cell) or cell.casefold() == "id" for cell in new):
        return True
    has_own_word = len(body.typed) < len(row) <= EDGE_COLUMNS and not body.resembles(row)
    return _numbers_are_names(pairs, has_own_word)


def _numbers_are_names(pairs: list[tuple[str, tuple[str, ...]]], has_own_word: bool) -> bool:
    """Whether numbers, each given with its column, are names, as wavelengths or 0, 1, 2 are."""
    numeric = [(_floats([cell]), _floats(column)) for cell, column in pairs[:EDGE_COLUMNS]]
    named = [(first[0], column) for first, column in numeric if first and column]
    steps = [b - a for (a, _), (b, _) in pairwise(named)]
    if not steps or not (min(steps) > 0 or max(steps) < 0):
        return False
    if has_own_word and len(steps) > 1 and len(set(steps)) == 1:
        return True
    if named[0][0] in (0, 1) and set(steps) == {1}:
        is_whole = all(cell.strip().isdigit() for cell, _ in pairs if looks_like_number(cell))
        unlike = [any(value % 1 or value > 20 for value in column) for _, column in named]
        return is_whole and len(steps) > (0 if all(unlike) and len(named[0][1]) > 3 else 3)
    return sum(_is_far(*pair) for pair in named) > max(1, len(named) / 2)


def _is_far(value: float, column: list[float]) -> bool:
    low, high = min(column), max(column)
    # A few rows say little about a column's range, but something about its size.
    margin = high - low if len(column) > 10 else 10 * max(high, -low, 1)
    return not low - margin <= value <= high + margin


def is_value(cell: str) -> bool:
    return looks_like_number(cell) or looks_like_date(cell)


def _has_units(row: list[str]) -> bool:
    cells = [cell for cell in row if not is_gap(cell)]
    return sum(bool(UNIT.fullmatch(cell.strip())) for cell in cells) > len(cells) / 2


def _floats(cells: Sequence[str]) -> list[float]:
    plain = (cell.strip().replace(",", ".") for cell in cells)
    return [float(cell) for cell in plain if re.fullmatch(r"-?\d+\.?\d*", cell, re.ASCII)]
