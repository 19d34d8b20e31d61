"""CSV and its relatives.

Arrow parses a block of regular lines. Any other block goes to the `csv` module, which is slower
but can say on which line the trouble is.
"""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import IO

import charset_normalizer
import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from occ_core.arrays import Ints
from occ_core.data import limits
from occ_core.data.options import ReadOptions
from occ_core.data.reading.cells import Batch, Cells
from occ_core.data.reading.dialect import Dialect, find_dialect
from occ_core.data.reading.layout import HEAD_ROWS, Layout, Row, find_layout
from occ_core.data.reading.lines import Lines
from occ_core.errors import OccError

BLOCK = 2**24
# Each block costs some time per column, so a wide table is read in larger ones.
COLUMNS_PER_BLOCK, MOST_BLOCKS = 1000, 2
# Arrow converts a piece column by column, which is quick only while the piece stays in cache.
PARSED_BYTES = 2**14  # per column
HEAD_CHARACTERS = 2**18
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
NOT_TEXT = "This is not a table that can be read. Use CSV, TSV, gzipped CSV, xlsx or Parquet."
UNKNOWN_ENCODING = f"{NOT_TEXT} If it is text, set its encoding."

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_BYTES))


@contextmanager
def open_delimited(file: IO[bytes], options: ReadOptions, limited: bool) -> Iterator[Cells]:
    size, sample = _survey(file, limited)
    encoding = options.encoding or _encoding_of(sample)
    try:
        options = replace(options, encoding=encoding)
        yield _cells(Lines(file, encoding), options, lambda: file.tell() / size)
    except UnicodeError as error:
        raise OccError(f"The text is not all {encoding}. Set its encoding.", "encoding") from error


def _cells(text: Lines, options: ReadOptions, share: Callable[[], float]) -> Cells:
    first = (options.skip_rows or 0) + 1
    head = _head(iter(text), first - 1)
    dialect = find_dialect(head, options.delimiter)
    layout = find_layout(dialect.rows(head, first), options, "line", dialect.may_omit_first_name)
    notes = list(layout.notes)

    def batches() -> Iterator[Batch]:
        line, pending = layout.start, "".join(head[layout.start - first :]).encode()
        size = BLOCK * min(1 + layout.fields // COLUMNS_PER_BLOCK, MOST_BLOCKS)
        while block := text.block(size, pending):
            parsed = _parse_regular(block, line, dialect, layout)
            parts, used = parsed or _parse_lines(block, text, line, dialect, layout, notes)
            yield from (replace(batch, share=share()) for batch in parts)
            line, pending = line + used, b""

    found = replace(layout.options, delimiter=dialect.delimiter, sheet=None)
    return Cells(layout.header, batches(), found, notes)


def _survey(file: IO[bytes], limited: bool) -> tuple[int, bytes]:
    """The unpacked size, and the first block that is more than plain ASCII."""
    size, sample = 0, b""
    while block := file.read(limits.MAX_LINE_BYTES):
        size += len(block)
        if limited:
            limits.check_bytes(size)
        is_full = len(block) == limits.MAX_LINE_BYTES
        if is_full and b"\n" not in block and b"\r" not in block:
            raise OccError(f"A line is over the limit of {len(block) // 2**20} MB. {NOT_TEXT}")
        if not sample and not block.isascii():
            end = len(block)
            while is_full and end > 2 and block[end - 1] >= 0x80:  # end on a whole character
                end -= 2
            sample = block[:end]
    file.seek(0)
    return size, sample


def _encoding_of(sample: bytes) -> str:
    # Mojibake can look tidier than the truth, so every fit is allowed and the strictest is taken.
    fits = charset_normalizer.from_bytes(
        sample, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    if not fits:
        raise OccError(UNKNOWN_ENCODING, "encoding")
    return min((fit.encoding for fit in fits), key=ENCODINGS.index).replace("_", "-")


def _head(text: Iterator[str], skip: int) -> list[str]:
    """The first lines, from which the dialect and the layout are found."""
    head, size = [], 0
    first = next(text, "").removeprefix("\ufeff")
    for line in islice(chain([first], text), skip, skip + HEAD_ROWS):
        head.append(line)
        size += len(line)
        if size > HEAD_CHARACTERS and len(head) > 5:
            break
    start = "".join(head)[:10_000]
    if sum(char < " " and char not in "\t\n\r" for char in start) > max(2, len(start) / 20):
        raise OccError(UNKNOWN_ENCODING, "encoding")
    return head


def _parse_regular(
    data: bytes, line: int, dialect: Dialect, layout: Layout
) -> tuple[list[Batch], int] | None:
    """The block's rows and its number of lines, if each line is one row of the usual width."""
    end = np.uint8(ord("\n" if b"\n" in data else "\r"))
    lines = int(np.count_nonzero(np.frombuffer(data, np.uint8)[:-1] == end)) + 1
    # An open quote shows as fewer rows than lines, except in the last line.
    last_line = data[-limits.MAX_LINE_BYTES :].rstrip().rpartition(end.tobytes())[2]
    if dialect.padded or last_line.count(b'"') % 2:
        return None
    names = [str(place) for place in range(layout.fields)]
    piece = min(max(PARSED_BYTES * layout.fields, 2**19), max(len(data), BLOCK) // 2 + 1)
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names, block_size=piece),
            arrow_csv.ParseOptions(delimiter=dialect.delimiter),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=not data.isascii(),
            ),
        )
    except pa.ArrowInvalid:
        return None
    width = len(layout.header)
    rows = line + (np.arange(lines) if len(table) == lines else _filled_lines(data, end))
    has_extra = any(extra.null_count < len(table) for extra in table.columns[width:])
    if len(table) != len(rows) or has_extra:
        return None
    batches = []
    for part in table.to_batches():
        batches.append(Batch(part.columns[:width], rows[: len(part)]))
        rows = rows[len(part) :]
    return batches, lines


def _filled_lines(data: bytes, end: np.uint8) -> Ints:
    """The lines that are not empty, counted from 0."""
    characters = np.frombuffer(data, np.uint8)
    first = characters[np.r_[True, characters[:-1] == end]]
    return np.flatnonzero((first != ord("\n")) & (first != ord("\r")))


def _parse_lines(
    block: bytes,
    rest: Iterable[str],
    line: int,
    dialect: Dialect,
    layout: Layout,
    notes: list[str],
) -> tuple[list[Batch], int]:
    """As above, for any block. A quoted value that is open at its end takes lines from `rest`."""
    lines = io.StringIO(block.decode(), newline="").readlines()
    kept: list[Row] = []
    for row in dialect.checked_rows(chain(lines, rest), line):
        if row.cells:
            kept.append(row)
        if row.end > row.line and not any("several lines" in note for note in notes):
            notes.append(f"A quoted value spans several lines, first on line {row.line:,}.")
        if row.end >= line + len(lines) - 1:
            break
    cells = [layout.fit(row, "line") for row in kept]
    return [Batch.of_rows(cells, [row.line for row in kept])], row.end - line + 1
