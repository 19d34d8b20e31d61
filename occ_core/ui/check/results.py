"""What the answers measure, and learning from them."""

import streamlit as st

from occ_core import figures
from occ_core.figures.narrowing import TITLES
from occ_core.reporting.checks import (
    HISTORY_NOTE,
    CheckFindings,
    findings_of_checks,
    learning_table,
    needed_line,
)
from occ_core.store.rounds import has_new_answers
from occ_core.ui import session
from occ_core.ui.answer import go_button
from occ_core.ui.charts import chart
from occ_core.ui.current import CurrentResult
from occ_core.ui.text import plain, showing_refusals


def progress_panel(current: CurrentResult) -> None:
    found = current.kept(
        ("checks", current.criteria), lambda: findings_of_checks(current.result, current.choice)
    )
    st.subheader("What your answers show", anchor=False)
    if found is None:
        st.caption("Nothing yet. The intervals narrow with each round that you answer.")
        return
    st.caption(f"{found.tally.line} {found.list_line}")
    _contradiction(found)
    chart(figures.narrowing_figure(found.history), "The intervals by round", key="narrowing")
    st.caption(HISTORY_NOTE)
    _checks_needed(current)


def _checks_needed(current: CurrentResult) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        figure = st.selectbox("To know", TITLES, format_func=TITLES.__getitem__, width=170)
        margin = st.number_input(
            "within ± points",
            0.1,
            50.0,
            5.0,
            1.0,
            "%g",
            help="Half the interval's width.",
            width=130,
        )
        needed = current.kept(
            ("needed", current.criteria, figure, margin),
            lambda: current.result.review().checks_needed(2 * margin / 100, figure, current.choice),
        )
        st.markdown(needed_line(needed), width="stretch")


def _contradiction(found: CheckFindings) -> None:
    if found.contradiction:
        st.warning(plain(found.contradiction), icon=":material/warning:")
    if found.differences is not None:
        alt = "How the missed positives differ"
        st.dataframe(found.differences, hide_index=True, alt=alt)


@showing_refusals()
def learning_panel(current: CurrentResult) -> None:
    result, may_learn = current.result, session.may_change()
    new = has_new_answers(result)
    table = current.kept(
        ("learning", current.criteria), lambda: learning_table(result, current.choice)
    )
    if not new and table is None:
        return
    with st.container(border=True, key="learning"):
        if table is not None:
            st.markdown("**Before and after learning**")
            st.table(table, border="horizontal")
            how = "measured on" if current.choice.measured else "only estimated from"
            st.caption(
                f"These are three choices, all {how} the answers that you have now, with 90% "
                "intervals. So the first two can differ from what was shown at the time. "
                "No answer both trains and judges the same score."
            )
        with st.container(horizontal=True, vertical_alignment="center"):
            hint = None if may_learn else "Only its owner can change this analysis."
            if new and st.button(
                "Learn from the answers",
                type="primary",
                icon=":material/school:",
                disabled=not may_learn,
                help=hint,
                key="learn",
            ):
                with st.spinner("Learning"):
                    session.learn()
                st.rerun()
            if table is not None:
                go_button("Go to the scored list", "apply", "secondary" if new else "primary")
            else:
                st.caption("Adds a model and a threshold that use your answers.")
