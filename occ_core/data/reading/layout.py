"""Finding the table among the first rows of a file: title, column names, units, data."""

import re
from dataclasses import replace
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

import numpy as np

from occ_core.data.labels import is_label_name
from occ_core.data.options import ReadOptions
from occ_core.data.reading.dates import looks_like_date
from occ_core.data.reading.numbers import looks_like_number
from occ_core.data.reading.text import is_gap
from occ_core.data.wording import counted, listed, quoted
from occ_core.errors import OccError

EDGE_COLUMNS = 30  # wide tables are judged by this many columns at each end
UNIT = re.compile(r"(?i)[(\[].*[)\]]|[kcmµn]?[mgls]|ha?|%|°.?|deg.*|pp[mb]|units?|\w{1,4}/\w{1,4}")
LAB_WORD = re.compile(r"(?i)b?[dq]l|bld|<? ?lo[dq]|n\.?d\.?|trace|\W*\d.*")  # stands for a number
_DIGITS = re.compile(r"\d+")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    @property
    def reach(self) -> int:
        """The number of cells up to the last filled one."""
        return next((n for n in range(len(self.cells), 0, -1) if self.cells[n - 1].strip()), 0)


def is_value(cell: str) -> bool:
    return looks_like_number(cell) or looks_like_date(cell)


class Layout:
    """The upper rows are judged by how they differ from the lower ones, which are surely data."""

    def __init__(self, head: list[Row], options: ReadOptions, has_row_names: bool) -> None:
        self.rows = rows = [row for row in head if row.reach]
        if not rows:
            raise OccError("The file is empty.")
        self.unit, self.notes = "line" if options.delimiter else "row", list[str]()
        # The cells in a usual row, with any empty ones at the end.
        self.fields = mode(len(row.cells) for row in rows[len(rows) // 3 :] for _ in row.cells)
        usual = [row for row in rows if len(row.cells) == self.fields]
        self.data = (usual[(len(usual) + 2) // 3 :] or usual)[-40:]
        columns = list(zip(*(row.cells for row in self.data), strict=True))
        self.used = sum(any(map(str.strip, column)) for column in columns)
        edges = sorted({*range(self.fields)[:EDGE_COLUMNS], *range(self.fields)[-EDGE_COLUMNS:]})
        filled = {n: [cell for cell in columns[n] if not is_gap(cell)] for n in edges}
        self.typed = [n for n in edges if 2 * sum(map(is_value, filled[n])) > len(filled[n])]

        top, has_names = self._find_top(options)
        first, below = rows[top], rows[top + 1 :]
        self.options = replace(options, skip_rows=first.line - 1, header=has_names)
        self.start = first.line + has_names  # the first line of data
        if top:
            lines, title = counted(top, self.unit), quoted(" ".join(rows[0].filled))
            self.notes.append(f"Skipped {lines} above the table, from {title}.")
        has_units = has_names and below[1:] and options.units is not False
        if has_units and (options.units or self._holds_units(below[0])):
            self.start = (line := below.pop(0).line) + 1
            self.notes.append(f"Skipped {self.unit} {line:,}, which holds units and no numbers.")
        usual = [row for row in below if len(row.cells) == self.fields]
        reach = max((row.reach for row in usual), default=0)
        names = [re.sub(r"^# +(?!of )(?=\S)", "", first.cells[0]), *first.cells[1:]]  # as in NumPy
        if not has_names:
            names = [""] * self.fields
            self.notes.append("Read without a header: the columns are called x1, x2, and so on.")
        elif has_row_names and reach == self.fields == len(names) + 1:
            names = ["", *names] if len({r.cells[0] for r in usual}) == len(usual) > 1 else names
        self.header = names[: max(first.reach, reach)]

    def ragged(self, row: Row) -> OccError:
        width, count = len(self.header), row.reach
        cause = "A value may hold the separator without quotes, or a column lacks its name."
        if len(row.cells) < width:
            count, cause = len(row.cells), "The file may be cut off, or a separator may be missing."
        return OccError(
            f"{self.unit.capitalize()} {row.line:,} has {counted(count, 'value')}, but the table "
            f"has {counted(width, 'column')}. It starts with {quoted(row.cells[0])}. {cause}"
        )

    def _find_top(self, options: ReadOptions) -> tuple[int, bool]:
        """The place of the table's first row, and whether that row names the columns."""
        rows, top = self.rows, 0
        if options.skip_rows is None:
            after_gap = {b.line for a, b in pairwise(rows) if b.line > a.line + 1}
            if options.header is not False and (names := self._rows_of_names(after_gap)):
                return rows.index(max(names, key=lambda row: self._merit(row, after_gap))), True
            top = next((n for n, row in enumerate(rows) if not self._is_title(row)), 0)
            above = rows[top - 1]
            is_close = top and options.header is None and rows[top].line not in after_gap
            if is_close and 1 < above.reach == len(above.cells) and above.cells[0][:1] != "#":
                return top - 1, True  # too few names are no title: the rows below are ragged
        if options.header is not None:
            return top, options.header
        first, *others = rows[top:]
        has_names = self._holds_names(first, others)
        if not has_names and others and self._words(others[0]) == len(self.typed) > 1:
            raise OccError(
                f"The column names could be {listed(first.filled, 4)} or, below them, "
                f"{listed(others[0].filled, 4)}. Say how many lines are above the table, "
                "or what its first row holds.",
                "skip_rows",
                "header",
            )
        return top, has_names

    def _rows_of_names(self, after_gap: set[int]) -> list[Row]:
        """The rows above the data that have words where the data has numbers or dates."""
        found, least = list[Row](), 1
        for row, following in pairwise([*self.rows, self.rows[-1]]):
            if not self._is_data(row):
                found += [row] if not self._is_title(row) and self._words(row) >= least else []
            elif found or self._is_data(following):
                break
            elif self.fields > 2 and following.line not in after_gap:
                break  # a full row directly above is no title, whatever words follow it
            else:
                least = len(self.typed)  # below "Version,2", only a row of nothing but words
        return found

    def _merit(self, row: Row, after_gap: set[int]) -> tuple[bool, int, bool, bool]:
        is_comment = self.fields == 1 and row.cells[0].startswith("#")
        fits = abs(len(row.cells) - self.fields) <= 1 and not is_comment
        names = {cell.strip() for cell in row.filled if not is_value(cell)}
        return fits, len(names), not _has_units(row), row.line in after_gap

    def _holds_names(self, row: Row, others: list[Row]) -> bool:
        """Whether the table's first row names its columns, as even 400, 410, 420 may."""
        others = [other for other in others if len(other.cells) == len(row.cells)]
        if self._words(row) or not others:
            return self._words(row) > 0 or not any(map(is_value, row.cells))
        table = np.array([other.cells[:EDGE_COLUMNS] for other in (row, *others)], object)
        new = table[0, (table[1:] != table[0]).all(axis=0)]
        if not self._typed_cells(row):
            return len(new) >= table.shape[1] / 2  # names do not recur as values
        if any(is_label_name(cell) or cell.casefold() == "id" for cell in new):
            return True
        numbers = np.vectorize(_number, otypes=[float])(table)
        numbers = numbers[:, ~np.isnan(numbers[0]) & ~np.isnan(numbers[1:]).all(axis=0)]
        names, values, steps = numbers[0], numbers[1:], np.diff(numbers[0])
        if not len(steps) or not (steps.min() > 0 or steps.max() < 0):
            return False
        has_own_word = not is_value(row.cells[0]) and not self._resembles_data(row)
        if has_own_word and len(steps) > 1 and not np.ptp(steps):
            return True
        if names[0] in (0, 1) and (steps == 1).all():  # as pandas numbers its columns
            is_unlike = len(values) > 3 and ((values % 1 > 0) | (values > 20)).any(axis=0).all()
            return not set(".,") & set("".join(table[0])) and (is_unlike or len(steps) > 3)
        low, high = np.nanmin(values, axis=0), np.nanmax(values, axis=0)
        # A few rows say little about a column's range, but something about its size.
        margin = high - low if len(values) > 10 else 10 * np.maximum(high, -low).clip(1)
        is_far = (names < low - margin) | (names > high + margin)
        return bool(is_far.sum() > max(1, len(names) / 2))

    def _holds_units(self, row: Row) -> bool:
        if len(row.cells) > 1 and all(set(cell) <= set("-: ") for cell in row.cells):
            return True  # dashes for "no unit", or a rule under the names
        cells = set(self._typed_cells(row))
        seen = {cell for other in self.data if other != row for cell in self._typed_cells(other)}
        is_new = len(cells) > 2 and not cells & seen and not any(map(LAB_WORD.fullmatch, cells))
        has_only_words = bool(cells) and not any(map(is_value, cells))
        return has_only_words and (_has_units(row) or (is_new and not self._resembles_data(row)))

    def _is_title(self, row: Row) -> bool:
        """A comment, or a row that is mostly empty and starts with a word."""
        if len(row.cells) == self.fields:
            names_most = self._words(row) > len(self.typed) / 2 and not row.cells[0].strip()
            if names_most or len(self._typed_cells(row)) - self._words(row) > 1:
                return False
        elif row.cells[0].startswith("#"):
            return True
        return len(row.filled) <= self.used / 2 and not (is_value(row.filled[0]) and row.cells[1:])

    def _is_data(self, row: Row) -> bool:
        is_full = len(row.cells) == self.fields and bool(self._typed_cells(row))
        return is_full and not self._words(row) and not self._is_title(row)

    def _resembles_data(self, row: Row) -> bool:
        """Whether `row` has text like that of the data, as P1 is like P2 and P30."""
        cells = list(enumerate(row.cells[: min(self.fields, EDGE_COLUMNS)]))
        shapes = {n: _DIGITS.sub("0", cell) for n, cell in cells if cell and n not in self.typed}
        return sum(shapes[n] == _DIGITS.sub("0", r.cells[n]) for r in self.data for n in shapes) > 1

    def _typed_cells(self, row: Row) -> list[str]:
        return [row.cells[n] for n in self.typed if n < len(row.cells) and not is_gap(row.cells[n])]

    def _words(self, row: Row) -> int:
        """How many cells hold words where the data has numbers or dates."""
        return sum(not is_value(cell) for cell in self._typed_cells(row))


def _has_units(row: Row) -> bool:
    cells = [cell.strip() for cell in row.cells if not is_gap(cell)]
    return sum(bool(UNIT.fullmatch(cell)) for cell in cells) > len(cells) / 2


def _number(cell: str) -> float:
    plain = cell.strip().replace(",", ".")
    return float(plain) if re.fullmatch(r"-?\d{1,20}\.?\d*", plain, re.ASCII) else np.nan
