"""Telling totals and footnotes from rows of data."""

import re

import numpy as np
import pyarrow as pa

from occ_core.arrays import Bools
from occ_core.data.reading.layout import Layout, Row, is_value
from occ_core.data.reading.numbers import parse_numbers, usual_mark
from occ_core.data.reading.text import bytes_of, contains, is_gap, value_text

_AROUND = r"(?:(?:grand|sub|overall|column|all)\W*)?(?:{})s?(?: (?:all|value|général|\(.*\)))?\W*"
SUMMARY = re.compile(
    _AROUND.format(
        "total|totaal|totale|sum|summe|somme|suma|gesamt|gesamtergebnis|итого|合计|合計|mean|average"
        r"|avg|median|mittelwert|moyenne|promedio|std\W*dev|standard (?:deviation|error)|variance"
    ),
    re.I,
)
# These could name a person, a state or a plot, so they need more evidence.
SHORT_SUMMARY = re.compile(_AROUND.format("min|max|minimum|maximum|sd|std|se|cv|n|count"), re.I)
NOTE = re.compile(r"[*#†‡©(`¹²³]|\w[).] |[^:=]+(:(\s|$)|=)|(\S+\s+){3}")
TOTAL = r"(?i)tota+l|summe|ergebnis|итог|[合小][计計]"
# Only the first columns are searched for a subtotal's name and for its sums.
NAME_COLUMNS, SUMMED_COLUMNS = 2, 12


def footer_length(rows: list[Row], layout: Layout) -> int:
    """How many of the table's last `rows` are no data."""
    start, width = len(rows), len(layout.header)
    for place in reversed(range(len(rows))):
        row, above = rows[place], rows[:place]
        first, *others = row.filled or [""]
        column = row.cells.index(first) if first else 0
        recurs = any(other.cells[column : column + 1] == [first] for other in above)
        if not above or is_value(first) or recurs:
            break
        has_numbers = bool(others) and all(is_value(cell) or is_gap(cell) for cell in others)
        # A word where the data has numbers, or a row below an empty one.
        stands_out = column in layout.typed or row.line > above[-1].line + 1
        is_short = len(others) <= (1 if width > 3 else 0)
        is_prose = all(cell.startswith(" ") for cell in others)  # a sentence, split at its commas
        if has_numbers and SUMMARY.fullmatch(first.strip()):
            start = place
        elif has_numbers and SHORT_SUMMARY.fullmatch(first.strip()):
            start = place if stands_out else start
        elif width > 1 and (is_short or (is_prose and not has_numbers)):
            is_note = NOTE.match(first) or (stands_out and not has_numbers)
            start = place if is_note else start
        else:
            break
    return len(rows) - start


def is_subtotal(columns: list[pa.ChunkedArray], delimiter: str | None) -> Bools:
    """The rows that are called a total, and that sum up the rows since the last such row."""
    found, names = np.zeros(len(columns[0]), bool), columns[:NAME_COLUMNS]
    joined = pa.array([bytes_of(chunk) for column in names for chunk in column.chunks], pa.string())
    if not contains(joined, TOTAL).any():
        return found
    rows = np.flatnonzero(np.any([contains(column, TOTAL) for column in names], axis=0))
    texts = [value_text(column.combine_chunks()) for column in columns[:SUMMED_COLUMNS]]
    decimal, starts = usual_mark(texts, delimiter), np.r_[0, rows + 1][:-1]
    numbers = np.column_stack([parse_numbers(text, decimal) for text in texts])
    with np.errstate(all="ignore"):
        running = np.nancumsum(np.vstack([np.zeros(len(texts)), numbers]), axis=0)
        is_sum = np.isclose(running[rows] - running[starts], numbers[rows], rtol=1e-7, atol=0)
    found[rows] = (is_sum & ~np.isin(numbers[rows], [0, 1])).any(axis=1) & (rows > starts + 1)
    # Where "N total" or "subtotal resection" is a category, a few rows add up by chance.
    return found & (found.sum() >= len(rows) / 2)
