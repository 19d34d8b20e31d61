"""Where the data comes from: the user's files, or an example."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from occ_core.data.examples import EXAMPLES, Example
from occ_core.data.source import File, Source
from occ_core.geo.source import MapInput, Raster, is_raster_name
from occ_core.ui.data.draft import Draft, current_draft, start_draft, start_scene_draft
from occ_core.ui.data.scene_picker import SCENE_DESCRIPTION, scene_uploads, use_example_scene
from occ_core.ui.held_files import file_in, held_file_line

_ROUND = "data-upload-round"
_WAITING = "data-waiting-file"  # a file of unlabeled rows that came before the positives


def uploads() -> None:
    draft = current_draft()
    kinds = ["A table", "Rasters and shapes"]
    key = f"scene-{st.session_state.get(_ROUND, 0)}"  # with a new one, `default` applies again
    opened = kinds[1] if draft and draft.scene else kinds[0]
    table, scene = st.tabs(kinds, default=opened, key=f"{key}-tabs")
    with table:
        _table_uploads()
    with scene:
        scene_uploads(key)


def _table_uploads() -> None:
    """An uploader is emptied by a visit to another page, so the draft holds the files."""
    first, second = _upload_keys()
    draft = _table_draft()
    uploaded = st.file_uploader(
        "Your table: CSV, Excel, ods, Parquet or a zipped CSV",
        key=first,
        on_change=lambda: _use_table(file_in(first)),
        help="One row per case, one column per measurement, and usually a label "
        "column that marks the positives. A table of nothing but positives works too.",
    )
    if draft and not uploaded:
        held_file_line(draft.source.name)
    with st.expander("My unlabeled rows are in a second file"):
        uploaded = st.file_uploader(
            "Unlabeled rows",
            key=second,
            on_change=lambda: _use_unlabeled(file_in(second)),
            help="Every row of the first table is then a positive. Columns are matched by name.",
        )
        unlabeled = draft.source.unlabeled if draft else st.session_state.get(_WAITING)
        if unlabeled and not uploaded:
            held_file_line(unlabeled.name, remove=lambda: _use_unlabeled(None))
        if unlabeled and not draft:
            st.info("Now add the positives as your table, above.")


def examples() -> None:
    st.caption("Or try an example")
    for name, example in EXAMPLES.items():
        use = partial(_use_table_example, example)
        _example_line(name, example.title, example.description, use)
    _example_line("lakeside", "Lakeside", SCENE_DESCRIPTION, use_example_scene)


def _example_line(name: str, title: str, description: str, use: Callable[[], None]) -> None:
    def clicked() -> None:
        st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1  # empties the uploaders
        st.session_state[_WAITING] = None
        use()

    button, text = st.columns([1, 3], vertical_alignment="center")
    button.button(title, key=f"example-{name}", on_click=clicked, width="stretch")
    text.caption(description)


def _table_draft() -> Draft | None:
    draft = current_draft()
    return None if draft and draft.scene else draft


def _upload_keys() -> list[str]:
    return [f"upload-{part}-{st.session_state.get(_ROUND, 0)}" for part in ("table", "unlabeled")]


def _use_table(file: File | None) -> None:
    """A second file stays if it was uploaded here, but not if it is only the open analysis's."""
    if file and is_raster_name(file.name):  # it belongs under the other tab, which then opens
        st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
        return start_scene_draft(MapInput((Raster(file.name, file.data),), ()))
    draft, unlabeled = _table_draft(), st.session_state.pop(_WAITING, None)
    if draft and draft.is_new:
        unlabeled = draft.source.unlabeled or unlabeled
    start_draft(Source(file, unlabeled) if file else None)
    if file is None:
        st.session_state[_WAITING] = unlabeled


def _use_unlabeled(file: File | None) -> None:
    """The choices of columns stay. Which rows are positive has to be worked out anew."""
    draft = _table_draft()
    st.session_state[_WAITING] = None if draft else file
    if draft:
        draft.source = replace(draft.source, unlabeled=file)
        draft.set_roles(label=None, positive=(), negative=None, positives_only=False)
        draft.is_complete = False


def _use_table_example(example: Example) -> None:
    start_draft(example.source(), example.credit)
