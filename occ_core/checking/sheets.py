"""Rows to check as a spreadsheet, and the answers from one that has been filled in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

from occ_core.applying.export import columns_of
from occ_core.applying.output import open_output, scored_header
from occ_core.arrays import Ints
from occ_core.checking.answers import CANNOT_TELL, NO, YES
from occ_core.checking.sheet_rows import ROW, rows_of_sheet
from occ_core.data import labels
from occ_core.data.dataset import Dataset
from occ_core.data.levels import loose
from occ_core.data.names import match_columns
from occ_core.data.options import ReadOptions
from occ_core.data.source import File
from occ_core.data.wording import counted, listed, quoted
from occ_core.errors import OccError
from occ_core.geo.source import is_points_name

ANSWER, NOTE = "answer", "note"
WORDS = {YES: "yes", NO: "no", CANNOT_TELL: "cannot tell"}
# In their loose spelling, in which a spreadsheet's TRUE and FALSE are 1 and 0.
_SPELLINGS = {
    YES: {*labels.POSITIVE, "ja", "oui", "si", "sí", "sì", "sim"},
    NO: {*labels.NEGATIVE, "0", "no", "n", "f", "nein", "nee", "non"},
    CANNOT_TELL: {"cannot tell", "can't tell", "can’t tell", "cant tell", "?", "unsure", "not sure"}
    | {"unknown", "unclear", "maybe", "don't know", "don’t know", "n/a", "na"},
}


@dataclass(frozen=True)
class Reply:
    """What someone says of one row."""

    row: int  # a position in X
    verdict: int | None  # None leaves the row without an answer
    note: str = ""


@dataclass(frozen=True)
class FilledSheet:
    replies: list[Reply]  # of the rows that have an answer
    notes: list[str]  # what was skipped or assumed, in plain text


def write_sheet(
    target: str | Path | IO[bytes], table: pd.DataFrame, replies: Sequence[Reply]
) -> None:
    """Each row's number (from 1), answer and note, then its own columns. It holds no score."""
    rows = [reply.row for reply in replies]
    ours = {
        ROW: np.array(rows, dtype=int) + 1,
        ANSWER: [None if reply.verdict is None else WORDS[reply.verdict] for reply in replies],
        NOTE: [reply.note or None for reply in replies],
    }
    own_names = scored_header([str(name) for name in table.columns], list(ours))[: -len(ours)]
    like = table.attrs.get("options", ReadOptions())
    if like.delimiter != ";":  # a spreadsheet opens only these two separators unasked
        like = replace(like, delimiter=",", decimal=".")
    with open_output(target, [*ours, *own_names], like, table.attrs.get("geo")) as write:
        write([*columns_of(pd.DataFrame(ours)), *columns_of(table.iloc[rows])])


def read_sheet(file: File, dataset: Dataset, table: pd.DataFrame) -> FilledSheet:
    """The answers in a sheet of any rows of `table`, in any order. One bad line refuses all."""
    file = _as_table(file)
    sheet = file.rows()
    columns = match_columns([ANSWER, NOTE], sheet.columns.tolist())
    if ANSWER not in columns:
        raise OccError(
            f"{quoted(file.name)} has no column {ANSWER!r}, only {listed(sheet.columns)}. "
            "Add one, and write yes, no or cannot tell in it."
        )
    written = _texts(sheet[columns[ANSWER]])
    filled = np.flatnonzero(written != "")
    if not len(filled):
        raise OccError(f"The column {ANSWER!r} is empty. Write yes, no or cannot tell in it.")
    rows = rows_of_sheet(file, sheet.drop(columns=list(columns.values())), filled, dataset, table)
    verdicts, notes = _verdicts(written[filled], rows, dataset.roles.positive)
    remarks = _texts(sheet[columns[NOTE]])[filled] if NOTE in columns else [""] * len(filled)
    replies: dict[int, Reply] = {}
    for reply in map(Reply, rows.tolist(), verdicts, remarks):
        if replies.setdefault(reply.row, reply).verdict != reply.verdict:
            raise OccError(f"Row {reply.row + 1} is in the sheet twice, with different answers.")
    unlabeled = [reply for reply in replies.values() if dataset.y[reply.row] == 0]
    if labeled := len(replies) - len(unlabeled):
        notes.append(f"Skipped for having a label already: {counted(labeled, 'row')}.")
    if blank := len(sheet) - len(filled):
        notes.append(f"Left blank: {counted(blank, 'row')}.")
    return FilledSheet(unlabeled, notes)


def holds_answers(file: File) -> bool:
    """Whether this is a table with anything written in its column of answers."""
    try:
        sheet = _as_table(file).rows()
    except OccError:
        return False
    column = match_columns([ANSWER], sheet.columns.tolist()).get(ANSWER)
    return column is not None and bool((_texts(sheet[column]) != "").any())


def _as_table(file: File) -> File:
    """A round that was answered in a GIS comes back as points."""
    if not is_points_name(file.name):
        return file
    from occ_core.geo.point_files import attributes_as_table  # here, since it loads GDAL

    return attributes_as_table(file)


def _texts(column: pd.Series) -> np.ndarray:
    return np.asarray(column.astype("str").fillna("").str.strip(), dtype=object)


def _verdicts(
    written: np.ndarray, rows: Ints, positive: Sequence[str]
) -> tuple[list[int], list[str]]:
    """The verdict that each cell stands for, and a note if 0 had to be given a meaning."""
    meaning = dict.fromkeys(map(loose, positive), YES)
    meaning |= {word: verdict for verdict, words in _SPELLINGS.items() for word in words}
    # FALSE is a clear no, whatever 0 turns out to mean.
    words = ["no" if text.casefold() == "false" else loose(text.rstrip(".!")) for text in written]
    notes = []
    if "0" in words:
        if "-1" in words:  # the library's 1, -1 and 0
            meaning["0"] = CANNOT_TELL
        notes.append(f"0 was read as “{WORDS[meaning['0']]}”.")
    for word, text, row in zip(words, written, rows, strict=True):
        if word not in meaning:
            raise OccError(
                f"The answer for row {row + 1} is {quoted(text)}. Write yes, no or cannot tell, "
                f"and put anything else under {NOTE!r}. Nothing was saved."
            )
    return [meaning[word] for word in words], notes
