"""Uploaded files that outlast their uploader, which a visit to another page empties."""

from collections.abc import Callable

import streamlit as st

from occ_core.data.source import File
from occ_core.ui.text import plain


def file_in(uploader: str) -> File | None:
    """What the uploader with this key holds."""
    uploaded = st.session_state[uploader]
    return File(uploaded.name, uploaded.getvalue()) if uploaded else None


def held_file_line(name: str, remove: Callable[[], None] | None = None, key: str = "") -> None:
    """Names a file that is in use, though the uploader above no longer shows it."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f":material/draft: In use: {plain(name)}", width="content")
        if remove:
            st.button("Remove", f"remove-{key}", on_click=remove, type="tertiary", size="small")
