"""The choice in plain words, as each result page opens with it."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st

from occ_core.reporting import summary
from occ_core.reporting.checks import basis_line
from occ_core.reporting.extension import extension_line
from occ_core.selection.findings import NO_SIGNAL_ADVICE
from occ_core.ui import session
from occ_core.ui.analyses import name_choice_button, share_button
from occ_core.ui.current import CurrentResult, require_current
from occ_core.ui.data.draft import draft_notice
from occ_core.ui.picks import has_earlier_pick, pick, undo_pick
from occ_core.ui.text import help_for, plain

_CHECK_FIRST = (
    "If the labeled positives are not typical, these estimates are too good. "
    "Check a few rows to measure them."
)
_CHECK_MORE = "More answers narrow the intervals, and teach the model."
_FALSE_ALARMS = (
    "If the positives are good rows, each one that is not kept is a false alarm. The artificial "
    "outliers only compare models: they do not say how many real faults are caught."
)


def result_page(title: str, findings: bool = True) -> CurrentResult:
    """Open a page about the result, or stop it if there is none."""
    top = st.container(gap="xsmall")
    heading = top.container(horizontal=True, vertical_alignment="bottom")
    heading.title(title, anchor=False)
    with st.container():
        draft_notice()
    current = require_current()
    with heading:
        name_choice_button(current.choice)
        share_button()
    name = current.store.get(current.search.analysis).name
    top.caption(plain(f"{name} · {summary.search_line(current.result)}"))
    if base := current.search.request.get("base"):
        earlier = current.store.searches(current.search.analysis)
        models = next(search.models for search in earlier if search.number == base)
        st.info(plain(extension_line(current.result, models)), icon=":material/add_circle:")
    if findings:
        _findings(current)
    return current


def _findings(current: CurrentResult) -> None:
    for finding in summary.findings(current.result, current.choice):
        if finding.kind == "chance":  # the answer itself says that
            continue
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            st.container().warning(plain(finding.text), icon=":material/warning:")
            if finding.kind in summary.SETTLED_BY_CHECKS:
                go_button("Check rows", "check", key=f"check-{finding.kind}")


def answer_card(current: CurrentResult, offer_check: bool = True) -> None:
    """The sentence with its numbers and their intervals."""
    with st.container(border=True, height="stretch", key="answer"):
        st.subheader(plain(current.choice.sentence), anchor=False, help=_help(current))
        with st.container(horizontal=True):
            for reading in summary.readings(current.choice):
                st.metric(
                    reading.title,
                    reading.value,
                    help=help_for(reading.term),
                    delta_description=reading.detail or None,
                    width="stretch",
                )
        _origin(current)
        if offer_check:
            _next_steps(current)


def _next_steps(current: CurrentResult) -> None:
    """The way on, with the step that is due as the main button."""
    choice, can_check = current.choice, current.result.dataset.unlabeled > 0
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
        if not choice.has_figures:
            go_button("Change the data", "data", "primary")
            return
        if not choice.background.is_real:
            st.caption(_FALSE_ALARMS, width="stretch")
        if can_check:
            findings = summary.findings(current.result, choice)
            # A warning above the card may already have said so.
            if not any(finding.kind in summary.SETTLED_BY_CHECKS for finding in findings):
                st.caption(_CHECK_MORE if choice.measured else _CHECK_FIRST, width="stretch")
            go_button("Check rows", "check", "secondary" if choice.measured else "primary")
        if current.result.dataset.coordinates is not None:
            go_button("See the map", "map")
        go_button("Apply", "apply", "secondary" if can_check and not choice.measured else "primary")


def answer_bar(current: CurrentResult) -> None:
    """The sentence alone."""
    with st.container(border=True, gap="xsmall", key="answer"):
        st.markdown(f"**{plain(current.choice.sentence)}**", help=_help(current))
        _origin(current)


def _help(current: CurrentResult) -> str | None:
    return help_for("interval") if current.choice.has_figures else None


def _origin(current: CurrentResult) -> None:
    """Where the choice came from, and the ways back."""
    criteria = current.criteria
    if not current.choice.has_figures:
        st.markdown(NO_SIGNAL_ADVICE)
        if not criteria.overrules_goal:  # nothing is recommended
            return
    # This row keeps its height when a button comes, so that a chart below stays under the mouse.
    with st.container(horizontal=True, vertical_alignment="center"):
        st.badge(_role(current), color="orange", help=plain(summary.goal_line(current.choice)))
        if current.result.dataset.unlabeled and current.choice.has_figures:
            colour: Literal["green", "gray"] = "green" if current.choice.measured else "gray"
            basis = basis_line(current.result, current.choice)
            st.badge(basis, color=colour, help=help_for("measured"))
        st.space("stretch")
        if criteria.overrules_goal:
            _way_back("Undo pick", "Go back to the choice before this one.", undo_pick)
            if has_earlier_pick():
                _way_back("Reset", "Use the recommendation for your goal.", partial(pick, None))
        elif has_earlier_pick():
            _way_back("Back to my pick", "Use what you had picked before.", undo_pick)
    st.caption(plain(summary.choice_line(current.result, current.choice)))


def _role(current: CurrentResult) -> str:
    criteria = current.criteria
    if criteria.guarantee:
        return "Guaranteed"
    if criteria.model is not None:
        return "Your pick"
    return "Recommended (filtered)" if criteria.filters else "Recommended"


def _way_back(label: str, help: str, go: Callable[[], None]) -> None:
    st.button(label, help=help, size="small", icon=":material/undo:", type="tertiary", on_click=go)


def go_button(
    label: str,
    page: str,
    kind: Literal["primary", "secondary"] = "secondary",
    key: str | None = None,
) -> None:
    if st.button(label, key, type=kind, icon=":material/arrow_forward:", icon_position="right"):
        session.go(page)
