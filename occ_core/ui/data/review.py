"""The steps from a draft to an analysis, in the order in which they depend on each other."""

from dataclasses import replace
from typing import Any

import streamlit as st

from occ_core.data.dataset import Dataset
from occ_core.data.reading.delimited import NOT_UNICODE
from occ_core.data.source import File
from occ_core.data.wording import quoted
from occ_core.errors import OccError
from occ_core.ui.data import preview
from occ_core.ui.data.columns import choose_columns, column_table
from occ_core.ui.data.draft import Draft
from occ_core.ui.data.folds import choose_folds, fold_summary
from occ_core.ui.data.labels import choose_labels
from occ_core.ui.data.questions import Questions
from occ_core.ui.data.reading import how_read, reading_options
from occ_core.ui.text import message, plain


def review(draft: Draft) -> None:
    # The outcome stands above the details that it depends on, so each part gets its place first.
    heading, questions = st.container(gap="xsmall"), Questions(draft.asked)
    question, outcome = st.container(), st.container()
    picture, rows = st.columns(2, gap="large")
    columns = st.expander("Columns", icon=":material/view_column:")
    folds = st.expander("Folds: sites, patients, maps and time", icon=":material/grid_view:")
    reading = st.expander("How the file is read", icon=":material/tune:")
    heading.subheader("Check the data", anchor=False)
    try:
        with reading:
            _choose_reading(draft, questions)
        with heading, st.spinner("Reading…"):
            st.caption(_describe_files(draft))
            draft.forget_missing_columns()
        _mention_encodings(draft, questions)
        with question:
            is_labeled = choose_labels(draft)
        with columns:
            choose_columns(draft, questions)
        with folds:
            has_folds = choose_folds(draft)
        draft.is_complete = is_labeled and has_folds
        if not is_labeled:
            with outcome:
                preview.first_rows(draft)
            return
        with outcome, st.spinner("Checking the columns…"):
            dataset = draft.dataset()
    except OccError as error:
        questions.bring_up(_settings_for(draft, error))
        if error.settings:
            questions.text.warning(message(error), icon=":material/help:")
        else:
            outcome.error(message(error), icon=":material/error:")
            outcome.caption(
                "The settings are below, under Columns, Folds and How the file is read."
            )
        return
    with outcome:
        _summary(draft, dataset, has_folds)
    with rows:
        preview.first_rows(draft)
    with columns:
        column_table(draft, dataset)
    with picture:
        preview.picture(draft, dataset)


def _files(draft: Draft) -> list[tuple[str, File, str]]:
    """Each file's place in the source, the file, and what comes before its settings' names."""
    first, second = draft.source.file, draft.source.unlabeled
    if second is None:
        return [("file", first, "")]
    return [("file", first, "file."), ("unlabeled", second, "unlabeled.")]


def _choose_reading(draft: Draft, questions: Questions) -> None:
    for part, file, prefix in _files(draft):
        if prefix:
            st.markdown(f"**{plain(file.name)}**")
        options = reading_options(file, draft.key(part), questions, prefix)
        changes: dict[str, Any] = {part: replace(file, options=options)}
        draft.source = replace(draft.source, **changes)


def _mention_encodings(draft: Draft, questions: Questions) -> None:
    for part, file, prefix in _files(draft):
        for note in draft.table(part).notes:
            if note.startswith(NOT_UNICODE):
                questions.bring_up([f"{prefix}encoding"])
                questions.text.info(plain(f"{quoted(file.name)}: {note}"), icon=":material/help:")


def _settings_for(draft: Draft, error: OccError) -> list[str]:
    """A reading setting is that of the file that the message names, or else of both."""
    files = _files(draft)
    named = [prefix for _, file, prefix in files if str(error).startswith(quoted(file.name))]
    prefixes = ["", *(named or (prefix for _, _, prefix in files))]
    return [prefix + setting for prefix in prefixes for setting in error.settings]


def _describe_files(draft: Draft) -> str:
    lines = [how_read(draft.table(part)) for part, _, _ in _files(draft)]
    return "  \n".join([*lines, plain(draft.credit)])


def _summary(draft: Draft, dataset: Dataset, has_folds: bool) -> None:
    preview.counts_and_continue(draft, dataset, has_folds)
    if not has_folds:
        st.info("To continue, choose the columns that the folds follow, under Folds.")
    else:
        fold_summary(draft, dataset)
    preview.notes(dataset)
