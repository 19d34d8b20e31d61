"""Parquet files, whose columns come with their types."""

from collections.abc import Iterator
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet

from occ_core.data import limits
from occ_core.data.options import ReadOptions
from occ_core.data.reading.cells import Batch, Cells, damage_reported
from occ_core.errors import OccError

BATCH_CELLS = 1_000_000
TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view())


def read_parquet(file: IO[bytes], options: ReadOptions, streamed: bool) -> Cells:
    with damage_reported("Parquet file"):
        schema, about = parquet.read_schema(file), parquet.read_metadata(file)
        groups = [about.row_group(n) for n in range(about.num_row_groups)]
        chunks = (group.column(n) for group in groups for n in range(group.num_columns))
        # Repeated text stays packed until its size is known. Arrow cannot do so for these.
        deltas = {chunk.path_in_schema for chunk in chunks if "DELTA" in str(chunk.encodings)}
        texts = [f.name for f in schema if f.type in TEXT_TYPES and f.name not in deltas]
        reader = parquet.ParquetFile(file, pre_buffer=False, read_dictionary=texts)
        geo = (schema.metadata or {}).get(b"geo")
        names = _flat(pa.Table.from_batches([], schema), geo).column_names
    if not names:
        raise OccError("The file is empty.")
    if not streamed:
        limits.check_shape(about.num_rows, len(names))
        limits.check_bytes(sum(group.total_byte_size for group in groups))
    limits.check_shape(0, len(names))

    def batches() -> Iterator[Batch]:
        done, step = 0, max(100, BATCH_CELLS // len(names))
        with damage_reported("Parquet file"):
            for batch in reader.iter_batches(step, use_threads=False):
                batch.validate(full=True)
                columns = [_plain(c.combine_chunks()) for c in _flat(pa.table(batch), geo).columns]
                lines, done = done + 1 + np.arange(len(batch)), done + len(batch)
                yield Batch(columns, lines, done / max(about.num_rows, done, 1))

    used = ReadOptions(
        decimal=options.decimal, day_first=options.day_first, missing=options.missing
    )
    return Cells(names, batches(), used, [], "row", geo)


def _flat(table: pa.Table, geo: bytes | None) -> pa.Table:
    """Each field of a struct as a column, such as bands.red. GeoParquet needs its own whole."""
    while not geo and any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    return table


def _plain(column: pa.Array) -> pa.Array:
    """Arrow has several layouts for text; the rest of the reader knows one."""
    if pa.types.is_dictionary(column.type):
        if column.type.value_type in TEXT_TYPES:
            lengths = pc.binary_length(column.dictionary.cast(pa.string())).take(column.indices)
            limits.check_bytes(pc.sum(lengths, min_count=0).as_py())
        column = column.dictionary_decode()
    return column.cast(pa.string()) if column.type in (*TEXT_TYPES, pa.null()) else column
