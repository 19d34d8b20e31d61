"""How a file is read."""

from dataclasses import dataclass
from typing import Self

from occ_core.arrays import State
from occ_core.data.wording import quoted
from occ_core.errors import OccError

DELIMITER_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}


@dataclass(frozen=True)
class ReadOptions:
    """A field that is None is detected."""

    encoding: str | None = None
    delimiter: str | None = None  # one character, or one of `DELIMITER_NAMES`
    decimal: str | None = None  # "." or ","; the other one may separate thousands
    skip_rows: int | None = None  # lines above the table
    header: bool | None = None
    sheet: str | None = None  # of a workbook; or one of the tables in a zip file
    day_first: bool | None = None  # whether 01/02/2024 is the first of February
    missing: tuple[str, ...] | None = None  # spellings of a gap, besides the usual ones
    skip_footer: int | None = None  # filled rows below the table, such as totals
    units: bool | None = None  # whether the row below the names holds units
    quotes: bool | None = None  # whether quotes enclose values, or are part of the text

    def __post_init__(self) -> None:
        if self.delimiter is not None:
            delimiter = (DELIMITER_NAMES | {"\\t": "\t"}).get(self.delimiter, self.delimiter)
            if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0':
                raise OccError(f"The separator must be one character, not {quoted(delimiter)}.")
            object.__setattr__(self, "delimiter", delimiter)
        if self.decimal not in (None, ".", ","):
            raise OccError(f"The decimal mark must be '.' or ',', not {quoted(self.decimal)}.")
        for count in (self.skip_rows, self.skip_footer):
            if count is not None and not 0 <= count < 2**31:
                raise OccError(f"Cannot skip {count} lines.")
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError) as error:
            raise OccError(f"There is no encoding called {quoted(self.encoding)}.") from error

    @classmethod
    def from_dict(cls, fields: State) -> Self:
        return cls(**with_tuples(fields))


def with_tuples(fields: State) -> State:
    """JSON turns the tuples of a frozen dataclass into lists; this turns them back."""
    return {name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()}
