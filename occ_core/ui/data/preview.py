"""What the search will see: counts, notes, the first rows and a picture."""

import streamlit as st

from occ_core import figures
from occ_core.data.dataset import Dataset
from occ_core.data.reading.delimited import NOT_UNICODE
from occ_core.ui.charts import chart
from occ_core.ui.data.draft import Draft, save_and_search
from occ_core.ui.text import help_for, plain

PREVIEW_ROWS = 200
PREVIEW_COLUMNS = 60


def counts_and_continue(draft: Draft, dataset: Dataset, is_ready: bool = True) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        _counts(dataset)
        is_changed = draft.saved is not None and draft.is_new
        label = "Continue as a new analysis" if is_changed else "Continue to Search"
        icon = ":material/arrow_forward:"
        if st.button(label, key="continue", type="primary", icon=icon, disabled=not is_ready):
            save_and_search(draft)


def _counts(dataset: Dataset) -> None:
    st.metric("Positives", f"{dataset.positives:,}", help=help_for("positive"))
    st.metric("Unlabeled rows", f"{dataset.unlabeled:,}", help=help_for("unlabeled"))
    if dataset.negatives:
        st.metric("Known negatives", f"{dataset.negatives:,}", help=help_for("negative"))
    st.metric(
        "Features",
        f"{len(dataset.features):,}",
        help="The columns that a model looks at. Change them under Columns.",
    )


def notes(dataset: Dataset) -> None:
    shown = [note for note in dataset.notes if NOT_UNICODE not in note]  # that is by its control
    st.markdown("\n".join(f"- {plain(note)}" for note in shown))
    if not dataset.unlabeled and not dataset.negatives:
        st.info(
            "With positives alone, models can be compared only by how tightly they fit. "
            "Unlabeled rows, if you have any, make the choice much surer."
        )


def picture(draft: Draft, dataset: Dataset) -> None:
    plot = st.container()
    columns = []
    if len(dataset.features) > 2:
        columns = st.multiselect(
            "Columns to plot",
            dataset.features,
            max_selections=2,
            placeholder="All, projected on a plane",
            key=draft.key("plot", *dataset.features),
            help="Choose one or two to see them as they are. This changes only the picture.",
        )
    plane = draft.remember(
        "plane", (dataset, columns), lambda: figures.plane_of(dataset.X, dataset.y, columns)
    )
    with plot:
        alt = "Scatter plot of the positives and the other rows"
        chart(
            figures.groups_figure(plane),
            alt,
            key="groups",
            view=draft.key("view", dataset, *columns),
        )
        st.caption(plain(plane.caption))


def first_rows(draft: Draft) -> None:
    frame = draft.joined().frame
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    st.dataframe(shown, hide_index=True, height=420, placeholder="")
    is_cut = shown.shape[1] < frame.shape[1]
    wide = f" and {PREVIEW_COLUMNS} of {frame.shape[1]:,} columns" if is_cut else ""
    rows = f"The first {len(shown):,} of" if len(shown) < len(frame) else "All"
    st.caption(f"{rows} {len(frame):,} rows{wide}, as they were read.")
