"""Guessing what separates the values in the first lines of a text file."""

import re
from itertools import takewhile
from statistics import mode

from occ_core.data.limits import check_shape
from occ_core.data.reading.numbers import looks_like_number

# Where two fit equally well, the earlier one is less likely to be part of a value.
DELIMITERS = ("\t", ";", "|", ",")
_QUOTED = re.compile(r'(?<![^\s;|,])"((?:[^"]|"")*+)"(?![^\s;|,])')


def find_separator(text: str, given: str | None) -> tuple[str, int]:
    """The separator, and the usual number of values in a row."""
    if hint := re.match(r'\s*"?sep=([,;|\t])"?\s', text):
        given = given or hint[1]
    # What stands between quotes separates nothing.
    text = _QUOTED.sub(lambda found: "0" if looks_like_number(found[1]) else "text", text)
    lines = [line for line in re.split("[\r\n]", text) if line.strip()] or [""]
    delimiter = given or _best(lines)
    check_shape(0, _split([line.rstrip(delimiter) for line in lines], delimiter)[1])
    return delimiter, _split(lines, delimiter)[1]


def _best(lines: list[str]) -> str:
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
    rows = [line.split(None if delimiter == " " else delimiter) for line in lines]
    return rows, mode([len(row) for row in rows for _ in row] or [1])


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
