"""Which round this browser tab is answering. No two tabs have the same one."""

import streamlit as st

from occ_core.hosting.streamlit_tabs import is_open, this_tab
from occ_core.store.records import OpenRound
from occ_core.ui.current import CurrentResult


def held_round(current: CurrentResult) -> int | None:
    """This tab's round. After a refresh or a restart, that is the one that its user left open."""
    log, key = current.answer_log, _key(current)
    rounds = {each.number: each for each in log.open_rounds()}
    if (number := st.session_state.get(key)) is not None:
        if number not in rounds or rounds[number].tab in (None, this_tab()):
            return int(number)
        del st.session_state[key]  # another tab has taken it over
    for each in rounds.values():
        is_left = each.tab is not None and each.user == current.store.user and not is_held(each)
        if is_left and hold(current, each.number, each.tab):
            return each.number
    return None


def hold(current: CurrentResult, number: int, previous: str | None = None) -> bool:
    """Make a round this tab's. `previous` is the tab that it is taken from."""
    key = _key(current)
    if is_ours := current.answer_log.claim(number, this_tab(), previous):
        st.session_state[key] = number
    return is_ours


def set_aside(current: CurrentResult, number: int) -> None:
    current.answer_log.release(number)
    st.session_state.pop(_key(current), None)


def is_held(open_round: OpenRound) -> bool:
    """Whether another tab that is still open is answering the round."""
    tab = open_round.tab
    return tab not in (None, this_tab()) and is_open(str(tab))


def _key(current: CurrentResult) -> str:
    return f"round-{current.search.analysis}"
