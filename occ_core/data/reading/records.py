"""From the rows of a text file or a sheet to batches of columns. Arrow does the parsing."""

import csv
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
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
from occ_core.data.reading.layout import Layout, Row
from occ_core.data.reading.text import bytes_of, contains
from occ_core.data.wording import counted, quoted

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


def head_of(text: pa.Array) -> list[str]:
    lines = text[:HEAD_ROWS].to_pylist()
    return lines[: max(6, int((np.cumsum(list(map(len, lines))) < HEAD_CHARACTERS).sum()))]


def cells_of(
    blocks: Iterator[pa.Array],
    dialect: Dialect,
    options: ReadOptions,
    notes: list[str],
    streamed: bool,
    share: Callable[[], float],
) -> Cells:
    """From `blocks` of lines, each a row of CSV or empty. `share` tells how much has been read.

    Empty rows, totals and footnotes are left out, unless the rows are `streamed`.
    """
    text, first = next(blocks, pa.array([], pa.string())), (options.skip_rows or 0) + 1
    head = head_of(text)
    # R writes no name above its row names. Among commas, one value too many is more often an
    # unquoted decimal comma, unless the rows start with a quote as R's do.
    has_row_names = dialect.delimiter != "," or any(line[:1] == '"' for line in head[-2:])
    rows = [Row(number, dialect.split(line)) for number, line in enumerate(head, first)]
    layout = Layout(rows, options, has_row_names)
    notes += layout.notes
    check_shape(0, width := len(layout.header))
    # In a single column, "" is a gap and not an empty row.
    content = rf'[^\s"\x{{{ord(dialect.delimiter):x}}}]' if width > 1 else r"\S"

    def batches(text: pa.Array, start: int) -> Iterator[Batch]:
        empty, footer, count = 0, list[Row](), options.skip_footer
        for following in chain(blocks, [None]):
            is_filled = contains(text, content)
            is_empty_row = ~is_filled
            is_empty_row[~is_filled] = contains(text.filter(~is_filled), "[^ \r\n]")
            # The last rows wait for the next block: they may be totals or footnotes.
            tail = np.flatnonzero(is_filled)[-TAIL_ROWS - (count or 0) :].tolist()
            cut, done = tail[0] if tail else 0, 1.0 if following is None else min(share(), 1.0)
            if following is None:
                last = [Row(start + place, dialect.split(text[place].as_py())) for place in tail]
                kept = max(len(last) - (footer_length(last, layout) if count is None else count), 0)
                cut, footer = tail[kept - 1] + 1 if kept else 0, last[kept:]
                empty += is_empty_row[cut:].sum()
            empty += 0 if streamed else is_empty_row[:cut].sum()
            if len(taken := np.flatnonzero((is_filled | is_empty_row & streamed)[:cut])):
                part = text[:cut] if len(taken) == cut else text.take(taken)
                yield from _parse(part, start + taken, dialect, layout, done)
            if following is not None:
                text, start = pa.concat_arrays([text[cut:], following]), start + cut
        if empty:
            notes.append(f"Skipped {counted(empty, 'empty row')}.")
        if footer:
            notes.append(
                f"Skipped {counted(len(footer), layout.unit)} of totals or notes below the table, "
                f"from {quoted(' '.join(footer[0].filled))} in {layout.unit} {footer[0].line:,}."
            )
        if footer and streamed:
            text = pa.array([dialect.join((row.cells + [""] * width)[:width]) for row in footer])
            parts = _parse(text, np.array([row.line for row in footer]), dialect, layout, 1.0)
            yield from (part._replace(is_footer=True) for part in parts)

    rest = batches(text[layout.start - first :], layout.start)
    return Cells(layout.header, rest, layout.options, notes, layout.unit)


def _parse(
    text: pa.Array, lines: Ints, dialect: Dialect, layout: Layout, share: float
) -> Iterator[Batch]:
    width, fields, table = len(layout.header), max(layout.fields, len(layout.header)), None
    with suppress(pa.ArrowInvalid):
        table = None if dialect.padded else _table(bytes_of(text), dialect, fields)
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
