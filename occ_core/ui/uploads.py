"""Files that are uploaded to be scored. They stay with the session and are never stored."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import streamlit as st

from occ_core.data.reading.delimited import ASSUMED
from occ_core.data.reading.formats import open_cells
from occ_core.data.source import File
from occ_core.errors import OccError
from occ_core.ui.data.reading import reading_options
from occ_core.ui.held_files import file_in, held_file_line

Value = TypeVar("Value")


def upload(label: str, key: str) -> tuple[File | None, object]:
    """The file with its reading options, and a small value that changes when either does.

    An uploader is emptied by a visit to another page, so the session holds the file.
    """
    widget, held = f"upload-{key}", f"file-{key}"

    def hold(file: File | None) -> None:
        st.session_state[held] = file and (file, secrets.token_hex(4))
        st.session_state.pop(f"remembered-{key}", None)

    uploaded = st.file_uploader(label, key=widget, on_change=lambda: hold(file_in(widget)))
    if not st.session_state.get(held):
        return None, None
    file, token = st.session_state[held]
    if not uploaded:
        held_file_line(file.name, remove=lambda: hold(None), key=key)
    in_doubt = remembered(f"doubt-{key}", token, lambda: _leaves_doubt(file))
    with st.expander("How to read the file", expanded=in_doubt):
        file = replace(file, options=reading_options(file, f"{key}-{token}"))
    st.session_state[held] = file, token
    return file, (token, file.options)


def _leaves_doubt(file: File) -> bool:
    """Whether opening the file asks for a setting, or assumes an encoding."""
    try:
        with open_cells(file.data, None, file.name, streamed=True) as cells:
            return cells.options.encoding in ASSUMED
    except OccError as error:
        return bool(error.settings)


def remembered(key: str, inputs: object, compute: Callable[[], Value]) -> Value:
    """`compute()`, redone only when `inputs` change. A session keeps one value for each upload."""
    name = f"remembered-{key}"
    if name not in st.session_state or st.session_state[name][0] != inputs:
        st.session_state[name] = inputs, compute()
    value: Value = st.session_state[name][1]
    return value
