"""Files that are uploaded to be scored. They stay with the session and are never stored."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import streamlit as st

from occ_core.data.reading.delimited import ASSUMED
from occ_core.data.reading.formats import open_cells
from occ_core.data.source import File
from occ_core.errors import OccError
from occ_core.ui.data.reading import reading_options

Value = TypeVar("Value")


def upload(label: str, key: str) -> tuple[File | None, object]:
    """The file with its reading options, and a small value that changes when either does."""
    uploaded = st.file_uploader(label, key=f"upload-{key}")
    if uploaded is None:
        st.session_state.pop(f"remembered-{key}", None)
        return None, None
    file = File(uploaded.name, uploaded.getvalue())
    in_doubt = remembered(f"doubt-{key}", uploaded.file_id, lambda: _leaves_doubt(file))
    with st.expander("How to read the file", expanded=in_doubt):
        options = reading_options(file, f"{key}-{uploaded.file_id}")
    return replace(file, options=options), (uploaded.file_id, options)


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
