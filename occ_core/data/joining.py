"""Putting a file of positives and a file of unlabeled rows together.

Any difference in how the two files are written would tell a model which file a row came from.
"""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from occ_core.data.frames import kind_of
from occ_core.data.levels import factorize, match
from occ_core.data.limits import check_shape
from occ_core.data.names import match_columns
from occ_core.data.reading.columns import as_strings, row_number
from occ_core.data.reading.dates import looks_like_date
from occ_core.data.reading.notation import Notation
from occ_core.data.reading.numbers import PATTERNS, usual_mark
from occ_core.data.reading.text import bytes_of, matches
from occ_core.data.table import Table
from occ_core.data.wording import Doubt, listed, quoted
from occ_core.errors import OccError

_SWAP_MARKS = str.maketrans(".,", ",.")


def join_tables(first: Table, second: Table) -> tuple[Table, list[str]]:
    """The rows of both, and the columns that only one of them has."""
    upper, lower = first.frame, _named_like(second.frame, first.frame)
    if False in (first.options.header, second.options.header) and list(upper) != list(lower):
        raise OccError(
            "Columns are matched by name, so either both files need a header, "
            "or neither and the same number of columns."
        )
    shared = upper.columns.intersection(lower.columns)
    if shared.empty:
        raise OccError(
            f"The two files have no column in common: {quoted(first.name)} has {listed(upper)}, "
            f"and {quoted(second.name)} has {listed(lower)}."
        )
    check_shape(len(upper) + len(lower), len(shared))
    names = dict(zip(second.frame, lower, strict=True))
    doubts = {names[name]: doubt for name, doubt in second.doubts.items()} | first.doubts
    columns = {}
    for name in upper.columns.union(lower.columns, sort=False):
        above = upper.get(name, pd.Series(np.nan, upper.index))
        below = lower.get(name, pd.Series(np.nan, lower.index))
        columns[name], agree = _join(above, below)
        if not agree:
            text = (
                f"Column {quoted(name)} holds values such as {quoted(_example(above))} in "
                f"{quoted(first.name)}, but such as {quoted(_example(below))} in "
                f"{quoted(second.name)}. Correct one of the files."
            )
            doubts.setdefault(name, Doubt(text))
    notes = [f"{quoted(table.name)}: {note}" for table in (first, second) for note in table.notes]
    joined = replace(first, frame=pd.DataFrame(columns, copy=False), notes=notes, doubts=doubts)
    return joined, [name for name in columns if name not in shared]


def join_rows(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """The same rows and columns, with the values as they were written.

    One file sets the manner of writing: a text file if there is one, and else the longer. The
    other's numbers take its decimal mark, and dates that are written in two ways become ISO dates.
    """
    frames = [first, _named_like(second, first)]
    other, main = sorted(frames, key=lambda f: (bool(f.attrs["options"].delimiter), len(f)))
    options, theirs = main.attrs["options"], other.attrs["options"]
    mark, their_mark = _decimal_mark(main), _decimal_mark(other)
    for name in other.columns:
        is_shared = name in main.columns
        if is_shared and main[name].dtype != other[name].dtype:
            main[name], other[name] = (as_strings(f[name]).to_pandas() for f in (main, other))
        if mark != their_mark and other[name].dtype == "str":
            is_number = matches(as_strings(other[name].str.strip()), PATTERNS[their_mark])
            other[name] = other[name].mask(is_number, other[name].str.translate(_SWAP_MARKS))
        if is_shared and other[name].dtype == "str":
            _unify_dates(name, main, other)
    joined = pd.concat(frames, ignore_index=True)
    encoding = options.encoding
    if encoding not in (None, theirs.encoding) and not _fits(other, encoding):
        encoding = "utf-8-sig"
    sheet = options.sheet or theirs.sheet
    joined.attrs = {
        "options": replace(options, encoding=encoding, decimal=mark, sheet=sheet),
        "geo": main.attrs["geo"] if main.attrs["geo"] == other.attrs["geo"] else None,
    }
    return joined


def _decimal_mark(rows: pd.DataFrame) -> str:
    options = rows.attrs["options"]
    texts = [as_strings(column[:1000]) for _, column in rows.select_dtypes("str").items()]
    return options.decimal or usual_mark(texts, options.delimiter)


def _unify_dates(name: str, *frames: pd.DataFrame) -> None:
    examples = [frame[name].dropna()[:1].tolist() for frame in frames]
    if not all(found and looks_like_date(found[0]) for found in examples):
        return
    with suppress(OccError):  # text that is not all dates stays as it is
        moments = []
        for frame, (example,) in zip(frames, examples, strict=True):
            notation, text = Notation(frame.attrs["options"]), as_strings(frame[name])
            notation.observe(name, text, "date")
            shape = re.sub(r"\d+", "", example), notation.found.day_first
            moments.append((shape, pd.Series(notation.dates(name, text, row_number))))
        if moments[0][0] != moments[1][0]:
            for frame, (_, values) in zip(frames, moments, strict=True):
                frame[name] = as_strings(values).to_pandas()


def _fits(rows: pd.DataFrame, encoding: str) -> bool:
    texts = [
        bytes_of(as_strings(column)).decode() for _, column in rows.select_dtypes("str").items()
    ]
    try:
        "".join([*rows.columns, *texts]).encode(encoding)
    except UnicodeError:
        return False
    return True


def _named_like(frame: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    found = match_columns(other.columns.tolist(), frame.columns.tolist())
    return frame.rename(columns={present: wanted for wanted, present in found.items()})


def _example(column: pd.Series) -> str:
    return factorize(column.dropna()[:1])[1][0]


def _join(above: pd.Series, below: pd.Series) -> tuple[pd.Series, bool]:
    """One column from two, and whether they hold the same kind of value."""
    if above.isna().all():
        above = below[:0].reindex(above.index)
    elif below.isna().all():
        below = above[:0].reindex(below.index)
    kinds = {kind_of(above.dtype), kind_of(below.dtype)}
    if kinds == {"number"} and above.dtype != below.dtype:
        above, below = above.astype(float), below.astype(float)
    if kinds in ({"number"}, {"date"}):
        return pd.concat([above, below], ignore_index=True), True
    # One file's spelling is used for both. Text wins over numbers: 007 rather than 7.
    order = slice(None, None, 1 if kind_of(above.dtype) == "category" else -1)
    (known_codes, known), (codes, levels) = map(factorize, [above, below][order])
    places = match(levels, known)
    respelled = np.where(places >= 0, np.array([*known, ""], object)[places], levels)
    parts = [np.array([*known, None])[known_codes], np.array([*respelled, None])[codes]]
    joined = pd.Series(np.concatenate(parts[order]), dtype="str")
    return joined, len(kinds) == 1 or bool((places >= 0).any())
