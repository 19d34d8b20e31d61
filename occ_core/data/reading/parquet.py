"""Parquet files, whose columns come with their types."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from occ_core.data import limits
from occ_core.data.options import ReadOptions
from occ_core.data.reading.cells import Batch, Cells
from occ_core.errors import OccError

BATCH_CELLS = 1_000_000
TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view())


def read_parquet(file: IO[bytes], options: ReadOptions, limited: bool) -> Cells:
    with _damage_reported():
        # Repeated text stays packed until its size is known.
        schema = parquet.read_schema(file)
        texts = [field.name for field in schema if field.type in TEXT_TYPES]
        reader = parquet.ParquetFile(file, pre_buffer=False, read_dictionary=texts)
        names, rows = schema.names, reader.metadata.num_rows
        groups = map(reader.metadata.row_group, range(reader.num_row_groups))
        size = sum(group.total_byte_size for group in groups)
    if not names:
        raise OccError("The file is empty.")
    if limited:
        limits.check_shape(rows, len(names))
        limits.check_bytes(size)

    def batches() -> Iterator[Batch]:
        done = 0
        with _damage_reported():
            for batch in reader.iter_batches(
                max(100, BATCH_CELLS // len(names)), use_threads=False
            ):
                batch.validate(full=True)
                lines = done + 1 + np.arange(len(batch))
                done += len(batch)
                yield Batch(
                    [_plain(column) for column in batch.columns], lines, done / max(rows, done, 1)
                )

    return Cells(
        names,
        batches(),
        ReadOptions(decimal=options.decimal, day_first=options.day_first, missing=options.missing),
        [],
        line="row",
        may_have_leftovers=False,
    )


def _plain(column: pa.Array) -> pa.Array:
    """Arrow has several layouts for text; the rest of the reader knows one."""
    if pa.types.is_dictionary(column.type):
        if column.type.value_type in TEXT_TYPES:
            lengths = pc.binary_length(column.dictionary.cast(pa.string())).take(column.indices)
            limits.check_bytes(pc.sum(lengths, min_count=0).as_py())
        column = column.dictionary_decode()
    return column.cast(pa.string()) if column.type in (*TEXT_TYPES, pa.null()) else column


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except OccError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise OccError("The Parquet file is cut off or damaged.") from error
