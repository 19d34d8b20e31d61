"""Finding the table among the first rows of a file: title, column names, units, data."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from occ_core.data.options import ReadOptions
from occ_core.data.reading.header import Body, first_row_is_names, names_row, units_row
from occ_core.data.wording import counted, quoted
from occ_core.errors import OccError

HEAD_ROWS = 300


class Row(NamedTuple):
    line: int
    end: int  # its last line
    cells: list[str]

    @property
    def reach(self) -> int:
        """The number of cells up to the last filled one."""
        reach = len(self.cells)
        while reach and not self.cells[reach - 1].strip():
            reach -= 1
        return reach


@dataclass(frozen=True)
class Layout:
    header: list[str]
    start: int  # the first line of data
    fields: int  # cells in a usual row, with any empty ones at the end
    options: ReadOptions
    notes: list[str]

    def fit(self, row: Row, line: str) -> list[str]:
        """One cell for each column, or an error for a ragged row."""
        width = len(self.header)
        if len(row.cells) == width:
            return row.cells
        if row.reach > width or 0 < row.reach <= len(row.cells) < width:
            raise _ragged(row, width, line)
        return (row.cells + [""] * width)[:width]


def find_layout(
    head: Iterable[Row], options: ReadOptions, line: str, may_omit_first_name: bool = False
) -> Layout:
    rows = [row for row in head if row.reach]
    if not rows:
        raise OccError("The file is empty.")
    weights = Counter[int]()
    for row in rows[len(rows) // 3 :]:
        weights[len(row.cells)] += len(row.cells)
    fields = weights.most_common(1)[0][0]
    usual = [row for row in rows if len(row.cells) == fields]
    body = Body.of([row.cells for row in usual[(len(usual) + 2) // 3 :] or usual])

    top, has_names = _find_top(rows, body, options)
    title, first, below = rows[:top], rows[top], rows[top + 1 :]
    notes = []
    if title:
        text = " ".join(cell for cell in title[0].cells if cell.strip())
        notes.append(f"Skipped {counted(len(title), line)} above the table, from {quoted(text)}.")
    skipped = first.line - 1
    options = replace(options, skip_rows=skipped, header=has_names)
    if not has_names:
        width = max(row.reach for row in rows[top:] if len(row.cells) == fields)
        notes.append("Read without a header: the columns are called x1, x2, and so on.")
        return Layout([""] * width, first.line, fields, options, notes)

    start = first.end + 1
    if len(below) > 1 and units_row(below[0].cells, body):
        notes.append(f"Skipped {line} {below[0].line:,}, which holds units and no numbers.")
        start = below.pop(0).end + 1
    header = _header(first, below, fields, may_omit_first_name)
    return Layout(header, start, max(fields, len(header)), options, notes)


def _find_top(rows: list[Row], body: Body, options: ReadOptions) -> tuple[int, bool]:
    """The place of the table's first row among `rows`, and whether that row names the columns."""
    cells = [row.cells for row in rows]
    top = 0
    if options.skip_rows is None:
        after_gap = [n for n in range(1, len(rows)) if rows[n].line > rows[n - 1].end + 1]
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
    return top, first_row_is_names(cells[top], cells[top + 1 :], body)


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


def _ragged(row: Row, width: int, line: str) -> OccError:
    too_many = len(row.cells) > width
    count = counted(row.reach if too_many else len(row.cells), "value")
    cause = (
        "A value may hold the separator without quotes around it, or a column lacks its name."
        if too_many
        else "The file may be cut off, or a separator may be missing."
    )
    return OccError(
        f"{line.capitalize()} {row.line:,} has {count}, but the table has "
        f"{counted(width, 'column')}. It starts with {quoted(row.cells[0])}. {cause}"
    )
