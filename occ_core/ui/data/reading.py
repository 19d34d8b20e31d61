"""How a file was read, and the form that overrides it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from occ_core.data.options import DELIMITER_NAMES, ReadOptions
from occ_core.data.reading.formats import TABLE_FILE, sheet_names
from occ_core.data.source import File
from occ_core.data.table import Table
from occ_core.data.wording import counted
from occ_core.ui.data.questions import Questions
from occ_core.ui.text import plain

DETECT = ""
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (cp1252)",
    "cp1250": "Central European (cp1250)",
    "cp1251": "Cyrillic (cp1251)",
    "cp1253": "Greek (cp1253)",
    "cp1255": "Hebrew (cp1255)",
    "cp1256": "Arabic (cp1256)",
    "cp1257": "Baltic (cp1257)",
    "cp874": "Thai (cp874)",
    "cp1254": "Turkish (cp1254)",
    "mac-roman": "Mac Roman",
    "gb18030": "Chinese (GB18030)",
    "cp950": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (cp949)",
}
DELIMITERS = {mark: name for name, mark in DELIMITER_NAMES.items()}
DECIMALS = {".": "point", ",": "comma"}
HEADERS = {True: "column names", False: "data"}
UNITS = {True: "units", False: "data"}
QUOTES = {True: "enclose values", False: "are part of the text"}
DATE_ORDERS = {True: "day first", False: "month first"}


def how_read(table: Table) -> str:
    options = table.options
    rows, columns = table.frame.shape
    parts = [
        f"{counted(rows, 'row')} × {counted(columns, 'column')}",
        options.sheet and f"sheet {options.sheet}",
        options.delimiter and f"{DELIMITERS.get(options.delimiter, options.delimiter)}-separated",
        options.decimal and f"decimal {DECIMALS[options.decimal]}",
        options.encoding and ENCODINGS.get(options.encoding.removesuffix("-sig"), options.encoding),
        options.day_first is not None and DATE_ORDERS[options.day_first],
    ]
    return plain(" · ".join(part for part in [table.name, *parts] if part))


def reading_options(
    file: File, key: str, questions: Questions | None = None, part: str = ""
) -> ReadOptions:
    """The form, starting from the file's options. Whatever is left empty is detected.

    Of two files, each is a `part`, whose name comes before those of its settings.
    """
    given, chosen = file.options, {}
    grid = (place for _ in range(3) for place in st.columns(4))

    def place(field: str, label: str) -> tuple[DeltaGenerator, str]:
        if questions is None or part + field not in questions.asked:
            return next(grid), label
        return questions.place(), f"{label} ({plain(file.name)})" if part else label

    def choose(field: str, label: str, names: Mapping[Any, str], help: str) -> None:
        value = getattr(given, field)
        value = DETECT if value is None else value
        options = list(dict.fromkeys([DETECT, *names, value]))
        where, label = place(field, label)
        value = where.selectbox(
            label,
            options,
            options.index(value),
            format_func=lambda option: "Detect" if option == DETECT else names.get(option, option),
            key=f"{field}-{key}",
            help=help,
        )
        chosen[field] = None if value == DETECT else value

    def count(field: str, label: str, help: str) -> None:
        value, (where, label) = getattr(given, field), place(field, label)
        most = max(1_000_000, value or 0)
        chosen[field] = where.number_input(
            label, 0, most, value, placeholder="Detect", key=f"{field}-{key}", help=help
        )

    if f"sheets-{key}" not in st.session_state:
        st.session_state[f"sheets-{key}"] = sheet_names(file.data)
    if sheets := st.session_state[f"sheets-{key}"]:
        if questions and sheets[1:]:
            questions.asked.add(part + "sheet")
        choose("sheet", "Sheet", {name: name for name in sheets}, "The one that holds your table.")
    if not sheets or TABLE_FILE.fullmatch(sheets[0]):
        choose("delimiter", "Separator", DELIMITERS, "What stands between the values in a line.")
        choose("encoding", "Encoding", ENCODINGS, "Change this if letters such as é look wrong.")
        choose("quotes", "Quotes", QUOTES, 'A stray " can swallow the rows after it.')
    choose("decimal", "Decimal mark", DECIMALS, "The other mark may then separate thousands.")
    choose("day_first", "Order of dates", DATE_ORDERS, "With the day first, 01/02 is 1 February.")
    choose("header", "First row holds", HEADERS, "Columns without names are called x1, x2, …")
    choose("units", "Second row holds", UNITS, "A row of units, such as m or kg, is skipped.")
    count("skip_rows", "Lines above the table", "Titles, comments and empty lines.")
    count("skip_footer", "Rows below the table", "Totals and footnotes. Empty rows do not count.")
    where, label = place("missing", "Spellings of a gap")
    missing = where.multiselect(
        label,
        given.missing or (),
        given.missing,
        accept_new_options=True,
        placeholder="Type one, such as n.d.",
        key=f"missing-{key}",
        help="Values that mean “no value”. Blanks, NA, NaN, null and -9999 are known already.",
    )
    return replace(given, **chosen, missing=tuple(missing) or None)
