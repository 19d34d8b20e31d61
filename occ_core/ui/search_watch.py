"""Telling the user how a search ended, on whichever page they are by then."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from occ_core.errors import OccError
from occ_core.store.records import Search
from occ_core.ui import session
from occ_core.ui.analyses import visit
from occ_core.ui.text import plain

POLL_SECONDS = 2
# In the session: the analysis and number of a search whose end the user has not seen yet.
_AWAITED = "awaited"


def await_search() -> None:
    """Watch the search that this tab shows, until the user has seen how it ended."""
    if shown := session.search():
        st.session_state[_AWAITED] = shown.analysis, shown.number


def is_awaited(search: Search | None) -> bool:
    return search is not None and st.session_state.get(_AWAITED) == (search.analysis, search.number)


@contextmanager
def watching_search(page_shows_search: bool) -> Iterator[None]:
    """Around a page. If the page itself does not show the awaited search, a notice does."""
    is_shown = page_shows_search and is_awaited(session.search())
    # Always one element, so that the page below keeps its place when the notice comes or goes.
    place = st.empty()
    if not is_shown and _AWAITED in st.session_state:
        with place.container():
            _notice()
    yield
    # A page stops early while its search runs, so this one has shown how it ended.
    if is_shown:
        del st.session_state[_AWAITED]
        _mark_tab()


@session.fragment(run_every=POLL_SECONDS)
def _notice() -> None:
    store = session.store()
    try:
        analysis, number = st.session_state[_AWAITED]
        name, status = store.get(analysis).name, store.status(analysis, number)
    except (KeyError, OccError):  # it has been seen, or deleted
        return
    assert status is not None
    if not status.active:
        _mark_tab()
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        icon = "hourglass_top" if status.active else "notifications"
        st.markdown(f":material/{icon}: {plain(f'{name}: {status.message}')}", width="stretch")
        is_done = status.state == "done"
        label = "See the answer" if is_done else "Go to the search"
        if st.button(label, type="primary" if is_done else "tertiary"):
            visit(analysis, number)


def _mark_tab() -> None:
    """For a user who is in another tab or window. The next click resets the title."""
    st.set_page_config(page_title="Search ended · OCC Workbench")
