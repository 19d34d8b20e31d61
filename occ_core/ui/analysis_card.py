"""One analysis on the Analyses page, with all that can be done to it."""

import streamlit as st

from occ_core.store.records import Analysis, NamedChoice, Search
from occ_core.store.sql_rows import MAX_NAME, MAX_NOTE
from occ_core.store.transfer import SUFFIX, export_analysis
from occ_core.ui import session
from occ_core.ui.analyses import copy_as_seen, outcome, sharing, summary, visit, when
from occ_core.ui.downloads import Download, download_button, downloadable
from occ_core.ui.text import file_stem, plain, showing_refusals


def analysis_card(analysis: Analysis, is_open: bool) -> None:
    store = session.store()
    searches, choices = store.searches(analysis.id), store.choices(analysis.id)
    with st.container(border=True, key=f"analysis-{analysis.id}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                badges = " :blue-badge[open]" if is_open else ""
                badges += " :green-badge[shared]" if analysis.shared else ""
                st.markdown(f"##### {plain(analysis.name)}{badges}", anchors=False)
                st.caption(summary(analysis))
            _actions(analysis)
        for choice in choices:
            _choice(analysis, choice)
        if len(searches) > 1:
            with st.expander(f"{len(searches)} searches"):
                for search in reversed(searches):
                    _search(search)


def _actions(analysis: Analysis) -> None:
    key = analysis.id
    if st.button("Open", key=f"open-{key}", type="primary"):
        visit(analysis.id)
    if st.button("Share", key=f"share-{key}"):
        _share(analysis.id)
    if st.button("Rename", key=f"rename-{key}", disabled=not analysis.may_change):
        _rename(analysis)
    if st.button("Copy", key=f"copy-{key}"):
        copy_as_seen(analysis.id)
        st.rerun()
    download_button(
        "Export",
        exported,
        file_stem(analysis.name) + SUFFIX,
        analysis=analysis.id,
        help="One file with the data, the results, the named choices and the answers.",
    )
    if st.button("Delete", key=f"delete-{key}", disabled=not analysis.may_change):
        _delete(analysis)


@downloadable
def exported(download: Download) -> None:
    export_analysis(download.store, download.analysis, download.path)


@st.dialog("Share", on_dismiss="rerun")
@showing_refusals()
def _share(analysis_id: str) -> None:
    st.code(session.link_to(analysis_id), language=None, wrap_lines=True)
    sharing(session.store().get(analysis_id), key="dialog")


@st.dialog("Rename")
@showing_refusals()
def _rename(analysis: Analysis) -> None:
    with st.form("rename", border=False):
        name = st.text_input("New name", analysis.name, max_chars=MAX_NAME)
        if st.form_submit_button("Save name", type="primary"):
            session.store().rename(analysis.id, name)
            st.rerun()


@st.dialog("Delete this analysis?")
@showing_refusals()
def _delete(analysis: Analysis) -> None:
    st.markdown(plain(analysis.name))
    st.caption("Its data, results, choices and answers are removed, and links to it stop working.")
    if st.button("Delete for good", type="primary"):
        opened = session.analysis()
        session.store().delete(analysis.id)
        if opened and opened.id == analysis.id:
            session.close_analysis()
        st.rerun()


def _choice(analysis: Analysis, choice: NamedChoice) -> None:
    key = f"{analysis.id}-{choice.name}"
    with st.container(horizontal=True, vertical_alignment="center"):
        label, icon = plain(choice.name), ":material/bookmark:"
        if st.button(label, key=f"choice-{key}", icon=icon, type="tertiary"):
            visit(analysis.id, choice.search, choice.view)
        st.text(choice.note, width="stretch")
        if analysis.may_change and st.button("Edit", key=f"edit-{key}", type="tertiary"):
            _edit_choice(analysis.id, choice)


@st.dialog("Named choice")
@showing_refusals()
def _edit_choice(analysis_id: str, choice: NamedChoice) -> None:
    st.markdown(plain(choice.name))
    with st.form("note", border=False):
        note = st.text_area("Note", choice.note, max_chars=MAX_NOTE)
        with st.container(horizontal=True):
            if st.form_submit_button("Save note", type="primary"):
                session.store().set_note(analysis_id, choice.name, note)
                st.rerun()
            if st.form_submit_button("Remove this choice"):
                session.store().delete_choice(analysis_id, choice.name)
                st.rerun()


def _search(search: Search) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(f"Search {search.number}", key=f"search-{search.key}", type="tertiary"):
            visit(search.analysis, search.number)
        st.caption(f"{plain(_kind(search))} · {when(search.queued)} · {outcome(search)}")


def _kind(search: Search) -> str:
    if "learned_from" in search.request:
        return f"search {search.request['learned_from']} after learning from checked rows"
    if "base" in search.request:
        return f"extends search {search.request['base']}"
    settings = search.request["settings"]
    return "chosen methods" if settings["methods"] or settings["grid"] else settings["preset"]
