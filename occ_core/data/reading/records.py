"""From the rows of a text file or a sheet to batches of columns. Arrow does the parsing."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from occ_core.arrays import Ints
from occ_core.data.limits import check_shape
from occ_core.data.options import ReadOptions
from occ_core.data.reading.cells import Batch, Cells
from occ_core.data.reading.footer import footer_length
from occ_core.data.reading.layout import Layout, Row, find_layout
from occ_core.data.reading.text import bytes_of, contains
from occ_core.data.wording import counted, quoted

# The next lines of a file, each a row of CSV or empty; and the share of the file read so far.
Block = tuple[list[str], float]

BLOCK_CHARACTERS = 2**23
# The layout is found from the first rows, and totals and footnotes among the last.
HEAD_ROWS, HEAD_CHARACTERS, TAIL_ROWS = 300, 2**18, 40
# Arrow converts a piece column by column, which is quick only while the piece stays in cache.
PIECE_BYTES_PER_COLUMN = 2**14


class Dialect(NamedTuple):
    delimiter: str = ","
    padded: bool = False  # spaces follow the delimiter, even before a quote

    def split(self, text: str) -> list[str]:
        return next(csv.reader([text], delimiter=self.delimiter, skipinitialspace=self.padded))

    def join(self, cells: list[str]) -> str:
        return csv.writer(SimpleNamespace(write=str), delimiter=self.delimiter).writerow(cells)


def head_of(lines: list[str]) -> list[str]:
    sizes = np.cumsum([len(line) for line in lines[:HEAD_ROWS]])
    return lines[: max(6, int(np.searchsorted(sizes, HEAD_CHARACTERS)))]


def cells_of(
    blocks: Iterator[Block],
    dialect: Dialect,
    options: ReadOptions,
    notes: list[str],
    streamed: bool,
) -> Cells:
    """Empty rows, totals and footnotes are left out, unless the rows are `streamed`."""
    (lines, share), first = next(blocks, ([], 1.0)), (options.skip_rows or 0) + 1
    head, unit = head_of(lines), "line" if options.delimiter else "row"
    rows = [Row(line, dialect.split(text)) for line, text in enumerate(head, first)]
    # R writes no name above its row names. Among commas, one value too many is more often an
    # unquoted decimal comma, unless the rows start with a quote as R's do.
    may_omit_first_name = dialect.delimiter != "," or any(text[:1] == '"' for text in head[-2:])
    layout = find_layout(rows, options, unit, may_omit_first_name, notes)
    width = len(layout.header)
    check_shape(0, width)
    # In a single column, "" is a gap and not an empty row.
    content = rf'[^\s"\x{{{ord(dialect.delimiter):x}}}]' if width > 1 else r"\S"

    def batches(lines: list[str], share: float) -> Iterator[Batch]:
        start, empty, footer = layout.start, 0, list[Row]()
        while True:
            following, text = next(blocks, None), pa.array(lines, pa.string())
            is_row, filled = contains(text, "[^ \r\n]"), np.flatnonzero(contains(text, content))
            # The last rows wait for the next block: they may be totals or footnotes.
            tail = filled[-TAIL_ROWS - (options.skip_footer or 0) :].tolist()
            cut = tail[0] if tail else 0
            if following is None:
                last = [Row(start + place, dialect.split(lines[place])) for place in tail]
                count = options.skip_footer
                kept = max(len(last) - (footer_length(last, layout) if count is None else count), 0)
                cut, footer, share = tail[kept - 1] + 1 if kept else 0, last[kept:], 1.0
                empty += int(is_row[cut:].sum()) - len(footer)
            taken = np.flatnonzero(is_row[:cut]) if streamed else filled[filled < cut]
            empty += int(is_row[:cut].sum()) - len(taken)
            if len(taken):
                yield from _parse(text.take(taken), start + taken, dialect, layout, share)
            if following is None:
                break
            lines, share, start = lines[cut:] + following[0], following[1], start + cut
        if empty:
            notes.append(f"Skipped {counted(empty, 'empty row')}.")
        if footer:
            notes.append(
                f"Skipped {counted(len(footer), unit)} of totals or notes below the table, from "
                f"{quoted(' '.join(footer[0].filled))} in {unit} {footer[0].line:,}."
            )
        if footer and streamed:
            text = pa.array([dialect.join((row.cells + [""] * width)[:width]) for row in footer])
            parts = _parse(text, np.array([row.line for row in footer]), dialect, layout, 1.0)
            yield from (part._replace(is_footer=True) for part in parts)

    rest = batches(lines[layout.start - first :], share)
    return Cells(layout.header, rest, layout.options, notes, unit)


def _parse(
    text: pa.Array, lines: Ints, dialect: Dialect, layout: Layout, share: float
) -> Iterator[Batch]:
    width, table = len(layout.header), None
    with suppress(pa.ArrowInvalid):
        table = None if dialect.padded else _table(bytes_of(text), dialect, layout.fields)
    if table is None or any(extra.null_count < len(table) for extra in table.columns[width:]):
        # Arrow takes rows of one width alone. Evening them out also finds a row that is at fault.
        rows = map(Row, lines.tolist(), map(dialect.split, text.to_pylist()))
        table = _table("".join(map(dialect.join, map(layout.fit, rows))).encode(), dialect, width)
    for part in table.to_batches():
        yield Batch(part.columns[:width], lines[: len(part)], share)
        lines = lines[len(part) :]


def _table(data: bytes, dialect: Dialect, width: int) -> pa.Table:
    names = [str(place) for place in range(width)]
    piece = max(PIECE_BYTES_PER_COLUMN * width, 2**21)
    return arrow_csv.read_csv(
        pa.BufferReader(data),
        arrow_csv.ReadOptions(column_names=names, block_size=piece),
        arrow_csv.ParseOptions(delimiter=dialect.delimiter, newlines_in_values=b'"' in data),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
