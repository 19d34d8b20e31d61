"""The steps from a draft to an analysis, in the order in which they depend on each other."""

from dataclasses import replace

import streamlit as st

from occ_core.data.dataset import Dataset
from occ_core.errors import OccError
from occ_core.ui.data import preview
from occ_core.ui.data.columns import choose_columns, column_table
from occ_core.ui.data.draft import Draft, save_and_search
from occ_core.ui.data.folds import choose_folds, fold_summary
from occ_core.ui.data.labels import choose_labels
from occ_core.ui.data.reading import how_read, reading_options
from occ_core.ui.text import message, plain


def review(draft: Draft) -> None:
    # The outcome stands above the details that it depends on, so each part gets its place first.
    heading, question, outcome = st.container(gap="xsmall"), st.container(), st.container()
    picture, rows = st.columns(2, gap="large")
    columns = st.expander("Columns", icon=":material/view_column:")
    folds = st.expander("Folds: sites, patients, maps and time", icon=":material/grid_view:")
    reading = st.expander("How the file is read", icon=":material/tune:")
    heading.subheader("Check the data", anchor=False)
    try:
        with reading:
            _choose_reading(draft)
        with heading, st.spinner("Reading…"):
            st.caption(_describe_files(draft))
            draft.forget_missing_columns()
        with question:
            is_labeled = choose_labels(draft)
        with columns:
            choose_columns(draft)
        with folds:
            has_folds = choose_folds(draft)
        if not is_labeled:
            with outcome:
                preview.first_rows(draft)
            return
        with outcome, st.spinner("Checking the columns…"):
            dataset = draft.dataset()
    except OccError as error:
        outcome.error(message(error), icon=":material/error:")
        outcome.caption("The settings are below, under Columns, Folds and How the file is read.")
        return
    with outcome:
        _summary(draft, dataset, has_folds)
    with rows:
        preview.first_rows(draft)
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


def _summary(draft: Draft, dataset: Dataset, has_folds: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        preview.counts(dataset)
        is_changed = draft.saved is not None and draft.source != draft.saved
        label = "Continue as a new analysis" if is_changed else "Continue to Search"
        icon = ":material/arrow_forward:"
        if st.button(label, key="continue", type="primary", icon=icon, disabled=not has_folds):
            save_and_search(draft)
    if not has_folds:
        st.info("To continue, choose the columns that the folds follow, under Folds.")
    else:
        fold_summary(draft, dataset)
    preview.notes(dataset)
