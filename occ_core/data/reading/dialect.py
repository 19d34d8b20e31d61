"""How the lines of a text file divide into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from occ_core.data.reading.layout import Row
from occ_core.data.reading.numbers import looks_like_number
from occ_core.errors import OccError

# Where two fit equally well, the earlier one is less likely to be part of a value.
DELIMITERS = ("\t", ";", "|", ",")


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    padded: bool = False  # spaces follow the delimiter, even before a quote
    may_omit_first_name: bool = False  # as R's write.table does, above the row names

    def rows(self, lines: Iterable[str], first: int = 1) -> Iterator[Row]:
        """The rows in `lines`, the first of which has the number `first`."""
        reader, line = self._reader(lines), first
        try:
            for cells in reader:
                yield Row(line, first + reader.line_num - 1, cells)
                line = first + reader.line_num
        except csv.Error as error:
            raise _open_quote(line) from error

    def checked_rows(self, lines: Iterable[str], first: int) -> Iterator[Row]:
        """As `rows`, but a stray quote is an error, where it would swallow the rows after it."""
        taken: list[str] = []

        def take() -> Iterator[str]:
            for line in lines:
                taken.append(line)
                yield line

        for row in self.rows(take(), first):
            if len(taken) > 1 or taken[0].count('"') % 2:
                try:
                    list(self._reader(taken, strict=True))
                except csv.Error as error:
                    raise _open_quote(row.line) from error
            yield row if taken[0].strip() else row._replace(cells=[])
            taken.clear()

    def _reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        return csv.reader(
            lines, delimiter=self.delimiter, skipinitialspace=self.padded, strict=strict
        )


def find_dialect(head: list[str], delimiter: str | None) -> Dialect:
    lines = [line for line in head if line.strip()]
    if not lines:
        raise OccError("The file is empty.")
    delimiter = delimiter or _find_delimiter(lines)
    padded = delimiter == " " or any(f'{delimiter} "' in line for line in lines)
    # Among commas, one value too many is more often an unquoted decimal comma than a row name.
    return Dialect(delimiter, padded, delimiter != "," or lines[-1].startswith('"'))


def _find_delimiter(lines: list[str]) -> str:
    if hint := re.fullmatch(r'"?sep=([,;|\t])"?\s*', lines[0]):
        return hint[1]
    numbers = list(takewhile(looks_like_number, reversed(lines)))
    above = lines[: len(lines) - len(numbers)]
    if above and "," in "".join(numbers) and not set(above[-1]) & set(DELIMITERS):
        return ";"  # a single column, whose commas are inside its numbers
    fits = {delimiter: _fit(lines, delimiter) for delimiter in DELIMITERS}
    best = max(fits, key=fits.__getitem__)
    if fits[best]:
        return best
    return " " if " " in lines[0].strip() and _fit(lines, " ") > 2 else ","


def _fit(lines: list[str], delimiter: str) -> float:
    """Rows of one width count most, with numbers in them; then a row of names of that width."""
    rows = [row.cells for row in Dialect(delimiter, padded=True).rows(lines)]
    cells = Counter[int]()
    for row in rows:
        cells[len(row)] += len(row)
    width, count = cells.most_common(1)[0]
    if width < 2:
        return 0.0
    usual = [row for row in rows if len(row) == width]
    has_numbers = [any(map(looks_like_number, row)) for row in usual[-10:]]
    # A comma beside digits may well be a decimal mark, so numbers say less for it.
    numbers = (1.0 if delimiter == "," else 1.2) * (sum(has_numbers) > len(has_numbers) / 3)
    names = 0.3 * (not all(any(map(looks_like_number, row)) for row in usual[:5]))
    return count / cells.total() + numbers + names


def _open_quote(line: int) -> OccError:
    return OccError(
        f"Line {line:,} opens a quote that is not closed where it should be. "
        'The file may be cut off, or a value may start with a stray ".'
    )
