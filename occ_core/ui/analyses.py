"""Pieces about saved analyses that several pages show."""

from datetime import datetime, timedelta, timezone
from typing import NoReturn
from urllib.parse import urlsplit

import streamlit as st

from occ_core.data.wording import counted
from occ_core.errors import OccError
from occ_core.hosting.access import is_loopback
from occ_core.selection.choice import Choice
from occ_core.store.records import Analysis, Search, View
from occ_core.store.sql_rows import MAX_NAME, MAX_NOTE
from occ_core.ui import session
from occ_core.ui.text import message, plain, showing_refusals


def when(seconds: float) -> str:
    """A moment on the visitor's own clock."""
    offset = timedelta(minutes=-(st.context.timezone_offset or 0))
    return f"{datetime.fromtimestamp(seconds, timezone(offset)):%d %b %Y, %H:%M}"


def summary(analysis: Analysis) -> str:
    latest = session.store().search(analysis.id)
    parts = [
        counted(analysis.positives, "positive"),
        f"{analysis.unlabeled:,} unlabeled" if analysis.unlabeled else None,
        counted(analysis.features, "column"),
        when(analysis.changed),
        outcome(latest) if latest else "not searched yet",
    ]
    return " · ".join(filter(None, parts))


def outcome(search: Search) -> str:
    if not search.models:
        return f"search {session.store().queue.status(search).state}"
    ending = "finished" if search.state == "done" else "stopped early"
    return f"search {ending}, {counted(search.models, 'model')}"


def visit(analysis_id: str, number: int | None = None, view: View | None = None) -> None:
    """Open an analysis on the page where there is most to see."""
    session.open_analysis(analysis_id, number, view)
    shown = session.search()
    session.go("front" if shown and shown.models else "search")


def recent_analyses(limit: int = 5) -> None:
    """A heading and the user's latest analyses; nothing if there are none."""
    recent = session.store().analyses()[:limit]
    if recent:
        st.subheader("Recent analyses", anchor=False)
    for analysis in recent:
        with st.container(horizontal=True, vertical_alignment="center"):
            label, icon = plain(analysis.name), ":material/folder_open:"
            if st.button(label, key=f"recent-{analysis.id}", icon=icon, type="tertiary"):
                visit(analysis.id)
            st.caption(summary(analysis))


def share_button() -> None:
    """A popover with the link to what this tab shows."""
    if analysis := session.analysis():
        with st.popover("Share", icon=":material/link:"), st.container(width=460):
            st.code(session.link(), language=None, wrap_lines=True)
            sharing(analysis, key="popover")


def sharing(analysis: Analysis, key: str) -> None:
    """Says who can open a link to the analysis, and lets its owner change that."""
    store = session.store()
    if store.user is None and is_loopback(urlsplit(st.context.url or "").hostname):
        st.caption(
            "This address works on this computer only. For a colleague, export the analysis on "
            "the Analyses page."
        )
    elif store.user is None:
        st.caption("Anyone who can open this dashboard can open the link.")
    elif analysis.may_change:
        # The key follows the store, so that a change made in another tab shows here too.
        st.toggle(
            "Colleagues with the link can look",
            analysis.shared,
            key=f"share-{key}-{analysis.id}-{analysis.shared}",
            help="They must log in. They can explore, download and copy, but change nothing.",
            on_change=store.share,
            args=(analysis.id, not analysis.shared),
        )
        st.toggle(
            "They may also check rows",
            analysis.readers_may_answer,
            key=f"readers-answer-{key}-{analysis.id}-{analysis.readers_may_answer}",
            help="Each answer is saved with who gave it. They cannot change anyone else's.",
            disabled=not analysis.shared,
            on_change=store.let_readers_answer,
            args=(analysis.id, not analysis.readers_may_answer),
        )
    else:
        st.caption("Anyone who can log in here can open the link.")


def name_choice_button(choice: Choice) -> None:
    """A popover that keeps the choice under a name, with a note."""
    shown = session.search()
    if shown is None or not session.may_change():
        return
    with (
        st.popover("Name this choice", icon=":material/bookmark_add:"),
        st.form("name-choice", border=False, width=320),
    ):
        name = st.text_input("Name", max_chars=MAX_NAME)
        note = st.text_area("Note", max_chars=MAX_NOTE, placeholder="Why this one?")
        if st.form_submit_button("Save choice", type="primary"):
            # Spelled out, since a later release may recommend something else.
            view = session.view() | {"model": choice.model, "threshold": choice.threshold}
            with showing_refusals():
                session.store().name_choice(shown.analysis, shown.number, name, view, note)
                st.success("Saved. It is listed on the Analyses page.")


def dead_link(error: OccError) -> NoReturn:
    st.error(message(error))
    if st.button("Go to Analyses", type="primary"):
        session.close_analysis()
        session.go("analyses")
    st.stop()


def notices() -> None:
    """Above every page: that the analysis is someone else's, or that it has moved on."""
    # Always one element, so that the page below keeps its place when a notice comes or goes.
    place = st.empty()
    analysis, shown = session.analysis(), session.search()
    if analysis is None:
        return
    store = session.store()
    newer = [s for s in store.searches(analysis.id) if shown and s.number > shown.number]
    if analysis.may_change and not newer:
        return
    with place.container(horizontal=True, vertical_alignment="center", border=True):
        if not analysis.may_change:
            owner = f"Shared by {plain(analysis.owner)}. " if analysis.owner else ""
            effect = "only your answers on Check" if analysis.may_answer else "nothing you do here"
            verb = "change" if analysis.may_answer else "changes"
            st.caption(f"{owner}Explore freely: {effect} {verb} it.")
            if st.button("Make my own copy", type="tertiary", icon=":material/content_copy:"):
                visit(*copy_as_seen(analysis.id))
        if shown and newer:
            st.caption(f"This is search {shown.number} of this analysis. There is a newer one.")
            if st.button("Go to the newest", type="tertiary", icon=":material/arrow_forward:"):
                visit(analysis.id)


def copy_as_seen(analysis_id: str) -> tuple[str, int | None]:
    """Copy an analysis. If this tab shows a result of it, the copy has the same view of that one.

    Returns the copy's id, and that result's number.
    """
    store, shown = session.store(), session.search()
    copy = store.copy(analysis_id)
    if shown is None or shown.analysis != analysis_id or not shown.models:
        return copy, None
    store.save_view(copy, shown.number, session.view())
    return copy, shown.number
