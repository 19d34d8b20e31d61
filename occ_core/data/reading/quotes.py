"""Telling a quoted value of several lines from a stray quote, which swallows the rows after it."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from occ_core.data import limits
from occ_core.data.options import ReadOptions
from occ_core.data.reading.records import Block, Dialect
from occ_core.data.reading.text import bytes_of, contains, matches
from occ_core.errors import OccError


def whole_rows(
    blocks: Iterator[Block], dialect: Dialect, usual: int, options: ReadOptions, notes: list[str]
) -> Iterator[Block]:
    """With each row on its first line, and stray quotes escaped. Rows have `usual` separators."""
    mark, pad = rf"\x{{{ord(dialect.delimiter):x}}}", " " if dialect.padded else ""
    value = rf'{pad and " *"}(?:"(?:[^"]|"")*" *|[^"{mark}{pad}][^{mark}]*)?'
    well_quoted = rf"{value}(?:{mark}{value})*[\r\n]*"
    first, found = (options.skip_rows or 0) + 1, set[str]()

    def is_row(line: str) -> bool:
        return line.count(dialect.delimiter) == usual > 0

    def line_at(lines: list[str], place: int) -> str:
        if place == len(lines):
            lines += next(blocks, ([], 1.0))[0]
        return lines[place] if place < len(lines) else ""

    def mend(lines: list[str], place: int) -> str | None:
        line, end = lines[place], place + 1
        is_stray = options.quotes is False
        if options.quotes is None and dialect.delimiter == "\t" and is_row(line):
            # Values hold no tabs, so two whole rows cannot be one row with a line break.
            is_stray = is_row(line_at(lines, end)) or not line_at(lines, end)
        if is_stray:
            lines[place] = dialect.join(line.rstrip("\r\n").split(dialect.delimiter))
            return "Quotes are read as part of the text"
        count, size = line.count('"'), 0
        if not count % 2:  # as in: "Old Mill" farm
            lines[place] = dialect.join(dialect.split(line))
            return None
        while count % 2 and size < limits.MAX_LINE_BYTES and (more := line_at(lines, end)):
            count, size, end = count + more.count('"'), size + len(more), end + 1
        swallows = line.count(dialect.delimiter) >= usual and any(
            map(is_row, lines[place + 1 : end])
        )
        if count % 2 or (swallows and options.quotes is None):
            raise _open_quote(first + place)
        lines[place:end] = ["".join(lines[place:end])] + [""] * (end - place - 1)
        return "A quoted value spans several lines"

    for lines, share in blocks:
        checked = 0
        while checked < len(lines):  # mending the last row may add the next block
            text, start, checked = pa.array(lines[checked:], pa.string()), checked, len(lines)
            if b'"' not in bytes_of(text):
                break
            odd = contains(text, '"') if options.quotes is False else ~matches(text, well_quoted)
            places = (start + np.flatnonzero(odd)).tolist()
            for place in places:
                if lines[place] and (note := mend(lines, place)) and note not in found:
                    found.add(note)
                    notes.append(f"{note}, first on line {first + place:,}.")
            mended = matches(pa.array([lines[place] for place in places], pa.string()), well_quoted)
            if not mended.all():
                raise _open_quote(first + places[mended.argmin()])
        yield lines, share
        first += len(lines)


def _open_quote(line: int) -> OccError:
    return OccError(
        f"Line {line:,} opens a quote that is not closed on that line, and would swallow any rows "
        'after it. The file may be cut off, or a value may start with a stray ". '
        "Say whether quotes enclose values or are part of the text.",
        "quotes",
    )
