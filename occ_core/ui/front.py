"""The parts of the Answer page."""

import streamlit as st

from occ_core import figures
from occ_core.reporting import summary
from occ_core.reporting.tables import sub_front_table
from occ_core.selection.guarantee import USUAL_CONFIDENCE
from occ_core.selection.outlook import USUAL_RECALL
from occ_core.selection.subfronts import SubFront
from occ_core.ui import session
from occ_core.ui.charts import chart
from occ_core.ui.controls import filter_button
from occ_core.ui.current import CurrentResult
from occ_core.ui.picks import pick, pick_point
from occ_core.ui.text import help_for, plain
from occ_core.ui.widgets import bound, result_table


def front_panel(current: CurrentResult) -> None:
    choice, candidates = current.choice, current.candidates
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Every trade-off", anchor=False, help=help_for("front"), width="stretch")
        by = _sub_front_input(current)
        filter_button(current)
    parts = current.sub_fronts(by) if by else []
    chart(
        figures.front_figure(candidates, choice, curve=current.curve(), sub_fronts=parts),
        "The Pareto front of positives found against rows flagged",
        key="front-chart",
        view=f"{current.search.key} {current.criteria.pooled}",
        on_click=pick_point,
    )
    st.caption(
        "Click a point to choose it; the orange line is that model at other thresholds. "
        "Drag to zoom, and double-click to see everything.",
        help=help_for("band"),
    )
    if by:
        _sub_front_losses(by, parts, candidates.ppp_name)


def choice_panel(current: CurrentResult) -> None:
    """The chosen model's histogram, and how the choice stands among the others."""
    st.subheader("This model's scores", anchor=False, help=help_for("held_out"))
    chart(
        figures.histogram_figure(current.scores(), current.choice.threshold, height=260),
        "Histogram of the chosen model's scores",
        key="small-histogram",
        view=str(current.choice.model),
    )
    if not current.choice.has_figures:
        return
    lines = [
        summary.ties_line(current.result, current.choice.model),
        summary.front_line(current.candidates),
        summary.conventional_line(current.result, current.candidates),
    ]
    st.markdown("\n".join(f"- {plain(line)}" for line in lines))


def points_table(current: CurrentResult) -> None:
    table, choice = current.front_table(), current.choice
    if not choice.has_figures:
        table = table.drop(columns=["recall", "precision", "f1"], errors="ignore")
    result_table(
        table,
        "The points of the front",
        background=choice.background,
        measured=choice.measured,
        key="front-table",
        current=(table["model"] == choice.model) & (table["threshold"] == choice.threshold),
        on_pick=lambda row: pick(row["model"], float(row["threshold"])),
        height=300,
    )


def guarantee_panel(current: CurrentResult) -> None:
    st.caption(help_for("guarantee"))
    in_use = current.criteria.guarantee
    recall, confidence = in_use or (USUAL_RECALL, USUAL_CONFIDENCE)
    with st.container(horizontal=True):
        asked = _percent_input("Recall (%)", recall), _percent_input("Confidence (%)", confidence)
    with st.spinner("Scoring the reserved positives"):
        guarantee = current.result.guarantee(current.choice, *asked)
    st.markdown(plain(guarantee.sentence))
    if guarantee.threshold is None:
        st.caption("To reserve positives, search again and see *Methods and settings*.")
    elif asked == in_use:
        st.badge("In use", icon=":material/verified:", color="green")
    # Not a callback, which would get the numbers from before the last edit.
    elif st.button("Use this threshold"):
        pick(current.criteria.model, guarantee=asked)
        st.rerun()


def _percent_input(label: str, share: float) -> float:
    start = round(share * 100, 8)
    typed = st.number_input(label, min(start, 50.0), max(start, 99.9), start, 1.0, "%g", width=180)
    return round(typed / 100, 10)


def _sub_front_input(current: CurrentResult) -> str | None:
    options, by = current.splits(), session.view().get("by")
    return st.selectbox(
        "Sub-fronts",
        options,
        index=None,
        format_func="Sub-fronts by {}".format,
        placeholder="Overlay sub-fronts",
        label_visibility="collapsed",
        width=250,
        **bound("by", by if by in options else None, lambda name: session.set_view(by=name)),
    )


def _sub_front_losses(by: str, parts: list[SubFront], ppp_name: str) -> None:
    line = summary.sub_front_line(by, parts, ppp_name)
    st.markdown(plain(line), help=help_for("sub_front"))
    loss = st.column_config.NumberColumn(
        format="percent", help=f"Extra {ppp_name} for the same TPR, over TPRs from 50% to 100%."
    )
    st.dataframe(
        sub_front_table(by, parts),
        height="content" if len(parts) <= 15 else "auto",
        hide_index=True,
        column_config={"Mean loss": loss, "Worst loss": loss},
        alt="What each sub-front loses and saves",
    )
