"""Finding the table among the first rows of a file: title, column names, units, data."""

import re
from dataclasses import dataclass, replace
from statistics import mode
from typing import NamedTuple

from occ_core.data.options import ReadOptions
from occ_core.data.reading.header import Body, first_row_is_names, names_row, units_row
from occ_core.data.wording import counted, listed, quoted
from occ_core.errors import OccError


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


@dataclass(frozen=True)
class Layout:
    header: list[str]
    start: int  # the first line of data
    fields: int  # cells in a usual row, with any empty ones at the end
    body: Body
    options: ReadOptions
    unit: str  # "line" or "row"

    def fit(self, row: Row) -> list[str]:
        """One cell for each column, or an error for a ragged row."""
        width = len(self.header)
        if row.reach > width:
            count = row.reach
            cause = "A value may hold the separator without quotes, or a column lacks its name."
        elif row.reach and len(row.cells) < width:
            count, cause = len(row.cells), "The file may be cut off, or a separator may be missing."
        else:
            return (row.cells + [""] * width)[:width]
        raise OccError(
            f"{self.unit.capitalize()} {row.line:,} has {counted(count, 'value')}, but the table "
            f"has {counted(width, 'column')}. It starts with {quoted(row.cells[0])}. {cause}"
        )


def find_layout(
    head: list[Row], options: ReadOptions, unit: str, may_omit_first_name: bool, notes: list[str]
) -> Layout:
    rows = [row for row in head if row.reach]
    if not rows:
        raise OccError("The file is empty.")
    fields = mode(len(row.cells) for row in rows[len(rows) // 3 :] for _ in row.cells)
    usual = [row.cells for row in rows if len(row.cells) == fields]
    body = Body.of(usual[(len(usual) + 2) // 3 :] or usual)

    top, has_names = _find_top(rows, body, options)
    first, below = rows[top], rows[top + 1 :]
    if top:
        title = quoted(" ".join(rows[0].filled))
        notes.append(f"Skipped {counted(top, unit)} above the table, from {title}.")
    options = replace(options, skip_rows=first.line - 1, header=has_names)
    if not has_names:
        width = max((row.reach for row in rows[top:] if len(row.cells) == fields), default=1)
        notes.append("Read without a header: the columns are called x1, x2, and so on.")
        return Layout([""] * width, first.line, fields, body, options, unit)

    start = first.line + 1
    if below[1:] and (units_row(below[0].cells, body) if options.units is None else options.units):
        notes.append(f"Skipped {unit} {below[0].line:,}, which holds units and no numbers.")
        start = below.pop(0).line + 1
    header = _header(first, below, fields, may_omit_first_name)
    return Layout(header, start, max(fields, len(header)), body, options, unit)


def _find_top(rows: list[Row], body: Body, options: ReadOptions) -> tuple[int, bool]:
    """The place of the table's first row among `rows`, and whether that row names the columns."""
    cells = [row.cells for row in rows]
    top = 0
    if options.skip_rows is None:
        after_gap = [n for n in range(1, len(rows)) if rows[n].line > rows[n - 1].line + 1]
        if options.header is not False and (names := names_row(cells, body, after_gap)) is not None:
            return names, True
        top = next((place for place, row in enumerate(cells) if not body.is_title(row)), 0)
        if not any(len(row) == body.fields for row in cells[top:]):
            top = 0
        elif top and top not in after_gap and options.header is None:
            above = rows[top - 1]
            if 1 < above.reach == len(above.cells) and not above.cells[0].startswith("#"):
                return top - 1, True  # too few names are no title: the rows below are ragged
    if options.header is not None:
        return top, options.header
    has_names = first_row_is_names(cells[top], cells[top + 1 :], body)
    second = rows[top + 1 : top + 2]
    if not has_names and second and body.words(second[0].cells) == len(body.typed) > 1:
        raise OccError(
            f"The column names could be {listed(rows[top].filled, 4)} or, below them, "
            f"{listed(second[0].filled, 4)}. Say how many lines are above the table, "
            "or what its first row holds.",
            "skip_rows",
            "header",
        )
    return top, has_names


def _header(first: Row, below: list[Row], fields: int, may_omit_first_name: bool) -> list[str]:
    names = list(first.cells)
    names[0] = re.sub(r"^# +(?!of )(?=\S)", "", names[0])  # as NumPy writes a header
    usual = [row for row in below if len(row.cells) == fields]
    reach = max((row.reach for row in usual), default=0)
    row_names = {row.cells[0] for row in usual}
    if (
        may_omit_first_name
        and reach == fields == len(names) + 1
        and len(row_names) == len(usual) > 1
    ):
        return ["", *names]
    return names[: max(first.reach, reach)]
