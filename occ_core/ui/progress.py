"""What a page shows until there is a result: the next step, or how far the search has come."""

from typing import NoReturn

import streamlit as st

from occ_core.searching.result import SearchResult
from occ_core.store.records import Analysis, Search, Status
from occ_core.ui import session
from occ_core.ui.search_watch import await_search
from occ_core.ui.text import plain

POLL_SECONDS = 0.25


def require_analysis() -> Analysis:
    analysis = session.analysis()
    if analysis is None:
        _next_step(
            "Start with your data",
            "Upload a table or open an example. Then run a search, and its results appear here.",
            "data",
        )
    return analysis


def require_result() -> tuple[Search, SearchResult]:
    require_analysis()
    search, status = session.search(), session.status()
    if search is None or status is None:
        _next_step("No search yet", "Your data is ready. Run a search to compare models.", "search")
    if status.active:
        wait_here()
    if (result := session.result()) is None:
        ending(status)
        if earlier := [each for each in session.store().searches(search.analysis) if each.models]:
            last = search.analysis, earlier[-1].number
            st.button("Back to the last result", on_click=session.open_analysis, args=last)
        _next_step("No result", "Change the settings and search again.", "search")
    if status.state != "done":
        ending(status)
    return search, result


def wait_here() -> NoReturn:
    """Show the running search in place of the page. When it ends, the page is drawn again."""
    await_search()
    _progress()
    st.caption("The search goes on if you leave this page or close the tab.")
    st.stop()


@session.fragment(run_every=POLL_SECONDS)
def _progress() -> None:
    status = session.status()
    if status is None or not status.active:
        st.rerun()
    with st.container(border=True, horizontal=True, vertical_alignment="center", gap="medium"):
        st.progress(status.share_done, plain(status.message))
        stoppable = session.may_change() and status.state != "cancelling"
        st.button("Cancel", icon=":material/stop:", on_click=session.cancel, disabled=not stoppable)


def ending(status: Status) -> None:
    """Why a search did not finish, and a way to carry on with it."""
    search = session.search()
    kept = f" Models finished and kept: {search.models:,}." if search and search.models else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        (st.error if status.state == "failed" else st.info)(plain(status.message + kept))
        if session.may_change():
            st.button("Resume", icon=":material/resume:", on_click=session.retry)


def _next_step(title: str, text: str, page: str) -> NoReturn:
    with st.container(border=True, horizontal_alignment="center"):
        st.space("medium")
        st.subheader(title, anchor=False, text_alignment="center")
        st.caption(text, text_alignment="center")
        if st.button(f"Go to {page.capitalize()}", type="primary"):
            session.go(page)
        st.space("medium")
    st.stop()
