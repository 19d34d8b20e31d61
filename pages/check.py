"""Checking a few rows, to measure what was only estimated and to learn from the answers."""

import streamlit as st

from occ_core.store.answers import MAY_NOT_ANSWER
from occ_core.store.rounds import NOTHING_TO_CHECK
from occ_core.ui.answer import answer_card, go_button, result_page
from occ_core.ui.check.answer_list import answers_panel
from occ_core.ui.check.paper import upload_panel
from occ_core.ui.check.results import learning_panel, progress_panel
from occ_core.ui.check.rounds import round_panel
from occ_core.ui.map_figures import area_panel

current = result_page("Check", findings=False)
if not current.result.dataset.unlabeled:
    st.info(f"{NOTHING_TO_CHECK} To test the choice on rows of known class, go to Apply.")
    go_button("Apply", "apply", "primary")
    st.stop()

# The rows come first, so that nothing above them changes height while the user is answering.
may_answer = current.store.get(current.search.analysis).may_answer
rows, results = st.columns([6, 5], gap="medium")
with rows:
    if may_answer:
        round_panel(current)
    else:
        st.info(MAY_NOT_ANSWER)
    progress_panel(current)
with results:
    with st.container():  # or the card would stretch to the height of the other column
        answer_card(current, offer_check=False)
    area_panel(current)
    learning_panel(current)
    if may_answer:
        upload_panel(current)

answers = st.expander("Answers so far", key="answers", on_change="rerun")
if answers.open:
    with answers:
        answers_panel(current, may_answer)
