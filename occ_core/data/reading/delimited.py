"""CSV and its relatives: finding the encoding and the separator."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, takewhile
from statistics import mode
from typing import IO

import charset_normalizer
import numpy as np
import pyarrow as pa

from occ_core.data import limits
from occ_core.data.options import ReadOptions
from occ_core.data.reading import records
from occ_core.data.reading.cells import Cells
from occ_core.data.reading.numbers import looks_like_number
from occ_core.data.reading.quotes import whole_rows
from occ_core.data.wording import quoted
from occ_core.errors import OccError

# The first that fits is taken: garbled text can look tidier than the truth. Latin-1 fits any byte.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
ASSUMED = ("cp1252", "latin-1")
# Where two fit equally well, the earlier one is less likely to be part of a value.
DELIMITERS = ("\t", ";", "|", ",")
NOT_TEXT = "This is not a table that can be read. Use CSV, TSV, xlsx, xls, ods or Parquet."
NOT_UNICODE = "The text is not Unicode"

csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.MAX_LINE_BYTES))


def read_delimited(file: IO[bytes], options: ReadOptions, streamed: bool) -> Cells:
    size, sample = _measure(file, streamed)
    encoding, notes = (options.encoding, []) if options.encoding else _encoding_of(sample)
    blocks = _blocks(file, encoding, options.skip_rows or 0)
    first = next(blocks, pa.array([], pa.string()))
    head = [line for line in records.head_of(first) if line.strip()] or [""]
    start = "".join(head)
    if len(re.findall(r"[\0-\x08\x0b\x0c\x0e-\x1f]", start)) > max(2, len(start) / 20):
        raise OccError(f"{NOT_TEXT} If it is text, set its encoding.", "encoding")
    delimiter = options.delimiter or _find_delimiter(head)
    dialect = records.Dialect(delimiter, delimiter == " " or f'{delimiter} "' in start)
    usual = _split(head, delimiter)[1] - 1
    options = replace(options, encoding=encoding, delimiter=delimiter)
    rows = whole_rows(chain([first], blocks), dialect, usual, options, notes)
    return records.cells_of(rows, dialect, options, notes, streamed, lambda: file.tell() / size)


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
    if encoding.startswith("utf"):
        return "utf-8-sig" if sample[:3] == b"\xef\xbb\xbf" else encoding.replace("_", "-"), []
    words = re.findall(rb"[\w\x80-\xff]+", sample)
    word = max(islice((word for word in words if not word.isascii()), 20), key=len)
    encoding = encoding.replace("_", "-")
    return encoding, [
        f"{NOT_UNICODE}, so its encoding is assumed to be Western ({encoding}). "
        f"If {quoted(word.decode(encoding))} looks wrong, set the encoding."
    ]


def _blocks(file: IO[bytes], encoding: str, skip: int) -> Iterator[pa.Array]:
    """The file's lines, many at a time."""
    text = io.TextIOWrapper(file, encoding, newline="")
    try:
        lines = islice(chain([text.readline().removeprefix("\ufeff")], text), skip, None)
        start = "".join(islice(lines, 6))
        # Each block costs some time per column, so a wide table is read in larger ones.
        size = records.BLOCK_CHARACTERS * min(1 + len(start) // 2**15, 8)
        while data := (start + text.read(size) + text.readline()).encode():
            codes, start = np.frombuffer(data, np.uint8), ""
            is_end = codes[:-1] == ord("\n")
            if b"\r" in data:
                is_end |= (codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))
            offsets = np.r_[0, np.flatnonzero(is_end) + 1, len(data)].astype(np.int32)
            yield pa.StringArray.from_buffers(len(offsets) - 1, *map(pa.py_buffer, (offsets, data)))
    except UnicodeError as error:
        raise OccError(f"The text is not all {encoding}. Set its encoding.", "encoding") from error
    text.detach()  # or it would close the file


def _find_delimiter(lines: list[str]) -> str:
    if hint := re.fullmatch(r'"?sep=([,;|\t])"?\s*', lines[0]):
        return hint[1]
    numbers = list(takewhile(looks_like_number, reversed(lines)))
    above = lines[: len(lines) - len(numbers)]
    if above and "," in "".join(numbers) and not set(above[-1]) & set(DELIMITERS):
        return ";"  # a single column, whose commas are inside its numbers
    fits = {delimiter: _fit(lines, delimiter) for delimiter in DELIMITERS}
    if any(fits.values()):
        return max(fits, key=fits.__getitem__)
    return " " if " " in lines[0].strip() and _fit(lines, " ") > 2 else ","


def _split(lines: list[str], delimiter: str) -> tuple[list[list[str]], int]:
    """The rows, and the width of those that hold most of the cells."""
    rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    return rows, mode([len(row) for row in rows for _ in row] or [0])


def _fit(lines: list[str], delimiter: str) -> float:
    """Rows of one width count most, with numbers in them; then a row of names of that width."""
    rows, width = _split(lines, delimiter)
    if width < 2:
        return 0.0
    usual = [row for row in rows if len(row) == width]
    has_numbers = [any(map(looks_like_number, row)) for row in usual[-10:]]
    # A comma beside digits may well be a decimal mark, so numbers say less for it.
    numbers = (1.0 if delimiter == "," else 1.2) * (sum(has_numbers) > len(has_numbers) / 3)
    names = 0.3 * (not all(any(map(looks_like_number, row)) for row in usual[:5]))
    return width * len(usual) / sum(map(len, rows)) + numbers + names
