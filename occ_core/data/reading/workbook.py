"""One sheet of an xlsx workbook."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from occ_core.data import limits
from occ_core.data.levels import as_text
from occ_core.data.options import ReadOptions
from occ_core.data.reading.cells import Batch, Cells, data_rows
from occ_core.data.reading.layout import HEAD_ROWS, Row, find_layout
from occ_core.data.wording import listed, quoted
from occ_core.errors import OccError

BATCH_CELLS = 500_000
NOTE_ROWS = 10
# The address of a cell that has contents.
_ADDRESS = re.compile(rb"""[<:]c\s[^<>]*?\br\s*=\s*["']([A-Za-z]+)(\d{1,12})[^<>]*(?<!/)>""")


def read_workbook(file: IO[bytes], options: ReadOptions) -> Cells:
    with _damage_reported():
        _check_size(file)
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
        body = (row for row in chain(head, rows) if row.line >= layout.start and row.reach)
        while part := list(islice(body, batch_rows)):
            batch = Batch.of_rows([layout.fit(row, "row") for row in part], [r.line for r in part])
            yield replace(batch, share=min(part[-1].line / (sheet.total_height + 1), 1.0))

    found = replace(layout.options, sheet=sheet.name, encoding=None, delimiter=None)
    return Cells(layout.header, data_rows(batches(), notes, "row"), found, notes, line="row")


def sheet_names(file: IO[bytes]) -> list[str]:
    """The sheets to choose from, even if the first cannot be read; none for another format."""
    try:
        with _damage_reported():
            with zipfile.ZipFile(file) as archive:
                _check_bytes(archive)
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


def _check_bytes(archive: zipfile.ZipFile) -> None:
    if "xl/workbook.xml" not in archive.namelist():
        raise OccError("This zip file is not an xlsx workbook. Unpack it, or save it as xlsx.")
    limits.check_bytes(sum(member.file_size for member in archive.infolist()))


def _check_size(file: IO[bytes]) -> None:
    """Before parsing, since the parser cannot be stopped once it asks for too much memory."""
    with zipfile.ZipFile(file) as archive:
        _check_bytes(archive)
        for member in archive.infolist():
            rows, columns, filled, tail = 0, 0, 0, b""
            with archive.open(member) as part:
                while block := part.read(2**20):
                    if addresses := _ADDRESS.findall(tail + block):
                        letters, digits = map(set, zip(*addresses, strict=True))
                        rows = max(rows, *map(int, digits))
                        columns = max(columns, *map(_column_number, letters))
                        filled += len(addresses)
                        limits.check_sheet(rows, columns, filled)
                    tail = block[-1000:]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters.upper()[:-9:-1]))


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (OccError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the Rust parser is no Exception
        raise OccError("The workbook is cut off or damaged.") from error
