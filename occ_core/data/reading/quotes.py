"""Telling a quoted value of several lines from a stray quote, which swallows the rows after it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from occ_core.arrays import Ints
from occ_core.data.limits import MAX_LINE_BYTES
from occ_core.data.options import ReadOptions
from occ_core.data.reading.text import bytes_of, contains, matches
from occ_core.errors import OccError

_QUOTED = '"(?:[^"]|"")*"'


class Rows(NamedTuple):
    text: pa.Array
    lines: Ints  # on which each row starts
    may_span: bool  # whether a value may hold a line break; allowing for that is slower


def whole_rows(
    blocks: Iterator[pa.Array], width: int, is_padded: bool, options: ReadOptions, notes: list[str]
) -> Iterator[Rows]:
    """From blocks of lines to rows of standard CSV.

    Most rows have `width` values. In a file that `is_padded`, spaces follow the separator.
    """
    mark, first, found = str(options.delimiter), (options.skip_rows or 0) + 1, dict[str, int]()
    escaped, pad, usual = rf"\x{{{ord(mark):x}}}", " " if is_padded else "", width - 1
    # Patterns for a line whose quotes enclose whole values, and for one that leaves none open.
    unquoted = rf'[^"\r\n{escaped}{pad}][^\r\n{escaped}]*'
    value = rf"{pad and ' *'}(?:{_QUOTED} *|{unquoted})?"
    partly_quoted = rf'{value}|{pad and " *"}"[^"\r\n]*" *{unquoted}'  # as in: "Old Mill" farm
    well_quoted, closed = (rf"(?:{v})(?:{escaped}(?:{v}))*[\r\n]*" for v in (value, partly_quoted))

    def odd_lines(text: pa.Array) -> list[int]:
        odd = contains(text, '"') if options.quotes is False else ~matches(text, well_quoted)
        return np.flatnonzero(odd).tolist()

    def line_at(place: int) -> str:
        """Reads on if the line is in the next block."""
        if place == len(lines) and (more := next(blocks, None)) is not None:
            places.extend(place + odd for odd in odd_lines(more))
            lines.extend(more.to_pylist())
        return lines[place] if place < len(lines) else ""

    def mend(place: int) -> None:
        line, end, size = lines[place], place + 1, 0
        # Values hold no tabs, so two whole rows of them cannot be one row with a line break.
        is_stray = all(not row or row.count("\t") == usual > 0 for row in (line, line_at(end)))
        if options.quotes is False or (options.quotes is None and mark == "\t" and is_stray):
            values = line.rstrip("\r\n").replace('"', '""').split(mark)
            lines[place] = mark.join(f'"{value}"' for value in values) + "\n"
            found.setdefault("Quotes are read as part of the text", first + place)
        elif (count := line.count('"')) % 2:
            while count % 2 and size < MAX_LINE_BYTES and (more := line_at(end)):
                count, size, end = count + more.count('"'), size + len(more), end + 1
            swallows = any(0 < usual == row.count(mark) for row in lines[place + 1 : end])
            if swallows and line.count(mark) >= usual and options.quotes is None:
                raise _open_quote(first + place)
            lines[place:end] = ["".join(lines[place:end])] + [""] * (end - place - 1)
            found.setdefault("A quoted value spans several lines", first + place)

    for text in blocks:
        if b'"' in bytes_of(text) and (places := odd_lines(text)):
            lines = text.to_pylist()
            for place in filter(lines.__getitem__, places):
                mend(place)
            text = pa.array(lines, pa.string())
            if not (is_closed := matches(text, closed)).all():
                raise _open_quote(first + int(is_closed.argmin()))
        if is_padded:
            text = pc.replace_substring_regex(text, f"(?:^ +|({escaped}) *|^)({_QUOTED})?", r"\1\2")
        filled = np.flatnonzero(contains(text, "[^ \r\n]"))
        rows = text if len(filled) == len(text) else text.take(filled)
        yield Rows(rows, first + filled, bool(found))
        first += len(text)
    notes.extend(f"{note}, first on line {line:,}." for note, line in found.items())


def _open_quote(line: int) -> OccError:
    return OccError(
        f"Line {line:,} opens a quote that is not closed on that line, and would swallow any rows "
        'after it. The file may be cut off, or a value may start with a stray ". '
        "Say whether quotes enclose values or are part of the text.",
        "quotes",
    )
