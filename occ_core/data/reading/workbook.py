"""One sheet of an xlsx, xls or ods workbook."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from typing import IO

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from occ_core.data import limits
from occ_core.data.levels import as_text
from occ_core.data.options import ReadOptions
from occ_core.data.reading.cells import Cells, damage_reported
from occ_core.data.reading.layout import Row
from occ_core.data.reading.numbers import looks_like_number
from occ_core.data.reading.records import block_of, cells_of
from occ_core.data.reading.sheet_xml import Merge, Survey, survey_sheets
from occ_core.data.wording import counted, listed, quoted
from occ_core.errors import OccError

BLOCK_CELLS = 500_000
NOTE_ROWS = 10  # a sheet with no more rows than this holds notes
SIDE_TABLE = 0.2  # a later sheet under this share of the first one's size is a look-up table


def read_workbook(file: IO[bytes], options: ReadOptions, streamed: bool) -> Cells:
    notes = []
    with damage_reported("workbook"):
        book, surveys = _open(file)
        names = _names(book)
        if options.sheet is not None and options.sheet not in names:
            raise OccError(
                f"There is no sheet {quoted(options.sheet)}, only {listed(names)}.", "sheet"
            )
        name = options.sheet or (_find_table(book, surveys, names) if names[1:] else names[0])
        survey = surveys[name]
        limits.check_sheet(survey.rows, survey.columns, survey.filled)
        sheet = book.get_sheet_by_name(name, load_merged_cells=survey.merges is None)
        merges = sheet.merged_cell_ranges if survey.merges is None else survey.merges
    if not sheet.height:
        raise OccError("The sheet is empty.", "sheet")
    if names[1:] and options.sheet is None:
        notes.append(f"Read the sheet {quoted(name)}. The workbook has {listed(names)}.")
    if survey.unsaved:
        notes.append(
            f"The formulas in the sheet's column {listed(sorted(survey.unsaved))} have no stored "
            "values, so they are read as gaps. Open the workbook in a spreadsheet and save it."
        )
    options = replace(options, sheet=name, encoding=None, delimiter=None)
    rows = islice(_rows(sheet, merges, options, notes), options.skip_rows, None)
    step = max(10, BLOCK_CELLS // sheet.width)
    blocks = map(_block, iter(lambda: list(islice(rows, step)), []))
    shares = count(step / sheet.height, step / sheet.height)  # one for each block
    return cells_of(blocks, options, notes, streamed, shares.__next__)


def worksheets(file: IO[bytes]) -> list[str]:
    with damage_reported("workbook"):
        return _names(_open(file)[0])


def _open(file: IO[bytes]) -> tuple[CalamineWorkbook, dict[str, Survey]]:
    surveys = survey_sheets(file)
    file.seek(0)
    return CalamineWorkbook.from_filelike(file), surveys


def _names(book: CalamineWorkbook) -> list[str]:
    return [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def _find_table(book: CalamineWorkbook, surveys: dict[str, Survey], names: list[str]) -> str:
    """The one sheet of data among notes and look-up tables. If there are several, ask."""
    shown = {s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible}
    ranks, sizes = {}, {}
    for name in names:
        survey = surveys[name]
        height = sizes[name] = survey.filled  # all that is known of a sheet too large to open
        has_numbers = True
        if survey.rows * survey.columns <= limits.sheet_limit(survey.filled):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = [list(map(as_text, row)) for row in sheet.to_python(nrows=100) if any(row)]
            height, sizes[name] = len(rows), survey.filled or sheet.height * sheet.width
            has_numbers = sum(any(map(looks_like_number, row)) for row in rows) > height / 2
        ranks[name] = height > 0, name in shown, height > NOTE_ROWS, has_numbers
    first, *others = tables = [name for name in names if ranks[name] == max(ranks.values())]
    if any(sizes[name] > SIDE_TABLE * sizes[first] for name in others):
        raise OccError(f"Say which sheet to read: it could be {listed(tables)}.", "sheet")
    return first


def _rows(
    sheet: CalamineSheet, merges: list[Merge], options: ReadOptions, notes: list[str]
) -> Iterator[Row]:
    """A cell that is merged down several rows stands in each of them."""
    left = sheet.start[1] if sheet.start else 0
    starting, running = defaultdict(list), dict[int, tuple[int, str]]()
    for (top, column), (bottom, _) in merges:
        if bottom > top and 0 <= column - left < sheet.width:
            starting[top].append((column - left, bottom))
    copied = 0
    for number, values in enumerate(sheet.iter_rows()):
        cells = [_text(value, options.decimal) for value in values]
        running = {place: merge for place, merge in running.items() if merge[0] >= number}
        if any(cells):
            copied += sum(bool(text) for _, text in running.values())
            for place, (_, text) in running.items():
                cells[place] = text
        running |= {place: (bottom, cells[place]) for place, bottom in starting.get(number, ())}
        yield Row(number + 1, cells)
    if copied:
        notes.append(f"Filled {counted(copied, 'cell')} from the merged cell that covers each.")


def _block(rows: list[Row]) -> pa.Table:
    lines, cells = zip(*rows, strict=True)
    columns = [
        pa.array([c or None for c in column], pa.string()) for column in zip(*cells, strict=True)
    ]
    return block_of(columns, np.array(lines), np.full(len(rows), len(columns)))


def _text(cell: object, decimal: str | None) -> str:
    if isinstance(cell, float):
        return as_text(cell).replace(".", decimal or ".")
    return cell if isinstance(cell, str) else as_text(cell)
