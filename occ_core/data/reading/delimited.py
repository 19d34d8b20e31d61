"""CSV and its relatives. Python decodes the lines, and Arrow parses them."""

import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO

import charset_normalizer
import numpy as np
import pyarrow as pa
from pyarrow import csv

from occ_core.data import limits
from occ_core.data.options import ReadOptions
from occ_core.data.reading import records
from occ_core.data.reading.cells import Cells
from occ_core.data.reading.quotes import Rows, whole_rows
from occ_core.data.reading.separator import find_separator
from occ_core.data.reading.text import bytes_of
from occ_core.data.wording import quoted
from occ_core.errors import OccError

# The first that fits is taken: garbled text can look tidier than the truth. Latin-1 fits any byte.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
ASSUMED = ("cp1252", "latin-1")
NOT_TEXT = "This is not a table that can be read. Use CSV, TSV, xlsx, xls, ods or Parquet."
NOT_UNICODE = "The text is not Unicode"
# Arrow converts a piece column by column, which is quick only while the piece stays in cache.
PIECE_BYTES_PER_COLUMN = 2**14


def read_delimited(file: IO[bytes], options: ReadOptions, streamed: bool) -> Cells:
    size, sample = _measure(file, streamed)
    encoding, notes = (options.encoding, []) if options.encoding else _encoding_of(sample)
    lines = _lines(file, encoding, options.skip_rows or 0)
    first = next(lines, pa.array([], pa.string()))
    start = "".join(records.head_of(first).to_pylist())
    if len(re.findall(r"[\0-\x08\x0b\x0c\x0e-\x1f]", start)) > max(2, len(start) / 20):
        raise OccError(f"{NOT_TEXT} If it is text, set its encoding.", "encoding")
    delimiter, width = find_separator(start, options.delimiter)
    options = replace(options, encoding=encoding, delimiter=delimiter)
    is_padded = delimiter == " " or f'{delimiter} "' in start
    rows = whole_rows(chain([first], lines), width, is_padded, options, notes)
    blocks = (_parse(block, delimiter, width) for block in rows)
    # R writes no name above its row names. Among commas, one value too many is more often an
    # unquoted decimal comma, unless the rows start with a quote as R's do.
    has_row_names = delimiter != "," or any(line[:1] == '"' for line in start.splitlines()[-2:])
    return records.cells_of(
        blocks, options, notes, streamed, lambda: file.tell() / size, has_row_names
    )


def _measure(file: IO[bytes], streamed: bool) -> tuple[int, bytes]:
    """The unpacked size, and the first lines that are more than plain ASCII."""
    size, sample = 0, b""
    while block := file.read(limits.MAX_LINE_BYTES):
        if len(block) == limits.MAX_LINE_BYTES and not re.search(b"[\r\n]", block):
            raise OccError(f"A line is over the limit of {len(block) // 2**20} MB. {NOT_TEXT}")
        block += file.readline(limits.MAX_LINE_BYTES)
        size += len(block)
        if not streamed:
            limits.check_bytes(size)
        if not sample and not block.isascii():
            sample = block + b"\n" * (len(block) % 2)  # UTF-16 comes in pairs of bytes
    file.seek(0)
    return size, sample


def _encoding_of(sample: bytes) -> tuple[str, list[str]]:
    """The encoding, and a note if it is only assumed: no detector tells the older ones apart."""
    fits = charset_normalizer.from_bytes(
        sample, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    encoding = next(e for e in ENCODINGS if any(e in fit.could_be_from_charset for fit in fits))
    if (encoding := encoding.replace("_", "-")) not in ASSUMED:
        return "utf-8-sig" if sample.startswith(BOM_UTF8) else encoding, []
    words = re.findall(rb"[\w\x80-\xff]+", sample)
    word = max(islice((word for word in words if not word.isascii()), 20), key=len)
    return encoding, [
        f"{NOT_UNICODE}, so its encoding is assumed to be Western ({encoding}). "
        f"If {quoted(word.decode(encoding))} looks wrong, set the encoding."
    ]


def _lines(file: IO[bytes], encoding: str, skip: int) -> Iterator[pa.Array]:
    """The file's lines, many at a time."""
    text = io.TextIOWrapper(file, encoding, newline="")
    try:
        lines = chain([text.readline().removeprefix("\ufeff")], text)
        start = "".join(islice(lines, skip, skip + 6))
        # Each block costs some time per column, so a wide table is read in larger ones.
        size = records.BLOCK_CHARACTERS * min(1 + len(start) // 2**15, 8)
        while block := (start + text.read(size) + text.readline()).encode():
            ends = np.cumsum([0, *map(len, block.splitlines(keepends=True))], dtype=np.int32)
            yield pa.StringArray.from_buffers(len(ends) - 1, *map(pa.py_buffer, (ends, block)))
            start = ""
    except UnicodeError as error:
        raise OccError(f"The text is not all {encoding}. Set its encoding.", "encoding") from error
    text.detach()  # or it would close the file


def _parse(rows: Rows, delimiter: str, width: int) -> pa.Table:
    """Arrow takes rows of one width alone. If it meets others, all are padded to the longest."""
    table, others = _read(bytes_of(rows.text), delimiter, width, rows.may_span)
    lengths = np.full(len(rows.text), width)
    if others:
        texts = [row.rstrip("\r\n") for row in rows.text.to_pylist()]
        lengths = np.array([others.get(text, width) for text in texts])
        limits.check_shape(len(rows.text), width := int(lengths.max()))
        padded = (text + delimiter * (width - n) for text, n in zip(texts, lengths, strict=True))
        table, _ = _read("\n".join(padded).encode(), delimiter, width, rows.may_span)
    return records.block_of(table.columns, rows.lines, lengths)


def _read(data: bytes, mark: str, width: int, may_span: bool) -> tuple[pa.Table, dict[str, int]]:
    """The rows of this width, as text; and the width of each other row."""
    limits.check_shape(0, width)
    names, others = [str(place) for place in range(width)], {}

    def set_aside(row: csv.InvalidRow) -> str:
        others[row.text] = row.actual_columns
        return "skip"

    piece = max(PIECE_BYTES_PER_COLUMN * width, 2**21)
    table = csv.read_csv(
        pa.BufferReader(b"\n" + data),  # Arrow would drop a byte-order mark that came first
        csv.ReadOptions(column_names=names, block_size=piece),
        csv.ParseOptions(
            delimiter=mark, newlines_in_values=may_span, invalid_row_handler=set_aside
        ),
        csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    return table, others
