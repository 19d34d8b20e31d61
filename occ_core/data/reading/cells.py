"""A table as the file has it, before any value is interpreted. Every format is read into this."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from occ_core.arrays import Ints
from occ_core.data.names import ROW_NAMES, unique_names
from occ_core.data.options import ReadOptions
from occ_core.data.reading.notation import Place
from occ_core.errors import OccError


class Batch(NamedTuple):
    columns: list[pa.Array]
    lines: Ints  # where each row is in the file, counted from 1
    share: float  # how much of the file has been read
    is_footer: bool = False  # totals and footnotes, which only a streamed file passes on


@dataclass(frozen=True)
class Cells:
    header: list[str]  # as written; all blank if the file has none
    batches: Iterator[Batch]  # reading them may add notes
    options: ReadOptions
    notes: list[str]
    line: str = "line"  # what the format calls one
    geo: bytes | None = None  # how GeoParquet describes its geometry and coordinate system

    @property
    def names(self) -> list[str]:
        first, *others = self.header
        if not first.strip() and self.options.header is not False:
            first = ROW_NAMES
        return unique_names([first, *others])

    def place_in(self, lines: Ints) -> Place:
        return lambda row: f"{self.line} {lines[row]:,}"


@contextmanager
def damage_reported(what: str) -> Iterator[None]:
    try:
        yield
    except (OccError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a panic in a parser written in Rust is no Exception
        raise OccError(f"The {what} is cut off or damaged, or it has a password.") from error
