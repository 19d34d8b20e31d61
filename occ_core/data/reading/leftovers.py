"""Leaving out what spreadsheets leave in: rows of bare separators, and totals at the end."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from occ_core.arrays import Ints
from occ_core.data.reading.cells import Batch, Cells
from occ_core.data.reading.numbers import looks_like_number
from occ_core.data.reading.text import is_gap
from occ_core.data.wording import counted, quoted

TOTALS = {"total", "totals", "grand total", "sum", "summe", "gesamt"}


def without_leftovers(cells: Cells, keep_places: bool) -> Cells:
    """With `keep_places`, only the empty rows at the very end go."""
    if not cells.may_have_leftovers:
        return cells
    return replace(cells, batches=_data_rows(cells, keep_places))


def _data_rows(cells: Cells, keep_places: bool) -> Iterator[Batch]:
    # The latest batch with a filled row waits, with the empty ones after it: it may be the last.
    held: list[Batch] = []
    last_filled = skipped = 0
    for batch in cells.batches:
        filled = np.delete(np.arange(len(batch.lines)), _blank_rows(batch))
        if len(filled) < len(batch.lines) and not keep_places:
            skipped += len(batch.lines) - len(filled)
            batch = batch.take(filled)
        if len(filled):
            yield from held
            held, last_filled = [], int(batch.lines[filled[-1] if keep_places else -1])
        if len(batch.lines):
            held.append(batch)
    skipped += sum(int((batch.lines > last_filled).sum()) for batch in held)
    if skipped:
        cells.notes.append(f"Skipped {counted(skipped, 'empty row')}.")
    if not last_filled:
        return
    last = _up_to(held[0], last_filled)
    if not keep_places and (word := _totals_word(last)):
        cells.notes.append(
            f"Skipped {cells.line} {last_filled:,}, a row of totals ({quoted(word)})."
        )
        last = _up_to(last, last_filled - 1)
    if len(last.lines):
        yield last


def _up_to(batch: Batch, line: int) -> Batch:
    return batch if batch.lines[-1] <= line else batch.take(np.flatnonzero(batch.lines <= line))


def _blank_rows(batch: Batch) -> Ints:
    rows = np.arange(len(batch.lines))
    if len(batch.columns) == 1:
        return rows[:0]  # it was written as "", which is a gap and not an empty line
    for column in batch.columns:
        if not len(rows):
            break
        cells = column if len(rows) == len(column) else column.take(rows)
        blank = pc.or_(pc.utf8_is_space(cells), pc.equal(cells, "")).fill_null(True)
        rows = rows[np.asarray(blank)] if blank.true_count else rows[:0]
    return rows


def _totals_word(batch: Batch) -> str | None:
    """A last row of totals starts with a new word such as "Total", and goes on with numbers."""
    cells = [(cell, column) for column in batch.columns if (cell := column[-1].as_py())]
    if not cells or not all(looks_like_number(cell) or is_gap(cell) for cell, _ in cells[1:]):
        return None
    word, column = cells[0]
    is_new = pc.index(column, word).as_py() == len(column) - 1
    return word if is_new and word.strip(" :").casefold() in TOTALS else None
