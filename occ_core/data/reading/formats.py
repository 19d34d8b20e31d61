"""Opening a file of any supported format, which its first bytes tell."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO

from occ_core.data.options import ReadOptions
from occ_core.data.reading.cells import Cells
from occ_core.data.reading.delimited import open_delimited
from occ_core.data.reading.leftovers import without_leftovers
from occ_core.data.reading.parquet import read_parquet
from occ_core.data.reading.workbook import read_workbook
from occ_core.data.wording import quoted
from occ_core.errors import OccError


def name_of(source: str | Path | bytes, name: str | None) -> str:
    return name or ("table" if isinstance(source, bytes) else Path(source).name)


@contextmanager
def open_cells(
    source: str | Path | bytes, options: ReadOptions | None, name: str, *, streamed: bool = False
) -> Iterator[Cells]:
    """The file's cells, in batches. An `OccError` raised inside the block names the file.

    Rows that are `streamed` on to another file have no limits, and keep their places.
    """
    options = options or ReadOptions()
    try:
        with open_file(source) as file, _open(file, options, limited=not streamed) as cells:
            yield without_leftovers(cells, keep_places=streamed)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise OccError(f"{quoted(name)}: The compressed file is cut off or damaged.") from error
    except MemoryError as error:
        raise OccError(f"{quoted(name)}: There is not enough memory to read it.") from error
    except OccError as error:
        raise OccError(f"{quoted(name)}: {error}", *error.settings) from error


def open_file(source: str | Path | bytes) -> IO[bytes]:
    source = rereadable(source)
    with _failure_reported(source):
        return io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb")


def rereadable(source: str | Path | bytes) -> str | Path | bytes:
    """A source that can be read more than once, as a pipe cannot."""
    with _failure_reported(source):
        return (
            source
            if isinstance(source, bytes) or Path(source).is_file()
            else Path(source).read_bytes()
        )


@contextmanager
def _failure_reported(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OccError(f"Cannot open '{path}': {error.strerror}.") from error


def _open(file: IO[bytes], options: ReadOptions, limited: bool) -> AbstractContextManager[Cells]:
    start = file.read(4)
    file.seek(0)
    if start == b"PAR1":
        return nullcontext(read_parquet(file, options, limited))
    if start == b"PK\x03\x04":
        return nullcontext(read_workbook(file, options))
    if start == b"\xd0\xcf\x11\xe0":
        raise OccError("This is an old or password-protected Office file. Save it as xlsx or CSV.")
    unpacked = gzip.GzipFile(fileobj=file) if start[:2] == b"\x1f\x8b" else file
    return open_delimited(unpacked, options, limited)  # type: ignore[arg-type]
