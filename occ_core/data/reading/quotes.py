"""Telling a quoted value of several lines from a stray quote, which swallows the rows after it."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from occ_core.data.limits import MAX_LINE_BYTES
from occ_core.data.options import ReadOptions
from occ_core.data.reading.records import Dialect
from occ_core.data.reading.text import bytes_of, contains, matches
from occ_core.errors import OccError


def whole_rows(
    blocks: Iterator[pa.Array], dialect: Dialect, usual: int, options: ReadOptions, notes: list[str]
) -> Iterator[pa.Array]:
    """With each row on its first line, and stray quotes escaped. Rows have `usual` separators."""
    mark, first, found = dialect.delimiter, (options.skip_rows or 0) + 1, dict[str, int]()
    escaped, pad = rf"\x{{{ord(mark):x}}}", " " if dialect.padded else ""
    value = rf'{pad and " *"}(?:"(?:[^"]|"")*" *|[^"{escaped}{pad}][^{escaped}]*)?'
    well_quoted = rf"{value}(?:{escaped}{value})*[\r\n]*"

    def odd_lines(text: pa.Array) -> list[int]:
        odd = contains(text, '"') if options.quotes is False else ~matches(text, well_quoted)
        return np.flatnonzero(odd).tolist()

    def line_at(place: int) -> str:
        if place == len(lines) and (more := next(blocks, None)) is not None:
            places.extend(place + odd for odd in odd_lines(more))
            lines.extend(more.to_pylist())
        return lines[place] if place < len(lines) else ""

    def mend(place: int) -> None:
        line, end, size = lines[place], place + 1, 0
        # Values hold no tabs, so two whole rows of them cannot be one row with a line break.
        is_stray = all(not row or row.count("\t") == usual > 0 for row in (line, line_at(end)))
        if options.quotes is False or (options.quotes is None and mark == "\t" and is_stray):
            lines[place] = dialect.join(line.rstrip("\r\n").split(mark))
            found.setdefault("Quotes are read as part of the text", first + place)
        elif not (count := line.count('"')) % 2:  # as in: "Old Mill" farm
            lines[place] = dialect.join(dialect.split(line))
        else:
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
            if not (is_mended := matches(text, well_quoted)).all():
                raise _open_quote(first + int(is_mended.argmin()))
        yield text
        first += len(text)
    notes.extend(f"{note}, first on line {line:,}." for note, line in found.items())


def _open_quote(line: int) -> OccError:
    return OccError(
        f"Line {line:,} opens a quote that is not closed on that line, and would swallow any rows "
        'after it. The file may be cut off, or a value may start with a stray ". '
        "Say whether quotes enclose values or are part of the text.",
        "quotes",
    )
