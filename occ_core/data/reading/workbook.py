"""One sheet of an xlsx workbook."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from occ_core.data.levels import as_text
from occ_core.data.options import ReadOptions
from occ_core.data.reading.cells import Batch, Cells
from occ_core.data.reading.layout import HEAD_ROWS, Row, find_layout
from occ_core.data.reading.workbook_size import check_sheets, check_unpacked_size
from occ_core.data.wording import listed, quoted
from occ_core.errors import OccError

BATCH_CELLS = 500_000
NOTE_ROWS = 10


def read_workbook(file: IO[bytes], options: ReadOptions) -> Cells:
    with _damage_reported():
        check_sheets(file)
        book = _open(file)
        sheets = _sheets(book)
        if options.sheet is not None and options.sheet not in sheets:
            raise OccError(f"There is no sheet {quoted(options.sheet)}, only {listed(sheets)}.")
        sheet = _first_table(book, [options.sheet] if options.sheet else sheets)
        lines = islice(enumerate(sheet.iter_rows(), start=1), options.skip_rows, None)
    rows = (Row(n, n, [_text(cell, options.decimal) for cell in cells]) for n, cells in lines)
    batch_rows = max(10, BATCH_CELLS // sheet.width)
    head = list(islice(rows, min(HEAD_ROWS, batch_rows)))
    layout = find_layout(head, options, "row")
    notes = list(layout.notes)
    if len(sheets) > 1 and options.sheet is None:
        notes.insert(0, f"Read the sheet {quoted(sheet.name)}. The workbook has {listed(sheets)}.")

    def batches() -> Iterator[Batch]:
        body = (row for row in chain(head, rows) if row.line >= layout.start)
        while part := list(islice(body, batch_rows)):
            batch = Batch.of_rows([layout.fit(row, "row") for row in part], [r.line for r in part])
            yield replace(batch, share=min(part[-1].line / (sheet.total_height + 1), 1.0))

    found = replace(layout.options, sheet=sheet.name, encoding=None, delimiter=None)
    return Cells(layout.header, batches(), found, notes, line="row")


def sheet_names(file: IO[bytes]) -> list[str]:
    """The sheets to choose from, even if the first cannot be read; none for another format."""
    try:
        with _damage_reported():
            check_unpacked_size(file)
            return _sheets(_open(file))
    except OccError:
        return []


def _open(file: IO[bytes]) -> CalamineWorkbook:
    file.seek(0)
    return CalamineWorkbook.from_filelike(file)


def _sheets(book: CalamineWorkbook) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return [sheet.name for sheet in sheets]


def _first_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """Passes over sheets with a few lines of notes, unless there is nothing else."""
    tallest = None
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height > (tallest.height if tallest else 0):
            tallest = sheet
        if sheet.height > NOTE_ROWS:
            break
    if tallest is None:
        raise OccError("The sheet is empty.")
    return tallest


def _text(cell: object, decimal: str | None) -> str:
    if isinstance(cell, float):
        return as_text(cell).replace(".", decimal or ".")
    return cell if isinstance(cell, str) else as_text(cell)


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (OccError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the Rust parser is no Exception
        raise OccError("The workbook is cut off or damaged.") from error
