"""Where the data comes from: the user's files, or an example."""

import streamlit as st

from occ_core.data.examples import EXAMPLES, Example
from occ_core.data.source import File, Source
from occ_core.ui.data.draft import start_draft

_ROUND = "data-upload-round"


def uploads() -> None:
    first, second = _upload_keys()
    st.file_uploader(
        "Your table: CSV, Excel, ods, Parquet or a zipped CSV",
        key=first,
        on_change=_use_uploads,
        help="One row per case, one column per measurement, and usually a label "
        "column that marks the positives. A table of nothing but positives works too.",
    )
    with st.expander("My unlabeled rows are in a second file"):
        st.file_uploader(
            "Unlabeled rows",
            key=second,
            on_change=_use_uploads,
            help="Every row of the first table is then a positive. Columns are matched by name.",
        )
        if st.session_state.get(second) and not st.session_state.get(first):
            st.info("Now add the positives as your table, above.")


def examples() -> None:
    st.caption("Or try an example")
    for name, example in EXAMPLES.items():
        button, text = st.columns([1, 3], vertical_alignment="center")
        button.button(
            example.title,
            key=f"example-{name}",
            on_click=_use_example,
            args=(example,),
            width="stretch",
        )
        text.caption(example.description)


def _upload_keys() -> list[str]:
    return [f"upload-{part}-{st.session_state.get(_ROUND, 0)}" for part in ("table", "unlabeled")]


def _use_uploads() -> None:
    uploaded = [st.session_state.get(key) for key in _upload_keys()]
    first, second = (file and File(file.name, file.getvalue()) for file in uploaded)
    start_draft(Source(first, second) if first else None)


def _use_example(example: Example) -> None:
    st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1  # empties the uploaders
    start_draft(example.source(), example.credit)
