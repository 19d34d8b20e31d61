"""The steps from a draft to an analysis, in the order in which they depend on each other."""

from dataclasses import replace

import streamlit as st

from occ_core.data.dataset import Dataset
from occ_core.errors import OccError
from occ_core.ui.data import preview
from occ_core.ui.data.columns import choose_columns, choose_folds, column_table
from occ_core.ui.data.draft import Draft, save_and_search
from occ_core.ui.data.labels import choose_labels
from occ_core.ui.data.reading import how_read, message, reading_options
from occ_core.ui.text import plain


def review(draft: Draft) -> None:
    # The outcome stands above the details that it depends on, so each part gets its place first.
    heading, question, outcome = st.container(gap="xsmall"), st.container(), st.container()
    columns = st.expander("Columns", icon=":material/view_column:")
    folds = st.expander("Folds: sites, patients and maps", icon=":material/grid_view:")
    reading = st.expander("How the file is read", icon=":material/tune:")
    picture, rows = st.columns(2, gap="large")
    heading.subheader("Check the data", anchor=False)
    try:
        with reading:
            _choose_reading(draft)
        with heading, st.spinner("Reading…"):
            st.caption(_describe_files(draft))
            draft.forget_missing_columns()
        with rows:
            preview.first_rows(draft)
        with question:
            is_labeled = choose_labels(draft)
        with columns:
            choose_columns(draft)
        with folds:
            choose_folds(draft)
        if not is_labeled:
            return
        with outcome, st.spinner("Checking the columns…"):
            dataset = draft.dataset()
    except OccError as error:
        outcome.error(message(error), icon=":material/error:")
        return
    with outcome:
        _summary(draft, dataset)
    with columns:
        column_table(draft, dataset)
    with picture:
        preview.picture(draft, dataset)


def _choose_reading(draft: Draft) -> None:
    for part in ("file", "unlabeled"):
        if file := getattr(draft.source, part):
            if draft.source.unlabeled:
                st.markdown(f"**{plain(file.name)}**")
            options = reading_options(file, draft.key(part))
            draft.source = replace(draft.source, **{part: replace(file, options=options)})


def _describe_files(draft: Draft) -> str:
    parts = ["file", "unlabeled"] if draft.source.unlabeled else ["file"]
    lines = [how_read(draft.table(part)) for part in parts]
    return "  \n".join([*lines, plain(draft.credit)])


def _summary(draft: Draft, dataset: Dataset) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        preview.counts(dataset)
        is_changed = draft.saved is not None and draft.source != draft.saved
        label = "Continue as a new analysis" if is_changed else "Continue to Search"
        if st.button(label, key="continue", type="primary", icon=":material/arrow_forward:"):
            save_and_search(draft)
    preview.notes(dataset)
