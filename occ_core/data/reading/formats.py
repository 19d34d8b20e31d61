"""Opening a file of any supported format, which its first bytes tell."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from occ_core.data.options import ReadOptions
from occ_core.data.reading.cells import Batch, Cells
from occ_core.data.reading.delimited import read_delimited
from occ_core.data.reading.parquet import read_parquet
from occ_core.data.reading.workbook import read_workbook, worksheets
from occ_core.data.wording import listed, quoted
from occ_core.errors import OccError

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
DAMAGED = (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error)
# Not the hidden files that macOS adds, nor the notes that come with a download.
TABLE_FILE = re.compile(r"(.*/)?(?!\.|readme|licen[cs]e)[^/]*\.(csv|tsv|txt|tab|dat)", re.I)


def name_of(source: str | Path | bytes, name: str | None) -> str:
    return name or ("table" if isinstance(source, bytes) else Path(source).name)


@contextmanager
def open_cells(
    source: str | Path | bytes, options: ReadOptions | None, name: str, *, streamed: bool = False
) -> Iterator[Cells]:
    """The file's cells, in batches. An `OccError` raised inside the block names the file.

    Rows that are `streamed` on to another file have no limits, and keep their places.
    """
    try:
        with open_file(source) as file:
            cells = _read(file, options or ReadOptions(), streamed)
            yield replace(cells, batches=_at_least_one(cells))
    except DAMAGED as error:
        raise OccError(f"{quoted(name)}: The compressed file is cut off or damaged.") from error
    except MemoryError as error:
        raise OccError(f"{quoted(name)}: There is not enough memory to read it.") from error
    except OccError as error:
        raise OccError(f"{quoted(name)}: {error}", *error.settings) from error


def open_file(source: str | Path | bytes) -> IO[bytes]:
    try:
        source = rereadable(source)
        return io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb")
    except OSError as error:
        raise OccError(f"Cannot open '{source!s}': {error.strerror}.") from error


def rereadable(source: str | Path | bytes) -> str | Path | bytes:
    """A source that can be read more than once, as a pipe cannot."""
    is_pipe = not isinstance(source, bytes) and Path(source).is_fifo()
    return Path(str(source)).read_bytes() if is_pipe else source


def sheet_names(data: bytes) -> list[str]:
    """The sheets of a workbook, or the tables in a zip file; none for another format."""
    with suppress(OccError, *DAMAGED):
        file = io.BytesIO(data)
        if data.startswith((ZIP, OLD_OFFICE)):
            return (data.startswith(ZIP) and _zipped_tables(file)) or worksheets(file)
    return []


def _read(file: IO[bytes], options: ReadOptions, streamed: bool) -> Cells:
    start = file.read(4)
    file.seek(0)
    if start == b"PAR1":
        return read_parquet(file, options, streamed)
    if start == ZIP and (tables := _zipped_tables(file)):
        if len(tables) > 1 and options.sheet not in tables:
            raise OccError(f"Say which table to read. It holds {listed(tables)}.", "sheet")
        archive = zipfile.ZipFile(file)
        try:
            file = archive.open(str(options.sheet) if tables[1:] else tables[0])
        except (RuntimeError, ValueError) as error:  # a password, or a rare way of packing
            raise OccError("The zip file cannot be opened here. Unpack it first.") from error
    elif start in (ZIP, OLD_OFFICE):
        return read_workbook(file, options, streamed)
    elif start.startswith(b"\x1f\x8b"):
        file = gzip.GzipFile(fileobj=file)  # type: ignore[assignment]
    return read_delimited(file, options if start == ZIP else replace(options, sheet=None), streamed)


def _zipped_tables(file: IO[bytes]) -> list[str]:
    try:
        names = zipfile.ZipFile(file).namelist()
    except (NotImplementedError, ValueError) as error:
        raise zipfile.BadZipFile from error
    return list(filter(TABLE_FILE.fullmatch, names))


def _at_least_one(cells: Cells) -> Iterator[Batch]:
    first = next(cells.batches, None)
    if first is None or first.is_footer:
        raise OccError(f"There are no rows of data below the header, {listed(cells.names)}.")
    yield first
    yield from cells.batches
