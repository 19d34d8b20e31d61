"""How a file was read, and the form that overrides it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from occ_core.data.options import DELIMITER_NAMES, ReadOptions
from occ_core.data.reading.formats import sheet_names
from occ_core.data.source import File
from occ_core.data.table import Table
from occ_core.data.wording import counted
from occ_core.ui.text import plain

DETECT = ""
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (cp1252)",
    "cp1250": "Central European (cp1250)",
    "cp1251": "Cyrillic (cp1251)",
    "cp1254": "Turkish (cp1254)",
    "mac-roman": "Mac Roman",
    "gb18030": "Chinese (GB18030)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (cp949)",
}
DELIMITERS = {mark: name for name, mark in DELIMITER_NAMES.items()}
DECIMALS = {".": "point", ",": "comma"}
HEADERS = {True: "column names", False: "data"}
DATE_ORDERS = {True: "day first", False: "month first"}


def how_read(table: Table) -> str:
    options = table.options
    rows, columns = table.frame.shape
    parts = [
        f"{counted(rows, 'row')} × {counted(columns, 'column')}",
        options.sheet and f"sheet {options.sheet}",
        options.delimiter and f"{DELIMITERS.get(options.delimiter, options.delimiter)}-separated",
        options.decimal and f"decimal {DECIMALS[options.decimal]}",
        options.encoding and ENCODINGS.get(options.encoding, options.encoding),
        options.day_first is not None and DATE_ORDERS[options.day_first],
    ]
    return plain(" · ".join(part for part in [table.name, *parts] if part))


def reading_options(file: File, key: str) -> ReadOptions:
    """The form, starting from the file's options. Whatever is left empty is detected."""
    given, chosen = file.options, {}
    places = iter([*st.columns(4), *st.columns(4)])

    def choose(field: str, label: str, names: Mapping[Any, str], help: str) -> None:
        value = getattr(given, field)
        value = DETECT if value is None else value
        options = list(dict.fromkeys([DETECT, *names, value]))
        value = next(places).selectbox(
            label,
            options,
            options.index(value),
            format_func=lambda option: "Detect" if option == DETECT else names.get(option, option),
            key=f"{field}-{key}",
            help=help,
        )
        chosen[field] = None if value == DETECT else value

    if sheets := sheet_names(file.data):
        names = {name: name for name in sheets}
        choose("sheet", "Sheet", names, "By default, the first that holds a table.")
    else:
        choose("delimiter", "Separator", DELIMITERS, "What stands between the values in a line.")
        choose("encoding", "Encoding", ENCODINGS, "Change this if letters such as é look wrong.")
    choose("decimal", "Decimal mark", DECIMALS, "The other mark may then separate thousands.")
    choose("day_first", "Order of dates", DATE_ORDERS, "With the day first, 01/02 is 1 February.")
    choose("header", "First row holds", HEADERS, "Columns without names are called x1, x2, …")
    chosen["skip_rows"] = next(places).number_input(
        "Lines above the table",
        min_value=0,
        max_value=max(1_000_000, given.skip_rows or 0),
        value=given.skip_rows,
        placeholder="Detect",
        key=f"skip-{key}",
        help="Titles, comments and empty lines that come before the column names.",
    )
    missing = next(places).multiselect(
        "Spellings of a gap",
        given.missing or (),
        given.missing,
        accept_new_options=True,
        placeholder="Type one, such as n.d.",
        key=f"missing-{key}",
        help="Values that mean “no value”. Blanks, NA, NaN, null and -9999 are known already.",
    )
    return replace(given, **chosen, missing=tuple(missing) or None)
