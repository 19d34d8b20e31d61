"""From the rows of a text file or a sheet to the table among them, in batches of columns."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa

from occ_core.arrays import Bools, Ints
from occ_core.data.options import ReadOptions
from occ_core.data.reading.cells import Batch, Cells
from occ_core.data.reading.footer import footer_length, is_subtotal
from occ_core.data.reading.layout import Layout, Row
from occ_core.data.reading.text import contains
from occ_core.data.wording import counted, quoted

BLOCK_CHARACTERS = 2**23
# The layout is found from the first rows, and totals and footnotes among the last.
HEAD_ROWS, HEAD_BYTES, TAIL_ROWS = 300, 2**18, 40


def block_of(columns: Sequence[pa.Array], lines: Ints, lengths: Ints) -> pa.Table:
    """Rows of text, after each one's line in the file and its own number of cells."""
    names = ["line", "length", *map(str, range(len(columns)))]
    return pa.table([lines, lengths, *columns], names)


def head_of(block: pa.Table | pa.Array) -> pa.Table | pa.Array:
    return block[: min(HEAD_ROWS, max(6, HEAD_BYTES * len(block) // (block.nbytes + 1)))]


def cells_of(
    blocks: Iterator[pa.Table],
    options: ReadOptions,
    notes: list[str],
    streamed: bool,
    share: Callable[[], float],
    has_row_names: bool = False,
) -> Cells:
    """Empty rows, totals and footnotes are left out, unless the rows are `streamed`.

    `share` tells how much of the file has been read.
    """
    first = next(blocks, block_of([], np.zeros(0, int), np.zeros(0, int)))
    layout = Layout(_rows(head_of(first)), options, has_row_names)
    notes += layout.notes
    width, count = len(layout.header), options.skip_footer

    def batches(block: pa.Table) -> Iterator[Batch]:
        empty, subtotals, footer = 0, list[int](), list[Row]()
        for following in chain(blocks, [None]):
            # In a single column, "" is a gap and not an empty row.
            is_filled = _is_filled(block, 0) | (width == 1)
            is_total = is_subtotal(block.columns[2:], options.delimiter) & (count != 0)
            # The last rows wait for the next block: they may be totals or footnotes.
            tail = np.flatnonzero(is_filled)[-TAIL_ROWS - (count or 0) :]
            end, done = tail[0] if len(tail) else 0, min(share(), 1.0)
            if following is None:
                last = _rows(block.take(tail))
                kept = max(len(last) - (footer_length(last, layout) if count is None else count), 0)
                end, done, footer = tail[kept - 1] + 1 if kept else 0, 1.0, last[kept:]
            rows, block = block[:end], block[end:]
            is_filled, is_total = is_filled[:end], is_total[:end]
            _check_lengths(rows, is_filled & ~is_total, layout)
            subtotals += rows["line"].filter(is_total).to_pylist()
            if not streamed and not (is_data := is_filled & ~is_total).all():
                empty += int((~is_filled).sum())
                rows, is_total = rows.filter(is_data), is_total[is_data]
            yield from _batches(rows, is_total, width, done)
            if following is not None:
                block = pa.concat_tables([block, following], promote_options="default")
        if footer and streamed:
            rows = block.filter(np.isin(block["line"], [row.line for row in footer]))
            yield from _batches(rows, np.ones(len(rows), bool), width, 1.0)
        notes.extend(_skipped(empty + len(block) - len(footer), subtotals, footer, layout))

    start = np.searchsorted(first["line"], layout.start)
    return Cells(layout.header, batches(first[start:]), layout.options, notes, layout.unit)


def _rows(block: pa.Table) -> list[Row]:
    rows = zip(*block.to_pydict().values(), strict=True)
    return [Row(line, [cell or "" for cell in cells[:length]]) for line, length, *cells in rows]


def _is_filled(block: pa.Table, start: int) -> Bools:
    """Whether each row has any text from the column `start` on."""
    is_filled = np.zeros(len(block), bool)
    for column in block.columns[2 + start :]:
        if not is_filled.all():
            is_filled[~is_filled] = contains(column.filter(~is_filled), r"\S")
    return is_filled


def _check_lengths(block: pa.Table, is_data: Bools, layout: Layout) -> None:
    width = len(layout.header)
    is_ragged = is_data & ((block["length"].to_numpy() < width) | _is_filled(block, width))
    if is_ragged.any():
        raise layout.ragged(_rows(block.slice(is_ragged.argmax(), 1))[0])


def _batches(block: pa.Table, is_total: Bools, width: int, share: float) -> Iterator[Batch]:
    """Totals are in batches of their own, so that they can be passed on without a score."""
    for start, end in pairwise([0, *np.flatnonzero(np.diff(is_total)) + 1, len(block)]):
        for part in filter(len, block[start:end].to_batches()):
            lines, _, *columns = part.columns
            yield Batch(columns[:width], lines.to_numpy(), share, bool(is_total[start]))


def _skipped(empty: int, subtotals: list[int], footer: list[Row], layout: Layout) -> Iterator[str]:
    unit = layout.unit
    if empty:
        yield f"Skipped {counted(empty, 'empty row')}."
    if subtotals:
        yield f"Skipped {counted(len(subtotals), 'subtotal')}, first in {unit} {subtotals[0]:,}."
    if footer:
        yield (
            f"Skipped {counted(len(footer), unit)} of totals or notes below the table, "
            f"from {quoted(' '.join(footer[0].filled))} in {unit} {footer[0].line:,}."
        )
