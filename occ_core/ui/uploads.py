"""Files that are uploaded to be scored. They stay with the session and are never stored."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import streamlit as st

from occ_core.data.source import File
from occ_core.ui.data.reading import reading_options

Value = TypeVar("Value")


def upload(label: str, key: str) -> tuple[File | None, object]:
    """The file with its reading options, and a small value that changes when either does."""
    uploaded = st.file_uploader(label, key=f"upload-{key}")
    if uploaded is None:
        st.session_state.pop(f"remembered-{key}", None)
        return None, None
    file = File(uploaded.name, uploaded.getvalue())
    with st.expander("How to read the file"):
        options = reading_options(file, f"{key}-{uploaded.file_id}")
    return replace(file, options=options), (uploaded.file_id, options)


def remembered(key: str, inputs: object, compute: Callable[[], Value]) -> Value:
    """`compute()`, redone only when `inputs` change. A session keeps one value for each upload."""
    name = f"remembered-{key}"
    if name not in st.session_state or st.session_state[name][0] != inputs:
        st.session_state[name] = inputs, compute()
    value: Value = st.session_state[name][1]
    return value
