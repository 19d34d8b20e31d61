"""Dealing rounds, and answering one on screen or on paper."""

import streamlit as st

from occ_core.applying.truth import guess_truth, read_truth
from occ_core.checking.answers import CANNOT_TELL, NO, YES
from occ_core.checking.review import ROUND
from occ_core.checking.sheets import Reply
from occ_core.store.records import OpenRound
from occ_core.store.rounds import deal_drawn, deal_top
from occ_core.ui.check.card import row_card
from occ_core.ui.check.holding import held_round, hold, is_held, set_aside
from occ_core.ui.check.paper import points_buttons, sheet_button
from occ_core.ui.current import CurrentResult
from occ_core.ui.text import plain, showing_refusals

MOST_ROWS = 1000  # of one round, all of which the browser holds
_KINDS = {"drawn": "Those that teach the most", "top": "The top of the list"}


@showing_refusals()
def round_panel(current: CurrentResult) -> None:
    number = held_round(current)
    others = {each.number: each for each in current.answer_log.open_rounds()}
    with st.container(border=True, key="round"):
        if number is None:
            st.subheader("Check a few rows", anchor=False)
            st.markdown(
                "Say for each row whether it is a positive. A few rounds **measure** what is so "
                "far only estimated, and the model can then **learn** from your answers."
            )
        else:
            row_card(current, number)
        if number is not None and number in others:
            del others[number]
            _round_actions(current, number)
        else:
            _dealing(current, number)
    for each in others.values():
        _open_round(current, each, number)


def _dealing(current: CurrentResult, finished: int | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = "Next round" if current.result.answers else "Start a round"
        wanted = st.button(label, type="primary", icon=":material/fact_check:", key="deal")
        count = st.number_input(
            "Rows", 1, MOST_ROWS, ROUND, 5, key="round-rows", persist_state="session", width=130
        )
        kind = st.selectbox(
            "Which rows",
            _KINDS,
            format_func=_KINDS.__getitem__,
            help="Rows that teach the most are drawn by chance from the whole list, so they "
            "measure it. The top of the list finds positives, but measures nothing.",
            key="round-kind",
            persist_state="session",
            width=250,
        )
    if wanted:
        log, result = current.answer_log, current.result
        with st.spinner("Choosing the rows"):
            hold(
                current,
                deal_top(log, result, current.choice, count)
                if kind == "top"
                else deal_drawn(log, result, count),
            )
        st.rerun()


def _round_actions(current: CurrentResult, number: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        sheet_button(current, number, "Download this round")
        points_buttons(current, number)
        if truth := current.result.dataset.roles.truth:
            label = plain(f"Answer the rest from “{truth}”")
            hint = (
                "To try the loop: that column holds the true classes, and the model never sees it."
            )
            if st.button(label, help=hint, icon=":material/fast_forward:"):
                _answer_from_truth(current, number, truth)
                st.rerun()
        hint = "The round stays open, to be answered later or on paper."
        st.button(
            "Set aside", help=hint, type="tertiary", on_click=set_aside, args=(current, number)
        )


def _answer_from_truth(current: CurrentResult, number: int, truth: str) -> None:
    rows, log, roles = current.rows(), current.answer_log, current.result.dataset.roles
    is_positive, known = read_truth(rows[truth], guess_truth(rows, roles)[1] or roles.positive)
    waiting = [each.answer.row for each in log.saved(number) if each.answer.verdict is None]
    verdicts = [YES if is_positive[row] else NO if known[row] else CANNOT_TELL for row in waiting]
    note = f"From the column “{truth}”"
    log.save([Reply(row, verdict, note) for row, verdict in zip(waiting, verdicts, strict=True)])


def _open_round(current: CurrentResult, other: OpenRound, own: int | None) -> None:
    def take_up() -> None:
        if own is not None:
            set_aside(current, own)
        hold(current, other.number, other.tab)

    where = "waiting"
    if is_busy := is_held(other):
        is_colleague = other.user not in (None, current.store.user)
        where = f"with {other.user}" if is_colleague else "open in another tab"
    with st.container(horizontal=True, vertical_alignment="center"):
        line = f"Round {other.number} is {where}: {other.answered:,} of {other.rows:,} answered."
        st.caption(plain(line), width="stretch")
        if other.rows <= MOST_ROWS:
            label = "Take over" if is_busy else "Answer here"
            st.button(label, key=f"take-{other.number}", type="tertiary", on_click=take_up)
        if not is_busy:
            sheet_button(current, other.number, f"Download round {other.number}")
            points_buttons(current, other.number)
