"""The recommendation, and every other trade-off between finding positives and flagging rows."""

import streamlit as st

from occ_core.ui.answer import answer_card, go_button, result_page
from occ_core.ui.controls import goal_inputs, share_input
from occ_core.ui.front import choice_panel, front_panel, guarantee_panel, points_table
from occ_core.ui.text import plain

current = result_page("Answer")

answer, goal = st.columns([3, 1])
with answer:
    answer_card(current)
with goal, st.container(border=True, height="stretch"):
    goal_inputs(current)
    share_input(current)

front, choice = st.columns([2, 1], gap="medium")
with front:
    front_panel(current)
with choice:
    choice_panel(current)
    go_button("Inspect this model", "inspect")

st.subheader("Points on the front", anchor=False, help="Click a row to choose it.")
points_table(current)

guarantee = st.expander(
    "Guarantee a recall", key="guarantee", icon=":material/verified:", on_change="rerun"
)
if guarantee.open:
    with guarantee:
        guarantee_panel(current)

for note in current.result.notes:
    st.caption(f":material/info: {plain(note)}")
