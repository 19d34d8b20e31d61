"""The file that scored rows are streamed to, in the format that its name asks for."""

import gzip
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from occ_core.applying.export import (
    columns_of,
    csv_lines,
    header_line,
    in_parts,
    scored_header,
)
from occ_core.atomic import user_output
from occ_core.data.names import unique_names
from occ_core.errors import OccError

Write = Callable[[list[pa.Array]], object]


@contextmanager
def open_output(target: str | Path | IO[bytes], header: Sequence[str]) -> Iterator[Write]:
    """A function that appends rows. A path gets all of them or stays as it was."""
    name = Path(target).name.lower() if isinstance(target, str | Path) else ""
    if name.endswith((".xlsx", ".xls")):
        raise OccError("Scored rows are written as .csv, .tsv, .csv.gz or .parquet.")
    with user_output(target) as file, ExitStack() as stack:
        if name.endswith(".parquet"):
            yield _parquet_writer(file, unique_names(header), stack)
            return
        sink = stack.enter_context(gzip.open(file, "wb", 6)) if name.endswith(".gz") else file
        delimiter = "\t" if name.removesuffix(".gz").endswith(".tsv") else ","
        sink.write(header_line(header, delimiter))
        yield lambda columns: sink.write(csv_lines(columns, delimiter))


def write_scored(target: str | Path | IO[bytes], rows: pd.DataFrame, added: pd.DataFrame) -> None:
    """Every row and column of `rows`, then the `added` columns, such as `Model.apply` gives."""
    header = scored_header([str(name) for name in rows.columns], added.columns.tolist())
    with open_output(target, header) as write:
        for part in in_parts([*columns_of(rows), *columns_of(added)]):
            write(part)


def _parquet_writer(file: IO[bytes], names: list[str], stack: ExitStack) -> Write:
    writer = None

    def write(columns: list[pa.Array]) -> None:
        nonlocal writer
        table = pa.table(columns, names)
        writer = writer or stack.enter_context(parquet.ParquetWriter(file, table.schema))
        writer.write_table(table)

    return write
