"""The largest table that is read into memory. Applying a model streams, and limits no rows."""

from occ_core.errors import OccError

MAX_BYTES = 2 * 2**30  # after unpacking
MAX_ROWS = 5_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 150_000_000
MAX_SHEET_CELLS = 60_000_000
MAX_SPARSE_SHEET_CELLS = 5_000_000
MAX_LINE_BYTES = 2**21
# Beyond a small size, a workbook may unpack to this multiple of its own.
MAX_WORKBOOK_EXPANSION, SMALL_WORKBOOK_BYTES = 200, 50 * 2**20


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise OccError(
            f"The file unpacks to more than the limit of {MAX_BYTES / 2**30:g} GB. "
            "Search on a sample of its rows, then apply the model to all of them."
        )


def check_workbook(packed: int, unpacked: int) -> None:
    check_bytes(unpacked)
    if unpacked > max(SMALL_WORKBOOK_BYTES, MAX_WORKBOOK_EXPANSION * packed):
        raise OccError(
            f"The workbook unpacks to more than the limit of {MAX_WORKBOOK_EXPANSION} times its "
            "size. Save the table as CSV."
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise OccError(f"The table has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise OccError(
            f"The table is over the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. "
            "Search on a sample of its rows, then apply the model to all of them."
        )


def sheet_limit(filled: int) -> int:
    """Reading a sheet takes memory for every cell up to its last row and column, filled or not."""
    return min(MAX_SHEET_CELLS, max(MAX_SPARSE_SHEET_CELLS, 100 * filled))


def check_sheet(rows: int, columns: int, filled: int) -> None:
    limit = sheet_limit(filled)
    if rows * columns > limit:
        raise OccError(
            f"A sheet reaches to row {rows:,} and column {columns:,}, over the limit of "
            f"{limit:,} cells. Delete stray cells, or save the table as CSV."
        )
